"""What a graph claims about series: each variable is independent of all earlier values, and of its non-descendants in
the same period, given its parents and its own past. A hidden cause is taken to last from one period to the next.
"""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

import networkx as nx

from .delays import lag_name, split_lag
from .equivalence import oriented
from .graph import Edge, Graph, unordered
from .lags import unrolled
from .separation import Claim, MarkovStructure


class SeriesStructure(MarkovStructure):
    """A claim's ``x`` is in the present. ``fixed`` are the variables that never change within a unit."""

    def __init__(self, graph: Graph, max_lag: int, fixed: Collection[str] = ()) -> None:
        self._depth, self._fixed = max(max_lag, graph.max_lag), set(fixed)
        hidden = {pair: f" {number} " for number, pair in enumerate(graph.bidirected)}  # no column has outer spaces
        directed, equivalent = oriented(graph)
        whole = replace(
            directed if equivalent else graph,
            edges=(*(directed if equivalent else graph).edges, *((hidden[p], name) for p in hidden for name in p)),
            bidirected=(),
            latent=(*graph.latent, *hidden.values()),
        )
        whole = replace(whole, lagged=(*whole.lagged, *((name, name, 1) for name in whole.latent)))
        super().__init__(unrolled(whole, self._depth + graph.max_lag + bool(whole.latent)))
        self.graph, self.measured = graph, tuple(node for node in graph.nodes if node not in graph.latent)
        self._summary = nx.DiGraph(edge[:2] for edge in (*whole.edges, *whole.lagged) if edge[0] != edge[1])
        self._summary.add_nodes_from(whole.nodes)

    def moved(self, claim: Claim, new: dict[str, str]) -> Claim:
        x, y, *given = (lag_name(new[name], lag) for name, lag in map(split_lag, (*claim[:2], *claim.given)))
        return Claim(x, y, tuple(given))

    def _claim(self, x: str, y: str, without: Edge | None = None) -> tuple[Claim, str]:
        given = tuple(sorted(self._parents[x] - self._unmeasured - {y}))
        claim, other = Claim(x, y, given), split_lag(y)[0]
        if latent := [name for name in (x, other) if name in self.graph.latent]:
            return claim, f"{latent[0]} is not measured."
        if self.both_ways or not self._parents[x].isdisjoint(self._unmeasured):
            own = {lag_name(x, lag + 1) for lag in range(self._depth)} - {y}
            if not self.separated(x, y, {*given, *own}, without):
                return claim, self._obstacle(x, other)
        return claim, ""

    @cached_property
    def claims(self) -> dict[Claim, str]:
        found, confounded = [], set(self.graph.bidirected)
        for x in self.graph.nodes:
            later = self._later(x) | (nx.descendants(self._summary, x) if x in self._fixed else set())
            for name in set(self.graph.nodes) - {x}:
                timeless = x in self._fixed or name in self._fixed
                if unordered(x, name) in confounded or (timeless and self._summary.has_edge(name, x)):
                    continue
                others = (lag_name(name, lag) for lag in range(1 if timeless else self._depth + 1))
                found += [self._claim(x, y) for y in others if y not in later and y not in self._parents[x]]
        return dict(sorted(found))

    @cached_property
    def edge_claims(self) -> dict[Claim, str]:
        return dict(self._claim(effect, cause, (cause, effect)) for cause, effect in self.graph.arrows)


def leads(graph: Graph, cause: str, effect: str) -> bool:
    """Whether the one affects the other, sooner or later."""
    links = graph.to_networkx()
    links.add_edges_from(edge[:2] for edge in graph.lagged)
    return nx.has_path(links, cause, effect)
