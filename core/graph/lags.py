"""The graph with time unfolded."""

from .delays import lag_name
from .graph import Edge, Graph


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
