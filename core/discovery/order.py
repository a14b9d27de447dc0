"""A causal order: stages, with ties. Nothing in a later stage causes anything in an earlier one."""

import itertools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import networkx as nx
from scipy.cluster.hierarchy import fcluster, linkage

from ..graph import Edge

_STAGE_WIDTH = 1.2


@dataclass(frozen=True)
class OrderStage:
    variables: tuple[str, ...]
    reason: str = ""
    """In the words of the model that proposed it."""
    quote: str = ""
    """The sentence of the user's knowledge that it rests on, word for word."""


@dataclass(frozen=True)
class CausalOrder:
    """It is advice, unlike the tiers of the rules. It has no opinion on a variable that is in no stage."""

    stages: tuple[OrderStage, ...] = ()
    """Earliest first."""
    adviser: str = ""
    """The name of the model that proposed it. Empty if the user arranged it."""
    inherited: tuple[str, ...] = ()
    """Variables that the user left where a proposal had put them."""

    @property
    def names(self) -> tuple[tuple[str, ...], ...]:
        return tuple(stage.variables for stage in self.stages)

    def pairs(self) -> list[Edge]:
        """Each (earlier, later)."""
        return [pair for stages in itertools.combinations(self.names, 2) for pair in itertools.product(*stages)]

    def own_pairs(self) -> list[Edge]:
        """Those that the user decided. Moving one variable is no word on how the others stand to each other."""
        inherited = set(self.inherited)
        return [] if self.adviser else [pair for pair in self.pairs() if not inherited.issuperset(pair)]

    def __bool__(self) -> bool:
        return bool(self.stages)

    def compare(self, a: str, b: str) -> int:
        """1 if the first comes before the second, -1 if after, and 0 for a tie or no opinion."""
        places = self.places
        return 0 if a not in places or b not in places else (places[a] < places[b]) - (places[a] > places[b])

    @cached_property
    def places(self) -> dict[str, int]:
        """Each placed variable's stage, counted from 0."""
        return {name: place for place, names in enumerate(self.names) for name in names}

    def obeying(self, pairs: Iterable[Edge]) -> "CausalOrder":
        """With variables put off or put in, so that each (earlier, later) holds unless an earlier pair prevents it."""
        graph, levels = _acyclic(pairs), {name: (place, 0) for name, place in self.places.items()}
        for name in nx.topological_sort(graph):
            after = [(levels[cause][0], levels[cause][1] + 1) for cause in graph.predecessors(name)]
            # A newcomer with nothing before it goes just ahead of the first thing that it must precede.
            soonest = min((self.places[each] for each in nx.descendants(graph, name) & self.places.keys()), default=0)
            levels[name] = max([levels.get(name, (soonest, -len(graph))), *after])
        stages = []
        for level in sorted(set(levels.values())):
            words = self.stages[level[0]] if self.stages and not level[1] else OrderStage(())
            stages.append(replace(words, variables=tuple(sorted(name for name in levels if levels[name] == level))))
        return replace(self, stages=tuple(stages), inherited=(*self.inherited, *sorted(levels.keys() - self.places)))


def order_from_pairs(pairs: Iterable[Edge], adviser: str) -> CausalOrder:
    """Each variable as early as the pairs (earlier, later) allow. Of a cycle, the last pair given is dropped."""
    return CausalOrder(adviser=adviser).obeying(pairs)


def order_from_scores(lateness: Mapping[str, float], adviser: str) -> CausalOrder:
    """Variables whose scores, in log-odds, lie close together share a stage."""
    if len(lateness) < 2:
        return CausalOrder(adviser=adviser)
    names = sorted(lateness, key=lateness.__getitem__)
    groups = fcluster(linkage([[lateness[name]] for name in names], "complete"), _STAGE_WIDTH, "distance")
    stages = itertools.groupby(zip(names, groups, strict=True), key=lambda each: each[1])
    return CausalOrder(tuple(OrderStage(tuple(sorted(name for name, _ in stage))) for _, stage in stages), adviser)


def _acyclic(pairs: Iterable[Edge]) -> nx.DiGraph:
    graph = nx.DiGraph(pairs := list(pairs))
    if not nx.is_directed_acyclic_graph(graph):
        graph.clear_edges()
        for earlier, later in pairs:
            if not nx.has_path(graph, later, earlier):
                graph.add_edge(earlier, later)
    return graph
