"""What to hold fixed when time matters, read from the graph with time unfolded."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import networkx as nx

from ...graph import Graph, estimands, lag_name, unrolled
from ...graph.hidden_causes import with_hidden_nodes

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


@dataclass(frozen=True)
class Holding:
    nodes: tuple[Node, ...]
    """What the graph asks for. The recent past of the cause and the outcome is held fixed besides."""
    later: bool = True
    """Whether the effect in later periods is identified too."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for name, _ in self.nodes))


def holding_for(graph: Graph, cause: str, outcome: str, chosen: Collection[str] | None = None) -> Holding | None:
    """The causes of the cause, of the outcome and of what lies between; None if a hidden cause gets past them.

    ``chosen`` takes the place of those in the same period.
    """
    digraph, barred = folded(graph), {cause, *graph.descendants(cause), *graph.latent}
    between = nx.descendants(digraph, cause) & nx.ancestors(digraph, outcome)
    parents = {node for name in (cause, outcome, *between) for node in parents_of(graph, name)}
    past = {node for node in parents if node[1]}
    now = {name for name, lag in parents if not lag} - barred
    if cause not in graph.descendants(outcome):  # or else the outcome comes first, and cannot move until later
        now.discard(outcome)
    routes = estimands(graph, cause, outcome)
    fewer = [set(route.adjusted_for) for route in routes if route.method == "backdoor"]
    for same in [now, *fewer, set()] if chosen is None else [set(chosen)]:
        nodes = tuple(sorted({*((name, 0) for name in same), *past}))
        if _closes_back_doors(graph, cause, outcome, nodes, 0):
            return Holding(nodes, _closes_back_doors(graph, cause, outcome, nodes, graph.max_lag + 1))
    return None


def _closes_back_doors(graph: Graph, cause: str, outcome: str, nodes: Collection[Node], ahead: int) -> bool:
    """Whether the cause now is tied to the outcome, up to ``ahead`` periods on, only through the cause from now on."""
    own = tuple((name, name, 1) for name in graph.nodes)
    depth = ahead + max(graph.max_lag, *(lag for _, lag in nodes), 0) + 2
    digraph = with_hidden_nodes(unrolled(replace(graph, lagged=(*graph.lagged, *own)), depth))
    digraph.remove_edges_from(list(digraph.out_edges(lag_name(cause, back) for back in range(ahead + 1))))
    recent = {*nodes, *((name, lag + 1) for name, lag in (*nodes, (cause, 0), (outcome, 0)))}
    held = {lag_name(name, ahead + lag) for name, lag in recent if name in graph.nodes}
    outcomes = {lag_name(outcome, back) for back in range(ahead + 1)} - held
    return not outcomes or nx.is_d_separator(digraph, {lag_name(cause, ahead)}, outcomes, held)


def leads_to(graph: Graph, cause: str, effect: str) -> bool:
    return effect in nx.descendants(folded(graph), cause)
