"""Gives a table its timeline, from the time and unit columns that its options name."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ...errors import InputError
from ...stats import Timeline, hidden_cycles
from ...stats.clock import duration, split_step
from ...wording import counted, listed
from ..cells import number_text
from ..kind import NUMERIC, Kind
from ..notes import Notes, quoted, row_list
from ..table import MAX_VARIABLES, Table
from .aggregate import aggregated
from .moments import Moments, read_moments
from .periods import count_periods

_USUAL_LAGS = {"day": 7, "working day": 5, "week": 4, "month": 3, "quarter": 2, "year": 1}
_FEWEST_CYCLES = 1.9


class RepeatedRows(InputError):
    """Two rows have the same unit and period."""

    def __init__(self, problem: str, remedy: str = "") -> None:
        super().__init__(f"{problem} {remedy}".strip())
        self.problem = problem


def with_roles(table: Table, file_rows: np.ndarray, notes: Notes) -> Table:
    """With the rows in order of unit and time, so that no result depends on how the file was sorted."""
    options = table.reading.options
    if not options.roles:
        return table
    for name in options.roles:
        if table.column(name).missing == table.rows:
            raise InputError(f"'{name}' is empty, so it cannot be the time or the unit. Choose another column.")
    moments = None if options.time is None else read_moments(table.frame, options.time)
    reasons = dict.fromkeys(moments.companions if moments else (), f"It is part of the time, with {options.time}.")
    if reasons:
        notes.add(f"read together with {listed(reasons)}, as one date.", options.time)
    roles = {options.time: "It is the time column.", options.unit: "It is the unit column."}
    columns = tuple(replace(c, set_aside=roles.get(c.name, reasons.get(c.name, c.set_aside))) for c in table.columns)
    kept = _placed_rows(table, moments, file_rows, notes)
    table = replace(table, columns=columns, numbers=np.arange(1, table.rows + 1)).taken(kept)
    moments = moments and replace(moments, values=moments.values[kept])
    line = timeline_of(table.frame, options.time, options.unit, moments, options.step)
    table = replace(table, timeline=line)
    repeats = line.ordered and line.repeated().any()
    if repeats and not options.aggregate:
        raise _repeated(line, file_rows[kept])
    ties = pd.util.hash_pandas_object(table.frame, index=False) if repeats or not line.ordered else line.units
    order = np.lexsort((ties, line.periods, line.units))
    table = table.taken(order)
    if not moments:
        return _checked_units(table)
    if repeats:
        table = aggregated(table, moments.values[order], notes)
    return _with_delays_and_seasons(table, notes)


def timeline_of(
    frame: pd.DataFrame, time: str | None, unit: str | None, moments: Moments | None, step: str | None = None
) -> Timeline:
    """Of rows that all have a time and a unit. It has no lags or seasons yet."""
    units, labels = np.zeros(len(frame), np.int64), tuple[str, ...]()
    if unit is not None:
        units, found = pd.factorize(frame[unit], sort=True)
        labels = tuple(number_text(label) if isinstance(label, float) else str(label) for label in found)
    line = Timeline(np.zeros_like(units), units, "period", 0, (), False, time, unit, labels)
    if time is None or moments is None:
        return line
    periods = count_periods(time, moments.values, moments.unit, units, step)
    return replace(line, periods=periods.numbers, step=periods.step, ordered=True, clock=periods.clock)


def _placed_rows(table: Table, moments: Moments | None, file_rows: np.ndarray, notes: Notes) -> np.ndarray:
    options, kept = table.reading.options, np.ones(table.rows, bool)
    blanks = [(options.time, "time", np.isnan(moments.values))] if moments else []
    blanks += [] if options.unit is None else [(options.unit, "unit", table.frame[options.unit].isna().to_numpy())]
    for name, role, blank in blanks:
        if len(lost := file_rows[blank & kept]):
            notes.add(f"{counted(len(lost), 'row')} with no {role} left out: {row_list(lost)}.", name)
        kept &= ~blank
    if not kept.any():
        raise InputError(f"No row of {table.name} has both a time and a unit. Choose other columns for them.")
    return np.flatnonzero(kept)


def _repeated(line: Timeline, file_rows: np.ndarray) -> RepeatedRows:
    repeats = line.repeated()
    row = int(repeats.argmax())
    first = int(((line.periods == line.periods[row]) & (line.units == line.units[row])).argmax())
    whose = "" if line.unit_column is None else f"{line.unit_column} {quoted(line.unit_labels[line.units[row]])} and "
    period = line.step if line.step.isalpha() else "period"
    problem = (
        f"Rows {file_rows[first]} and {file_rows[row]} are both for {whose}{period} {line.label(line.periods[row])}, "
        f"but each {'unit' if whose else 'series'} needs one row a {period}. "
        f"In all, {counted(int(repeats.sum()), 'row repeats', 'rows repeat')} an earlier one's {period}."
    )
    unit = "Name another unit column" if whose else "If they are for different stores or people, name that column"
    return RepeatedRows(problem, f"{unit} with --unit, or combine the rows with --aggregate mean or --aggregate sum.")


def _checked_units(table: Table) -> Table:
    line = table.timeline
    if line and table.rows > 2 and line.unit_count in (1, table.rows):
        fault = "the same" if line.unit_count == 1 else "a different"
        raise InputError(f"Every row has {fault} '{line.unit_column}', so it groups nothing. Choose another or none.")
    return table


def _with_delays_and_seasons(table: Table, notes: Notes) -> Table:
    line, options = table.timeline, table.reading.options
    assert line
    span, longest = int(np.ptp(line.periods)) + 1, int(np.bincount(line.units).max())
    if span == 1 and options.step is None:
        raise InputError(f"Every row has the same '{options.time}', so it orders nothing. Choose another time column.")
    later = table.rows - line.unit_count
    if not later and span > 1:
        notes.ask("No unit has more than one row, so no delay can be found. Check the unit column.")
    elif (gaps := int((line.earlier(1) < 0).sum()) - line.unit_count) > later / 2:
        notes.ask(
            f"Only {later - gaps:,} of {table.rows:,} rows have a row {duration(1, line.step)} before them, so few can "
            "show a delay. Choose a longer step."
        )
    elif gaps:
        notes.add(f"There {'is' if gaps == 1 else 'are'} {counted(gaps, 'gap')} in time. A gap is never filled in.")
    count, unit = split_step(line.step)
    usual = max(min(_USUAL_LAGS.get(unit, 3) if count == 1 else 3, longest // 10), 1)
    max_lag = min(usual if options.max_lag is None else options.max_lag, max(longest - 1, 0))
    if max_lag < (options.max_lag or 0):
        notes.add(f"The series is too short for delays beyond {duration(max_lag, line.step)}.")
    seasons = tuple(length for length in line.clock.cycles(line.step).values() if span >= _FEWEST_CYCLES * length)
    numeric = sorted(name for name in table.usable if table.column(name).kind in (*NUMERIC, Kind.BINARY))
    seasons += hidden_cycles(replace(line, seasons=seasons), [table.values(name) for name in numeric[:MAX_VARIABLES]])
    return replace(table, timeline=replace(line, max_lag=max_lag, seasons=seasons))
