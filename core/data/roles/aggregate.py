"""Combines the rows of one unit and period into one."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ...errors import InputError
from ...wording import counted, listed
from ..kind import NUMERIC, Kind
from ..notes import Notes, quoted
from ..table import Column, Table

_COUNT = "Rows combined"


def aggregated(table: Table, times: np.ndarray, notes: Notes) -> Table:
    """The rows are in order of unit and period, and ``times`` are their own finer times."""
    line, options = table.timeline, table.reading.options
    assert line
    first = ~line.repeated()
    groups, starts = np.cumsum(first) - 1, np.flatnonzero(first)
    built = [
        _combined(column, table, groups, options.aggregate_in.get(column.name, options.aggregate or ""), notes)
        for column in table.columns
    ]
    if _COUNT not in table.names:
        count = Column(_COUNT, Kind.COUNT, set_aside="It counts the table's rows in each period.")
        built.append((count, pd.Series(np.bincount(groups).astype(float)), ""))
    ways = {way: [c.name for c, _, how in built if how == way] for way in ("sum", "mean")}
    said = "; ".join(f"the {way} of {listed(names)}" for way, names in ways.items() if names)
    notes.add(f"{counted(table.rows, 'row')} were combined into {len(starts):,}{f', with {said}' if said else ''}.")
    frame = pd.DataFrame({column.name: cells.reset_index(drop=True) for column, cells, _ in built})
    whole = replace(
        table, frame=frame, columns=tuple(c for c, _, _ in built), timeline=line.taken(starts), numbers=None
    )
    partial = _partial_ends(line.periods, times) if ways["sum"] else []
    if partial:
        notes.add(f"Left out {listed(map(line.label, partial))}: a sum over part of a period would be too low.")
    return whole.taken(np.flatnonzero(~np.isin(line.periods[starts], partial)))


def _combined(
    column: Column, table: Table, groups: np.ndarray, way: str, notes: Notes
) -> tuple[Column, pd.Series, str]:
    """With the way in which it was combined, if that was as numbers."""
    cells, name = table.frame[column.name], column.name
    asked = name in table.reading.options.aggregate_in
    if column.kind is Kind.BINARY and not column.set_aside and (asked or cells.groupby(groups).nunique().max() > 1):
        notes.add(f"now the {'number' if way == 'sum' else 'share'} of rows with {quoted(column.levels[-1])}.", name)
        column, cells = replace(column, kind=Kind.COUNT, levels=()), pd.Series(table.values(name))
    if column.kind in NUMERIC and not column.set_aside:
        if way == "mean":
            return replace(column, kind=Kind.CONTINUOUS), cells.groupby(groups).mean(), way
        if column.missing:
            notes.add("blank cells add nothing to a sum.", name)
        return column, cells.groupby(groups).sum(min_count=1), way
    if asked and not column.set_aside:
        raise InputError(f"'{name}' holds no numbers, so it has no {way}. Leave it out, or change its kind.")
    if not column.levels:
        return column, cells.groupby(groups).min(), ""
    tally = pd.DataFrame({"group": groups, "level": cells.cat.codes})[cells.notna()].value_counts().sort_index()
    commonest = tally.sort_values(ascending=False, kind="stable").reset_index().drop_duplicates("group")
    if len(commonest) < len(tally) and not column.set_aside:
        notes.add("now the commonest value in each period.", name)
    codes = np.full(groups[-1] + 1, -1)
    codes[commonest["group"]] = commonest["level"]
    return column, pd.Series(pd.Categorical.from_codes(codes, dtype=cells.dtype)), ""


def _partial_ends(periods: np.ndarray, times: np.ndarray) -> list[int]:
    """The first and the last period, if their times cover clearly less of them than the others' do."""
    spans = pd.Series(times.astype(float)).groupby(periods).agg(["min", "max"])
    covered = spans["max"] - spans["min"]
    if len(covered) < 4:
        return []
    return [int(end) for end in covered.index[[0, -1]] if covered[end] < 0.88 * covered.iloc[1:-1].quantile(0.1)]
