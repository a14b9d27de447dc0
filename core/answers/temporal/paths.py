"""Paths in a graph whose edges may have delays."""

import networkx as nx

from ...graph import Graph

Node = tuple[str, int]
"""A variable, so many periods ago."""


def folded(graph: Graph) -> nx.DiGraph:
    """What leads to what, at any delay. It may have cycles; each edge has its longest ``lag``."""
    digraph = graph.to_networkx()
    digraph.add_edges_from((cause, effect, {"lag": lag}) for cause, effect, lag in graph.lagged if cause != effect)
    return digraph


def longest_delay(graph: Graph, cause: str, outcome: str) -> int:
    """The most periods that the graph takes from one to the other, by the quickest way to each last edge."""
    digraph = folded(graph)
    digraph.remove_edges_from(list(digraph.out_edges(outcome)))  # feedback only adds echoes
    delays = nx.single_source_dijkstra_path_length(digraph, cause, weight=lambda a, b, edge: edge.get("lag", 0))
    arriving = digraph.in_edges(outcome, data="lag", default=0)
    return max((delays[parent] + lag for parent, _, lag in arriving if parent in delays), default=0)


def parents_of(graph: Graph, name: str) -> set[Node]:
    """The measured ones; an unmeasured parent gives way to its own."""
    found: set[Node] = set()
    waiting, seen = [(name, 0)], {name}
    while waiting:
        child, back = waiting.pop()
        delayed = [(cause, back + lag) for cause, effect, lag in graph.lagged if effect == child]
        for parent, lag in [*((parent, back) for parent in graph.parents(child)), *delayed]:
            if parent not in graph.latent:
                found.add((parent, lag))
            elif parent not in seen:
                seen.add(parent)
                waiting.append((parent, lag))
    return found
