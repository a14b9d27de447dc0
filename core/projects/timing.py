"""Which delays a table allows."""

from collections.abc import Iterable

from ..data import Table
from ..errors import InputError
from ..graph import Graph, LaggedEdge, delayed_arrow


def step_of(table: Table) -> str:
    """The period that delays are counted in."""
    return table.timeline.step if table.timeline else "period"


def delays_of(table: Table, graph: Graph) -> range:
    """The lags that an edge can be given, from 0. There are none without a time column."""
    timeline = table.timeline
    return range(max(timeline.max_lag, graph.max_lag) + 1 if timeline and timeline.ordered else 0)


def lacks_time(graph: Graph, table: Table) -> bool:
    """Whether the graph has delays that the table cannot test."""
    return bool(graph.lagged) and not delays_of(table, graph)


def refuse_without_time(lagged: Iterable[LaggedEdge], table: Table) -> None:
    if not delays_of(table, Graph()) and (edge := min(lagged, default=None)):
        raise InputError(
            f"{delayed_arrow(*edge)} has a delay, but {table.name} has no time column. "
            "Name one on the Data page, or leave out the edges with a delay."
        )
