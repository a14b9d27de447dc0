"""Notices that a table is a time series or a panel, and tells either from a list of events that merely has a date."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ...errors import InputError
from ...stats import Timeline, serial_correlation
from ...stats.clock import span_of
from ...wording import counted
from ..columns.names import names_a_time, names_a_unit, names_an_event, names_an_identifier
from ..kind import NUMERIC, Kind
from ..options import ReadOptions
from ..table import Column, Table
from .assign import timeline_of
from .moments import Moments, names_a_period, read_moments

_MOST_TRIED = 6
_FEWEST_PERIODS = 12
_STRAY_REPEATS = 0.05


@dataclass(frozen=True)
class Proposal:
    time: str
    unit: str | None
    step: str
    periods: int
    units: int
    clear: bool
    """Whether it is safe to apply without asking."""

    @property
    def sentence(self) -> str:
        shape = "a time series" if self.unit is None else "a panel"
        units = "" if self.unit is None else f"{counted(self.units, 'unit')} ({self.unit}) over "
        periods = f"{span_of(self.periods, self.step)} ({self.time})"
        return f"This {'looks like' if self.clear else 'may be'} {shape}: {units}{periods}."

    def advice(self, how: str) -> str:
        """``how`` is what to add to the command or the call."""
        risk = "Its rows are taken as independent, so a shared trend can look like a cause."
        return f"{self.sentence} {risk} To allow for time, add {how}."

    def applied(self, options: ReadOptions) -> ReadOptions:
        return replace(options.without_roles(), time=self.time, unit=self.unit)


def propose_roles(table: Table) -> Proposal | None:
    """The likeliest time and unit columns, if most rows then follow another row by one step."""
    found = [ranked for name, moments in _times(table) for ranked in _proposals(table, name, moments)]
    return max(found, key=lambda ranked: ranked[0])[1] if found else None


def _times(table: Table) -> Iterator[tuple[str, Moments]]:
    dates = [column.name for column in table.columns if column.kind is Kind.DATE]
    named = [c.name for c in table.columns if c.name not in dates and (names_a_period(c.name) or _spelled(table, c))]
    for name in (*dates[:_MOST_TRIED], *named[:_MOST_TRIED]):
        if table.column(name).missing < 0.2 * table.rows:
            with suppress(InputError):
                yield name, read_moments(table.frame, name)


def _spelled(table: Table, column: Column) -> bool:
    top = table.frame[column.name].iloc[:5].dropna()
    return top.dtype.kind != "f" and len(top) > 0 and top.astype("str").str.fullmatch(r"\d{4}-?W\d\d").all()


def _proposals(table: Table, time: str, moments: Moments) -> Iterator[tuple[tuple[float, ...], Proposal]]:
    for unit in _units(table, time, moments):
        kept = ~np.isnan(moments.values) & (unit is None or table.frame[unit].notna().to_numpy())
        placed = replace(moments, values=moments.values[kept])
        with suppress(InputError):
            line = timeline_of(table.frame[[] if unit is None else [unit]][kept], time, unit, placed)
            rows, repeats = len(line.periods), line.repeated().mean()
            each = rows / line.unit_count
            following = np.count_nonzero(line.earlier(1) >= 0) / max(rows - line.unit_count, 1)
            if repeats > _STRAY_REPEATS or following < 0.55 or each < (_FEWEST_PERIODS if unit is None else 2):
                continue
            sound = not repeats and following >= 0.75 and each >= (20 if unit is None else 3)
            clear = bool(sound and _believable(table, line, np.flatnonzero(kept), moments))
            proposal = Proposal(time, unit, line.step, line.period_count, line.unit_count, clear)
            rank = clear, round(following - repeats, 1), table.column(time).kind is Kind.DATE, line.period_count
            yield (*rank, unit is not None and names_a_unit(unit)), proposal


def _units(table: Table, time: str, moments: Moments) -> list[str | None]:
    """The columns that tell apart the rows of one time; None if the time does that alone."""
    codes, seen = pd.factorize(moments.values, sort=True)
    sizes = np.bincount(codes[codes >= 0])
    if len(seen) < 2:
        return []
    busiest = table.frame.iloc[np.flatnonzero(codes == sizes.argmax())[:2000]]
    found = []
    for column in table.columns:
        cells = busiest[column.name]
        if column.name in (time, *moments.companions) or column.kind is Kind.DATE or column.missing > 0.2 * table.rows:
            continue
        amount = column.kind in NUMERIC and (table.frame[column.name].iloc[:200] % 1 > 0).any()
        distinct = cells.nunique() >= 0.75 * cells.count() and (sizes.max() > 1 or names_a_unit(column.name))
        if not amount and distinct and 2 <= table.frame[column.name].nunique() <= table.rows / 2:
            found.append(column)
    found.sort(key=lambda column: (not names_a_unit(column.name), column.kind in NUMERIC, column.name))
    alone = len(seen) >= (1 - _STRAY_REPEATS) * sizes.sum()
    return [*([None] if alone else []), *(column.name for column in found[:_MOST_TRIED])]


def _believable(table: Table, line: Timeline, rows: np.ndarray, moments: Moments) -> bool:
    """A neat grid is not enough: orders can be numbered by the day, and an experiment can cross doses with hours."""
    time, unit = line.time_column or "", line.unit_column
    if unit is not None:
        named = names_a_unit(unit) or table.column(unit).kind is Kind.TEXT
        if named and not names_an_event(time):
            return True
    keys = (c.name for c in table.columns if c.name not in line.columns and names_an_identifier(c.name))
    if names_an_event(time) or any(table.frame[key].nunique() > table.rows / 2 for key in keys):
        return False
    if table.column(time).kind is Kind.DATE and names_a_time(time):
        return unit is None or table.column(unit).kind not in NUMERIC
    order = rows[np.lexsort((line.periods, line.units))]
    measured = (name for name in table.usable if name not in (*line.columns, *moments.companions))
    return any(serial_correlation(table.variable(name).taken(order)) for name in measured)
