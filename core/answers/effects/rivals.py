"""Graphs that differ a little from the present one, and what the effect would be on each."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import networkx as nx

from ...errors import InputError
from ...falsification import Falsifier
from ...graph import CycleError, Edge, Estimand, Graph, Rules, estimands, identifies, upstream
from ...wording import arrow, listed
from ..context import QueryContext
from ..questions import Among
from ..results import Value
from .contrast import Contrast
from .routes import NO_PATH, costly, take_route
from .study import Inestimable


@dataclass(frozen=True)
class Rival:
    label: str
    graph: Graph
    value: Value | None = None
    """None if the effect is not identified on it."""


class Rivals:
    """Tries graphs against the present one. A graph is out if it breaks a rule, or the tests find more against it."""

    def __init__(
        self,
        context: QueryContext,
        contrast: Contrast,
        estimand: Estimand | None,
        among: Among,
        falsifier: Falsifier,
        rules: Rules,
    ) -> None:
        """``estimand`` is the present graph's route, if it has one."""
        if falsifier.settings.test == "dowhy":  # which would take minutes for each graph
            falsifier = Falsifier(falsifier.table, replace(falsifier.settings, test="fast"))
        self._context, self._contrast, self._estimand, self._among = context, contrast, estimand, among
        self._falsifier, self._present, self._rules = falsifier, context.graph, rules.among(context.graph.nodes)
        self._broken, self._seen = set(self._rules.broken_by(self._present)), {self._present}
        self._values: dict[tuple[Estimand, ...], Value | None] = {}
        self.violated = tuple(falsifier.check_claims(self._present).violated_pairs)
        """Largest first."""
        self.same = self.refuted = self.untried = 0

    def estimated(self, rivals: Iterable[Rival], most: int) -> list[Rival]:
        """Those still in play on which the present route fails, with their values; by at most ``most`` other routes."""
        context, cause, outcome, found = self._context, self._contrast.cause.name, self._contrast.outcome.name, []
        for rival in rivals:
            context.watcher.checkpoint()
            graph = rival.graph
            if graph in self._seen or not self._broken.issuperset(self._rules.broken_by(graph)):
                continue
            self._seen.add(graph)
            if self._estimand and identifies(graph, cause, outcome, self._estimand):
                self.same += 1
                continue
            routes = estimands(graph, cause, outcome, costly(context.table))
            if routes and routes != NO_PATH and routes not in self._values and len(self._values) >= most:
                self.untried += 1
            elif not set(graph.edges) >= set(self._present.edges) and self._refuted(graph):
                self.refuted += 1
            else:
                found.append(replace(rival, value=self.value(graph, routes)))
        return found

    def value(self, graph: Graph, routes: tuple[Estimand, ...]) -> Value | None:
        if routes == NO_PATH:
            return Value("", 0.0, 0.0, 0.0, "No path")
        if routes and routes not in self._values:
            self._context.watcher.status(f"Estimating the effect on another graph ({len(self._values) + 1})")
            self._values[routes] = None
            with suppress(Inestimable, InputError):
                route = take_route(replace(self._context, graph=graph), self._contrast, routes, self._among)
                through, given = listed(route.estimand.through), listed(route.estimand.adjusted_for) or "nothing"
                note = f"By way of {through}" if through else f"Adjusted for {given}"
                self._values[routes] = replace(route.estimate.value, note=note)
        return self._values.get(routes)

    def _refuted(self, graph: Graph) -> bool:
        return len(self._falsifier.check_claims(graph).violated_pairs) > len(self.violated)

    def turned(self, edges: Iterable[Edge]) -> Iterator[Rival]:
        graph = self._present
        for edge in edges:
            label = f"Turned to {arrow(*edge[::-1])}"
            with suppress(CycleError):
                yield Rival(label, graph.with_edge(*edge[::-1]))
            with suppress(CycleError):
                turned = _turned_with(graph, edge)
                others = tuple(other[::-1] if other in turned else other for other in graph.edges)
                yield Rival(f"{label}, with {len(turned) - 1} more", replace(graph, edges=others))

    def added(self, pairs: Iterable[Edge]) -> Iterator[Rival]:
        """Each pair linked either way, where that can bear on the effect."""
        graph, outcome = self._present, self._contrast.outcome.name
        held = self._estimand.adjusted_for if self._estimand and self._estimand.method == "backdoor" else ()
        through = self._estimand.through if self._estimand else ()
        leading = set(upstream(graph, [self._contrast.cause.name, outcome, *held, *through]).nodes)
        for a, b in (edge for pair in pairs for edge in (pair, pair[::-1])):
            # A path through an edge out of a variable that is held fixed is blocked there.
            if b in leading and a not in held and not graph.adjacent(a, b):
                with suppress(CycleError):
                    yield Rival(f"With {arrow(a, b)} added", graph.with_edge(a, b))

    def mended(self) -> Iterator[Rival]:
        """Each violation mended by an edge, and all at once, with as much as can be put before the cause."""
        graph, cause = self._present, self._contrast.cause.name
        digraph = graph.to_networkx()
        digraph.add_edges_from(self._rules.precedence())
        if nx.is_directed_acyclic_graph(digraph) and len(self.violated) > 1:
            later = {cause, self._contrast.outcome.name, *nx.descendants(digraph, cause)}
            order = list(
                nx.lexicographical_topological_sort(digraph, lambda name: (name in later, name != cause, name))
            )
            edges = (pair if order.index(pair[0]) < order.index(pair[1]) else pair[::-1] for pair in self.violated)
            allowed = tuple(edge for edge in edges if self._rules.allows(*edge))
            label = f"With {listed((arrow(*edge) for edge in allowed), 3)} added"
            yield Rival(label, replace(graph, edges=(*graph.edges, *allowed)))
        yield from self.added(self.violated)

    def hidden(self, pairs: Collection[Edge]) -> Iterator[Rival]:
        """A hidden cause of each pair. A variable that by rule has no causes has no hidden one."""
        graph = self._present
        for a, b in pairs:
            if a not in self._rules.no_causes and b not in self._rules.no_causes:
                yield Rival(
                    f"With a hidden cause of {a} and {b}", replace(graph, bidirected=(*graph.bidirected, (a, b)))
                )


def _turned_with(graph: Graph, edge: Edge) -> set[Edge]:
    """The edge, and those that must turn with it if no new collider is to arise."""
    turned, waiting = {edge}, [edge]
    while waiting:
        cause, effect = waiting.pop()
        more = {(parent, cause) for parent in graph.parents(cause) if not graph.adjacent(parent, effect)} - turned
        turned |= more
        waiting += more
    return turned
