"""Drafts for rows that have a time or a unit.

Earlier values are further variables, named by `lag_name`, that come before all of the present in every order. A link
in a `SearchState` may name one of them.
"""

import itertools
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..falsification import Falsifier
from ..graph import Edge, Graph, MarkovStructure, SeriesStructure, at_lag, lag_name, split_lag, unordered
from ..independence import SeriesTester
from ..progress import Watcher
from ..search import OrderSearch, Pair, Past, ScoredOrder, Scorer
from ..stats import Variable
from .advice import Advice
from .drafting import MOST_ROWS, Drafter
from .edge_calibration import EdgeCalibration
from .proposer import attributed
from .reasons import BY_TIME, ECHO, OWN_PAST
from .records import EdgeEvidence, SearchState, Source, Statement, Task
from .series_sample import SeriesSample, draw_series

_WITHIN_A_PERIOD = 0.7
"""The share of its usual weight that the data's word on a direction gets, and less where the draft fits poorly. The
calibration was made on independent rows, and a period that is longer than a delay blurs which of two came first."""
_STEADY_FIRST = 1.0
_ECHO_WITHIN = 2
"""An edge is an echo if its slope is within this factor of the one that would cancel the carry-over exactly."""


class SeriesDrafter(Drafter):
    def __init__(
        self,
        task: Task,
        falsifier: Falsifier,
        calibration: EdgeCalibration,
        watcher: Watcher,
        delayed: tuple[Statement, ...],
    ) -> None:
        super().__init__(task, falsifier, calibration, watcher)
        assert task.table.timeline
        self._max_lag = task.table.timeline.max_lag
        named = {(cause, lag) for cause, _, lag in task.rules.required_lagged}
        named |= {(statement.edge[0], lag) for statement in delayed for lag in statement.lags if lag}
        self._past = sorted(named.union(itertools.product(self._names, range(1, self._max_lag + 1))))
        self._columns = (*self._names, *(lag_name(*each) for each in self._past))
        self._index = {name: index for index, name in enumerate(self._columns)}

    @cached_property
    def _series(self) -> SeriesSample:
        return draw_series(self._task.table, self._past, self._seed, MOST_ROWS)

    @cached_property
    def _sample(self) -> tuple[list[Variable], tuple[str, ...]]:
        return self._series.present, self._series.notes

    @cached_property
    def _scorer(self) -> Scorer:
        owners = [self._index[name] for name, _ in self._past]
        past = Past(self._series.past, owners, self._series.background)
        return Scorer(self._sample[0], self._seed, {self._index[name] for name in self._task.computed}, past=past)

    @cached_property
    def steady(self) -> frozenset[str]:
        return frozenset(name for name in self._names if self._scorer.absorbed(self._index[name]))

    @cached_property
    def _own_costs(self) -> dict[Pair, float]:
        """What differs between units or periods alone is likelier a cause than an effect of what differs in both."""
        changing = (name for name in self._names if name not in self.steady)
        return self._formula_costs | {self._numbered((a, b)): _STEADY_FIRST for a in changing for b in self.steady}

    def _edge_features(self, search: OrderSearch, draft: ScoredOrder, edge: Edge, compelled: bool) -> np.ndarray:
        weight = 0 if self.steady.intersection(edge) else _WITHIN_A_PERIOD * self.soundness.overall**0.5
        return weight * super()._edge_features(search, draft, edge, compelled)

    def _structure(self, graph: Graph) -> MarkovStructure:
        return SeriesStructure(graph, self._max_lag)

    def _graph(self, draft: ScoredOrder) -> Graph:
        found = [(*split_lag(self._columns[a]), self._names[b]) for b in draft.parents for a in draft.parents[b]]
        lagged = tuple((cause, effect, lag) for cause, lag, effect in found if lag)
        return Graph(self._names, tuple((cause, effect) for cause, lag, effect in found if not lag), lagged=lagged)

    def _evidence(
        self, edge: Edge, draft: ScoredOrder, state: SearchState, advice: Advice | None, compelled: bool
    ) -> EdgeEvidence:
        (cause, lag), effect = split_lag(edge[0]), edge[1]
        if not lag:
            return super()._evidence(edge, draft, state, advice, compelled)
        said = (each.quote for each in state.delayed if each.edge == (cause, effect) and lag in each.lags)
        evidence = replace(attributed(edge, self._rules, Source.DATA, ""), direction=1.0, quote=next(said, ""))
        if evidence.source is Source.RULE:
            return evidence
        source, link = self._source_and_link(edge, draft, state)
        reason = OWN_PAST if cause == effect else f"{self._why_linked(edge, state, source)} {BY_TIME}"
        evidence = replace(evidence, source=source, reason=reason, link=link, faint=unordered(*edge) in state.faint)
        if cause == effect or source is Source.KNOWLEDGE or not self._is_echo(cause, lag, effect, draft):
            return evidence
        return replace(evidence, echo=True, reason=ECHO.format(effect=effect))

    def evidence(self, state: SearchState) -> tuple[EdgeEvidence, ...]:
        """An echo would turn round with the edge that it echoes, so time does not settle its direction."""
        found = {item.arrow: item for item in super().evidence(state)}
        for item in sorted((item for item in found.values() if item.echo), key=lambda item: item.lag):
            found[item.arrow] = replace(item, direction=found[at_lag(item.edge, item.lag - 1)].direction)
        return tuple(found.values())

    def _is_echo(self, cause: str, lag: int, effect: str, draft: ScoredOrder) -> bool:
        """Where only the noise of y = b·x lasts, y(t) = b·x(t) + r·y(t − 1) − r·b·x(t − 1): Sargan's common factor."""
        parents = tuple(sorted(self._columns[parent] for parent in draft.parents[self._index[effect]]))
        terms, tester = (
            (lag_name(cause, lag - 1), lag_name(effect, 1), lag_name(cause, lag)),
            self._falsifier.independence,
        )
        if not {*terms} <= {*parents} or any(self._task.table.variable(name).unordered for name in (cause, effect)):
            return False
        assert isinstance(tester, SeriesTester)
        slopes = dict(zip(parents, tester.slopes(effect, parents), strict=True))
        sooner, carried, own = (slopes[term] for term in terms)
        return bool(own and 1 / _ECHO_WITHIN < -sooner * carried / own < _ECHO_WITHIN)

    def _why_linked(self, edge: Edge, state: SearchState, source: Source) -> str:
        if source is Source.TESTS and self.steady.intersection(split_lag(name)[0] for name in edge):
            return "The averages of the units or the periods show this link."
        return super()._why_linked(edge, state, source)
