"""Markov equivalence: which arrows the independences fix, and how undirected links can point."""

from collections.abc import Mapping, Set
from dataclasses import replace

import networkx as nx

from .graph import Edge, Graph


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


def oriented(graph: Graph, last: str = "") -> tuple[Graph, bool]:
    """The graph with a direction for every undirected link, and whether that took no new collider (Dor and Tarsi).

    All choices that take none imply the same independences. Among equals, links point towards ``last``.
    """
    left, edges, equivalent = set(graph.nodes), list(graph.edges), True
    links = nx.Graph(graph.undirected)
    links.add_nodes_from(graph.nodes)
    confounded = {name for pair in graph.bidirected for name in pair}

    def makes_collider(node: str) -> bool:
        open_ends = left.intersection(links[node])
        beside = open_ends | left.intersection(graph.parents(node))
        return any(
            node in confounded or not all(graph.adjacent(end, other) for other in beside - {end}) for end in open_ends
        )

    while left and graph.undirected:
        sinks = (node for node in left if left.isdisjoint(graph.children(node)))
        harmful, _, sink = min((makes_collider(node), node != last, node) for node in sinks)
        left.remove(sink)
        edges += [(end, sink) for end in links[sink] if end in left]
        equivalent &= not harmful
    return replace(graph, edges=tuple(edges), undirected=()), equivalent
