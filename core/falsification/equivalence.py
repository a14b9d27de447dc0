"""Markov equivalence: which arrows the independences fix, and how undirected links can point."""

from collections.abc import Mapping, Set

import networkx as nx

from ..graph import Edge, Graph


def reversible_edges(parents: Mapping[str, Set[str]]) -> set[Edge]:
    """The edges that point the other way in some graph with the same independences (Chickering's labelling)."""
    digraph = nx.DiGraph([(cause, effect) for effect, causes in parents.items() for cause in causes])
    place = {node: index for index, node in enumerate(nx.topological_sort(digraph))}
    compelled: dict[str, Set[str]] = {}
    for node in place:
        causes = compelled[node] = parents[node]
        if causes:
            last = max(causes, key=place.__getitem__)
            if compelled[last] <= causes and causes - {last} <= parents[last]:
                compelled[node] = compelled[last]
    return {(cause, node) for node in place for cause in parents[node] - compelled[node]}


def orient_without_colliders(graph: Graph) -> list[Edge] | None:
    """Directions for the undirected links that make no cycle and no new collider, if there are any (Dor and Tarsi).

    All such choices imply the same independences.
    """
    left, chosen = set(graph.nodes), []
    links = nx.Graph(graph.undirected)
    links.add_nodes_from(graph.nodes)
    confounded = {name for pair in graph.bidirected for name in pair}

    def can_be_last(node: str) -> bool:
        open_ends = left.intersection(links[node])
        beside = open_ends | left.intersection(graph.parents(node))
        return (
            left.isdisjoint(graph.children(node))
            and not (open_ends and node in confounded)
            and all(graph.adjacent(end, other) for end in open_ends for other in beside - {end})
        )

    while left:
        last = next(filter(can_be_last, sorted(left, reverse=True)), None)
        if last is None:
            return None
        left.remove(last)
        chosen += [(end, last) for end in links[last] if end in left]
    return chosen
