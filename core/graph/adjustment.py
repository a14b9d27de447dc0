"""Which variables may be held fixed to read an effect, and what goes wrong with the others.

A set is valid if it holds nothing that the effect passes through or leads to, and blocks every other path between the
cause and the outcome (the adjustment criterion of Shpitser, VanderWeele and Robins, 2010).
"""

import itertools
from collections import deque
from collections.abc import Collection, Hashable
from dataclasses import dataclass

import networkx as nx

from ..wording import arrow, listed
from .graph import Graph
from .hidden_causes import district, latent_projection, with_hidden_nodes

_MOST_SETS = 6


@dataclass(frozen=True)
class AdjustmentSet:
    variables: tuple[str, ...]
    note: str = ""


class Adjustment:
    """For one cause and one outcome, with a directed path between them. No link may be open."""

    def __init__(self, graph: Graph, cause: str, outcome: str) -> None:
        self._graph, self._cause, self._outcome = graph, cause, outcome
        self._digraph = with_hidden_nodes(graph)
        self._downstream = graph.descendants(cause)
        self._mediators = self._downstream & {outcome, *nx.ancestors(self._digraph, outcome)}
        self._forbidden = {cause, *self._mediators}.union(*map(graph.descendants, self._mediators))
        self._cut = self._digraph.copy()
        self._cut.remove_edges_from([(cause, child) for child in graph.children(cause) if child in self._mediators])

    def valid(self, given: Collection[str]) -> bool:
        return self._forbidden.isdisjoint(given) and nx.is_d_separator(
            self._cut, self._cause, self._outcome, set(given)
        )

    def flaw(self, given: Collection[str]) -> str:
        """Why the set is not valid, as a sentence with the path; empty if it is."""
        cause, outcome, digraph = self._cause, self._outcome, self._digraph
        for name in sorted(self._forbidden.intersection(given)):
            if name in (cause, outcome):
                return f"{name} is the {'cause' if name == cause else 'outcome'}, so it cannot be held fixed."
            path = nx.shortest_path(digraph, cause, name)
            if name in self._mediators:
                path += nx.shortest_path(digraph, name, outcome)[1:]
                return f"{name} carries part of the effect ({arrow(*path)}), so holding it fixed would hide that part."
            source = (
                outcome
                if name in self._graph.descendants(outcome)
                else min(mediator for mediator in self._mediators if name in self._graph.descendants(mediator))
            )
            path = nx.shortest_path(digraph, cause, source) + nx.shortest_path(digraph, source, name)[1:]
            return f"{name} follows from the effect ({arrow(*path)}), so holding it fixed would distort it."
        if not (walk := self._open_walk(set(given))):
            return ""
        turns = zip(walk, walk[1:], walk[2:], strict=False)
        opened = [str(b) for a, b, c in turns if digraph.has_edge(a, b) and digraph.has_edge(c, b)]
        if opened:
            return f"Holding {listed(dict.fromkeys(opened))} fixed opens a path that is no effect: {self._drawn(walk)}."
        return f"That leaves a path open that is no effect: {self._drawn(walk)}."

    def sets(self, costly: Collection[str] = ()) -> tuple[AdjustmentSet, ...]:
        """Valid ones, the most precise first. A ``costly`` variable is in that one only if it is needed."""
        seen = latent_projection(self._graph)
        allowed = set(seen.nodes) - self._downstream - {self._cause}
        # The direct causes of what lies on the way take out the most noise (Henckel, Perković and Maathuis, 2022).
        tied = {mate for name in self._mediators.intersection(seen.nodes) for mate in district(seen.bidirected, name)}
        near = allowed & tied.union(*map(seen.parents, tied - {self._cause}))
        if (smallest := self._minimal(near)) is None and (smallest := self._minimal(allowed)) is None:
            return ()
        best = set(smallest)
        for extra in (near.difference(costly), *({name} for name in sorted(near.difference(costly)))):
            if not extra <= best and self.valid(best | extra):
                best |= extra
        found = {frozenset(best): "The most precise"}
        found.setdefault(frozenset(smallest), "With none to spare")
        if allowed.issuperset(causes := seen.parents(self._cause)) and self.valid(causes):
            found.setdefault(frozenset(causes), f"The direct causes of {self._cause}")
        for name in sorted(smallest)[: 2 * _MOST_SETS]:
            if (other := self._minimal(allowed - {name})) is not None:
                found.setdefault(frozenset(other), f"Does without {name}")
        return tuple(AdjustmentSet(tuple(sorted(names)), note) for names, note in found.items())[:_MOST_SETS]

    def _minimal(self, among: set[str]) -> set[str] | None:
        return nx.find_minimal_d_separator(self._cut, self._cause, self._outcome, restricted=among)

    def _open_walk(self, given: set[str]) -> list[Hashable]:
        """The shortest one. It turns back at a variable that is held fixed, which is how a collider opens."""
        walks: deque[tuple[list[Hashable], bool]] = deque([([self._cause], True)])
        seen = {(self._cause, True), (self._cause, False)}
        while walks:
            walk, from_child = walks.popleft()
            if (node := walk[-1]) == self._outcome:
                return walk
            steps = [(parent, True) for parent in self._cut.pred[node] if from_child != (node in given)]
            steps += [(child, False) for child in self._cut.succ[node] if node not in given]
            walks += [([*walk, step], upward) for step, upward in steps if (step, upward) not in seen]
            seen.update(steps)
        return []

    def _drawn(self, walk: list[Hashable]) -> str:
        names = [node if isinstance(node, str) else "a hidden cause" for node in walk]
        marks = ("→" if self._digraph.has_edge(a, b) else "←" for a, b in itertools.pairwise(walk))
        return names[0] + "".join(f" {mark} {name}" for mark, name in zip(marks, names[1:], strict=True))
