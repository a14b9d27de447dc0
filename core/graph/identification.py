"""Whether the graph lets an effect be read from the data, and by which route."""

from collections.abc import Iterator
from dataclasses import dataclass

import networkx as nx

from .graph import Graph
from .hidden_causes import district, latent_projection, upstream, with_hidden_nodes


@dataclass(frozen=True)
class Estimand:
    method: str
    """One of no_path, backdoor, frontdoor and instrument."""
    adjusted_for: tuple[str, ...] = ()
    through: tuple[str, ...] = ()


def estimands(graph: Graph, cause: str, outcome: str) -> tuple[Estimand, ...]:
    """Those with the fewest assumptions that work; none if the effect is not identified. No link may be open."""
    if outcome not in graph.descendants(cause):
        return (Estimand("no_path"),)
    graph = upstream(latent_projection(graph), [outcome])
    cut = with_hidden_nodes(graph)
    cut.remove_edges_from([(cause, child) for child in graph.children(cause)])
    allowed = set(graph.nodes) - graph.descendants(cause) - {cause}
    # Adjusting near the outcome removes noise, while adjusting near the cause removes signal.
    near_outcome = {parent for node in graph.descendants(cause) for parent in graph.parents(node)} & allowed
    for choice in (near_outcome, allowed):
        if (found := nx.find_minimal_d_separator(cut, cause, outcome, restricted=choice)) is not None:
            return (Estimand("backdoor", tuple(sorted(found))),)
    if not confounded_children(graph, cause):
        return (Estimand("frontdoor", through=graph.children(cause)),)
    return tuple(_instruments(cut, cause, outcome, allowed))


def confounded_children(graph: Graph, cause: str) -> list[str]:
    """While there are none, what the cause does to all of the graph is identified (Tian and Pearl, 2002)."""
    return sorted(district(graph.bidirected, cause).intersection(graph.children(cause)))


def _instruments(cut: nx.DiGraph, cause: str, outcome: str, allowed: set[str]) -> Iterator[Estimand]:
    for name in sorted(allowed):
        given = nx.find_minimal_d_separator(cut, name, outcome, restricted=allowed - {name})
        if given is not None and not nx.is_d_separator(cut, name, cause, given):
            yield Estimand("instrument", tuple(sorted(given)), (name,))
