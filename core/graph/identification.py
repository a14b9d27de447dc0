"""Whether the graph lets an effect be read from the data, and by which route."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import networkx as nx

from .adjustment import Adjustment
from .graph import Graph
from .hidden_causes import district, latent_projection, upstream, with_hidden_nodes


@dataclass(frozen=True)
class Estimand:
    method: str
    """One of no_path, backdoor, frontdoor and instrument."""
    adjusted_for: tuple[str, ...] = ()
    through: tuple[str, ...] = ()


def estimands(graph: Graph, cause: str, outcome: str, costly: Collection[str] = ()) -> tuple[Estimand, ...]:
    """Those with the fewest assumptions that work, best first; none if the effect is not identified.

    No link may be open. A ``costly`` variable is not adjusted for merely to gain precision.
    """
    if outcome not in graph.descendants(cause):
        return (Estimand("no_path"),)
    if sets := Adjustment(graph, cause, outcome).sets(costly):
        return tuple(Estimand("backdoor", found.variables) for found in sets)
    graph = latent_projection(graph)
    leading = upstream(graph, [outcome])
    if not confounded_children(leading, cause):
        return (Estimand("frontdoor", through=leading.children(cause)),)
    cut = with_hidden_nodes(graph)
    cut.remove_edges_from([(cause, child) for child in graph.children(cause)])
    return tuple(_instruments(cut, cause, outcome, set(graph.nodes) - graph.descendants(cause) - {cause}))


def identifies(graph: Graph, cause: str, outcome: str, estimand: Estimand) -> bool:
    """Whether a route that was found on another graph holds on this one too."""
    if estimand.method == "backdoor" and outcome in graph.descendants(cause):
        return Adjustment(graph, cause, outcome).valid(estimand.adjusted_for)
    return estimand in estimands(graph, cause, outcome)


def confounded_children(graph: Graph, cause: str) -> list[str]:
    """While there are none, what the cause does to all of the graph is identified (Tian and Pearl, 2002)."""
    return sorted(district(graph.bidirected, cause).intersection(graph.children(cause)))


def _instruments(cut: nx.DiGraph, cause: str, outcome: str, allowed: set[str]) -> Iterator[Estimand]:
    for name in sorted(allowed):
        given = nx.find_minimal_d_separator(cut, name, outcome, restricted=allowed - {name})
        if given is not None and not nx.is_d_separator(cut, name, cause, given):
            yield Estimand("instrument", tuple(sorted(given)), (name,))
