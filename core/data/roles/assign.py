"""Gives a table its timeline, from the time and unit columns that its options name."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ...errors import InputError
from ...stats import Timeline
from ...stats.clock import calendar_cycles, split_step
from ...wording import counted
from ..cells import number_text
from ..notes import Notes
from ..options import ReadOptions
from ..table import Table
from .periods import count_periods, moments

_USUAL_LAGS = {"day": 7, "working day": 5, "week": 4, "month": 3, "quarter": 2, "year": 1}


def with_roles(table: Table, notes: Notes) -> Table:
    """With the rows in order of unit and time, so that no result depends on how the file was sorted."""
    options = table.reading.options
    if not options.roles:
        return table
    kept = np.ones(table.rows, bool)
    for name, role in ((options.time, "time"), (options.unit, "unit")):
        if name is not None and (blank := table.frame[name].isna().to_numpy() & kept).any():
            notes.add(f"{counted(int(blank.sum()), 'row')} with no {role} left out.", name)
            kept &= ~blank
    if not kept.any():
        raise InputError(f"No row of {table.name} has a time and a unit. Choose other columns for them.")
    table = table.taken(np.flatnonzero(kept))
    timeline = timeline_of(table.frame, options)
    order = np.lexsort((timeline.periods, timeline.units))
    if timeline.ordered and ((np.diff(timeline.periods[order]) == 0) & (np.diff(timeline.units[order]) == 0)).any():
        raise InputError("Two rows have the same unit and time. Name the unit column, or aggregate the rows.")
    reasons = {options.time: "It is the time column.", options.unit: "It is the unit column."}
    columns = tuple(replace(c, set_aside=reasons.get(c.name, c.set_aside)) for c in table.columns)
    return replace(table, columns=columns, timeline=timeline).taken(order)


def timeline_of(frame: pd.DataFrame, options: ReadOptions) -> Timeline:
    units, labels = np.zeros(len(frame), np.int64), ()
    if options.unit is not None:
        units, found = pd.factorize(frame[options.unit], sort=True)
        labels = tuple(number_text(label) if isinstance(label, float) else str(label) for label in found)
    line = Timeline(np.zeros_like(units), units, "period", 0, (), False, options.time, options.unit, labels)
    if options.time is None:
        return line
    found = count_periods(options.time, *moments(options.time, frame[options.time]), options.step)
    span = int(found.numbers.max()) + 1
    seasons = tuple(length for length in calendar_cycles(found.step).values() if span >= 1.9 * length)
    usual = max(min(_USUAL_LAGS.get(split_step(found.step)[1], 3), span // 10), 1)
    max_lag = usual if options.max_lag is None else options.max_lag
    return replace(
        line, periods=found.numbers, step=found.step, max_lag=max_lag, seasons=seasons, ordered=True, clock=found.clock
    )
