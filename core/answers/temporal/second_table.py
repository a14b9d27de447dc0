"""A question about a second table: its rows join the timeline, if they have a place there."""

from dataclasses import replace

import pandas as pd

from ...data import ReadOptions, Table, table_from_frame
from ...errors import InputError
from ..change import change
from ..context import QueryContext
from ..questions import ChangeQuestion, UnusualQuestion
from ..results import Answer
from ..unusual import unusual
from .attribution import change_between, unusual_at


def about_a_second_table(context: QueryContext, asked: ChangeQuestion | UnusualQuestion) -> Answer:
    first, second = context.table, context.other()
    whole = _joined(first, second, set(context.graph.nodes) - set(context.graph.latent))
    if whole is None:
        answer = change(context, asked) if isinstance(asked, ChangeQuestion) else unusual(context, asked)
        ignored = (
            "the graph's delays, the trend and the seasons" if context.graph.lagged else "the trend and the seasons"
        )
        return answer.warning(
            f"The rows of {second.name} have no periods of their own, so this ignores {ignored}, and takes rows as "
            "independent. It may be wrong and too sure."
        )
    context = replace(context, table=whole)
    if isinstance(asked, UnusualQuestion):
        return unusual_at(context, asked, whole.place_of(first.rows + second.place_of(asked.row) + 1))
    later = whole.row_numbers > first.rows
    return change_between(
        context, asked, (~later, first.name), (later, second.name + " (second)" * (second.name == first.name))
    )


def _joined(first: Table, second: Table, needed: set[str]) -> Table | None:
    """None if the second lacks a column, or repeats a unit and period of the first."""
    line = first.timeline
    assert line
    if not second.timeline or not needed <= set(second.names):
        return None
    names = [name for name in first.names if name in second.names]
    options = ReadOptions(
        kinds={name: first.column(name).kind for name in needed},
        levels={
            name: tuple(dict.fromkeys((*levels, *second.column(name).levels)))
            for name in needed
            if (levels := first.column(name).levels)
        },
        time=line.time_column,
        unit=line.unit_column,
        step=first.reading.options.step,
        max_lag=line.max_lag,
    )
    try:
        whole = table_from_frame(pd.concat([first.frame[names], second.frame[names]]), first.name, options)
    except InputError:
        return None
    units = {column.name: column.unit for column in first.columns}
    return replace(whole, columns=tuple(replace(column, unit=units[column.name]) for column in whole.columns))
