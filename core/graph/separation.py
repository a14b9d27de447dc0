"""What a graph claims about the data.

The local Markov condition says that a variable is independent of each non-descendant, given its parents. A bidirected
edge stands for a hidden parent of both ends. Where parents are hidden or unmeasured, measured variables that separate
the pair take their place. Undirected links point any way that makes no new collider, as in PC's output; if they
cannot, they are followed both ways, which leaves only the claims that hold however they point.
"""

from collections.abc import Iterable, Mapping, Set
from functools import cached_property
from typing import NamedTuple

from .equivalence import oriented, reversible_edges
from .graph import Edge, Graph, unordered
from .hidden_causes import with_hidden_nodes


class Claim(NamedTuple):
    """``x`` is independent of ``y`` once ``given`` is known."""

    x: str
    y: str
    given: tuple[str, ...] = ()

    def canonical(self) -> "Claim":
        """One spelling for the claim, however its names are ordered."""
        x, y, given = self
        return Claim(x, y, tuple(sorted(given))) if x <= y else Claim(y, x, tuple(sorted(given)))


def _reach(starts: Iterable[str], steps: Mapping[str, Set[str]]) -> set[str]:
    seen = set(starts)
    queue = list(seen)
    for node in queue:
        fresh = steps[node] - seen
        seen |= fresh
        queue += fresh
    return seen


class MarkovStructure:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.measured = tuple(node for node in graph.nodes if node not in graph.latent)
        directed, equivalent = oriented(graph)
        self.both_ways = not equivalent
        """The undirected links cannot all be oriented without a new collider or a cycle."""
        digraph = with_hidden_nodes(directed)
        if self.both_ways:
            digraph.add_edges_from([*graph.undirected, *((b, a) for a, b in graph.undirected)])
        self._unmeasured = set(digraph).difference(self.measured)
        self._parents: dict[str, set[str]] = {node: set(causes) for node, causes in digraph.pred.items()}
        self._children: dict[str, set[str]] = {node: set(effects) for node, effects in digraph.succ.items()}

    def separated(self, x: str, y: str, given: Iterable[str], without: Edge | None = None) -> bool:
        """d-separation, ignoring the edge ``without``. Unlike networkx's, it allows links that run both ways."""
        blocked = set(given)
        queue = [(x, True)]
        seen = set(queue)
        for node, from_child in queue:
            if node == y:
                return False
            steps = []
            if from_child != (node in blocked):
                steps += [(parent, True) for parent in self._parents[node] if (parent, node) != without]
            if node not in blocked:
                steps += [(child, False) for child in self._children[node] if (node, child) != without]
            queue += [step for step in steps if step not in seen]
            seen.update(steps)
        return True

    def moved(self, claim: Claim, new: dict[str, str]) -> Claim:
        """The claim with each variable in the place of another."""
        return Claim(new[claim.x], new[claim.y], tuple(new[name] for name in claim.given))

    def _later(self, x: str) -> set[str]:
        return {x, *self._children[x]} if self.both_ways else _reach([x], self._children)

    def _separator(self, x: str, y: str, without: Edge | None = None) -> tuple[str, ...] | None:
        """The other parents of ``x`` if they will do, else measured ancestors of which none can be spared."""
        parents = self._parents[x] - {y}
        if not self.both_ways and parents.isdisjoint(self._unmeasured):
            return tuple(sorted(parents))
        parents -= self._unmeasured
        if self.separated(x, y, parents, without):
            return tuple(sorted(parents))
        given = _reach((x, y), self._parents) - self._unmeasured - {x, y}
        if not self.separated(x, y, given, without):
            return None
        for name in sorted(given):
            if self.separated(x, y, given - {name}, without):
                given.remove(name)
        return tuple(sorted(given))

    def _obstacle(self, x: str, y: str) -> str:
        if latent := [name for name in (x, y, *self.graph.parents(x)) if name in self.graph.latent]:
            return f"{latent[0]} is not measured."
        if self.both_ways:
            return "It depends on which way the undirected links point."
        return f"A hidden common cause may relate {x} and {y}, whatever is accounted for."

    def _claim(self, x: str, y: str, without: Edge | None = None) -> tuple[Claim, str]:
        given = None if x in self._unmeasured or y in self._unmeasured else self._separator(x, y, without)
        if given is None:
            return Claim(x, y, tuple(name for name in self.graph.parents(x) if name != y)), self._obstacle(x, y)
        return Claim(x, y, given), ""

    @cached_property
    def claims(self) -> dict[Claim, str]:
        """Each distinct Markov claim, with the reason if no data could test it."""
        found: dict[Claim, tuple[Claim, str]] = {}
        confounded = set(self.graph.bidirected)
        for x in self.graph.nodes:
            later = self._later(x)
            for y in self.graph.nodes:
                if y not in later and y not in self._parents[x] and unordered(x, y) not in confounded:
                    claim, obstacle = self._claim(x, y)
                    key = claim.canonical()
                    if key not in found or (found[key][1] and not obstacle):
                        found[key] = claim, obstacle
        return dict(found.values())

    @cached_property
    def edge_claims(self) -> dict[Claim, str]:
        """For each edge, from ``y`` to ``x``, the claim that would hold without it."""
        return dict(self._claim(effect, cause, (cause, effect)) for cause, effect in self.graph.edges)

    @cached_property
    def unoriented(self) -> tuple[Edge, ...]:
        parents = self._parents
        if self.both_ways:
            parents = {node: causes - self._children[node] for node, causes in parents.items()}
        reversible = reversible_edges(parents)
        return tuple(edge for edge in self.graph.edges if edge in reversible or self._unmeasured.intersection(edge))
