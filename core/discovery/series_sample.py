"""The rows that a draft is made from when they have a time or a unit, with the earlier values of each variable."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ..data import Table
from ..errors import InputError
from ..graph import lag_name
from ..stats import Background, History, Variable, complete_rows, drawn_rows, imputed
from ..wording import counted, listed

_FEWEST_ROWS = 20
_ENOUGH = 0.6
"""A demand on the rows is dropped if it would leave less than this share of them."""


@dataclass(frozen=True)
class SeriesSample:
    present: list[Variable]
    """In the order of their names. No variable has a blank."""
    past: list[Variable]
    background: Background
    notes: tuple[str, ...]


def draw_series(table: Table, past: Iterable[tuple[str, int]], seed: int, most_rows: int) -> SeriesSample:
    """``past`` holds the (variable, lag) pairs that are wanted."""
    table, names, past = table.without_copies, sorted(table.names), list(past)
    line = table.timeline
    assert line
    complete = np.zeros(table.rows + 1, bool)  # the last stands for a period that has no row
    complete[complete_rows(map(table.values, names))] = True
    kept = line.earlier(1) >= 0 if line.max_lag else np.ones(table.rows, bool)
    if kept.sum() < _FEWEST_ROWS:
        follow = " with a row for the period before" * bool(line.max_lag)
        remedy = " Check the time column and its step." * (table.rows > _FEWEST_ROWS)
        count = counted(int(kept.sum()), "row")
        raise InputError(f"{table.name} has {count}{follow}; discovery needs at least {_FEWEST_ROWS}.{remedy}")
    fewest = max(_ENOUGH * kept.sum(), _FEWEST_ROWS)
    for lag in range(line.max_lag + 1):
        if (stricter := kept & complete[line.earlier(lag)]).sum() >= fewest:
            kept = stricter
    rows = drawn_rows(line, np.flatnonzero(kept), most_rows, seed)
    history, notes = History(line, table.variable, rows), []
    background = history.background
    if len(rows) - background.leverage.sum() < _FEWEST_ROWS / 2:
        raise InputError(
            f"Too little of {table.name} is left for discovery beyond {listed(background.parts)}. "
            "It needs more rows for each unit, or no unit column."
        )
    if len(rows) < kept.sum():
        notes.append(f"The draft uses {len(rows):,} of {table.rows:,} rows, drawn at random by unit and period.")
    present = [history.variable(name) for name in names]
    for name in (variable.name for variable in present if np.isnan(variable.values).all()):
        raise InputError(f"'{name}' is empty in nearly every row. Leave it out of the analysis.")
    if any(variable.has_blanks for variable in present):
        notes.append("Few rows are complete, so the draft fills missing cells from the other columns and periods.")
        before = [replace(history.filled(name, 1), name=lag_name(name, 1)) for name in names if line.max_lag]
        present = imputed([*present, *before], seed)[: len(names)]
    earlier = [replace(history.filled(name, lag), name=lag_name(name, lag)) for name, lag in past]
    return SeriesSample(present, earlier, background, tuple(notes))
