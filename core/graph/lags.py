"""Delays: the name of a variable's earlier value, and the graph with time unfolded."""

import re

from ..wording import counted
from .graph import Edge, Graph

# Variables' names lose their outer spaces, so none ends in this hair space.
_END = "\u200a"
_EARLIER = re.compile(f" ([1-9][0-9]*) periods? earlier{_END}")


def lag_name(name: str, lag: int) -> str:
    """The node for a variable's value ``lag`` periods earlier. It reads "ads 2 periods earlier"."""
    return f"{name} {counted(lag, 'period').replace(',', '')} earlier{_END}" if lag else name


def split_lag(node: str) -> tuple[str, int]:
    """The variable and the lag that `lag_name` was given."""
    found = [match for match in _EARLIER.finditer(node) if match.end() == len(node)]
    return (node[: found[0].start()], int(found[0][1])) if found else (node, 0)


def in_steps(text: str, step: str) -> str:
    """The text with each `lag_name` in the table's own step, as in "ads 2 weeks earlier"."""
    return _EARLIER.sub(lambda match: f" {counted(int(match[1]), step)} earlier", text)


def unrolled(graph: Graph, depth: int) -> Graph:
    """A graph without lags, that has a copy of each variable for now and for each of ``depth`` earlier periods."""
    periods = range(depth + 1)

    def names(nodes: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(lag_name(name, back) for name in nodes for back in periods)

    def copies(links: tuple[Edge, ...]) -> tuple[Edge, ...]:
        return tuple((lag_name(a, back), lag_name(b, back)) for a, b in links for back in periods)

    across = [
        (lag_name(cause, back + lag), lag_name(effect, back))
        for cause, effect, lag in graph.lagged
        for back in range(depth + 1 - lag)
    ]
    edges = (*copies(graph.edges), *across)
    return Graph(names(graph.nodes), edges, copies(graph.undirected), copies(graph.bidirected), names(graph.latent))
