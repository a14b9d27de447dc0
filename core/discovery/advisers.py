"""Three ways to ask a model what comes first. Each ends in votes on the pairs that the data link."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.special import expit, logit

from ..graph import Edge, delayed_arrow
from ..llm import Model, Ranker, UnusableModel
from ..progress import Watcher
from ..wording import counted, listed
from .edge_calibration import AdviceKind
from .knowledge import KnowledgeReader
from .order import CausalOrder, order_from_pairs, order_from_scores
from .questions import Questions
from .records import Iteration, SearchState, Task, Vote

_STAGE_VOTE = 0.92
"""For two variables that a hosted model put in different stages. Assumed: about the built-in model's record."""
_LEANING = 0.6
_MOST_REVISIONS = 2
_FEWEST_TRIANGLES = 8


class PairAdviser:
    """Two short closed questions on each link. It suits a small model, which cannot order a table in one reply."""

    def __init__(self, questions: Questions) -> None:
        self.name, self._questions = questions.model_name, questions

    def begin(self, state: SearchState, steps: list[str]) -> SearchState:
        return replace(state, advice_kind=AdviceKind.PAIRS)

    def votes(self, state: SearchState, pairs: Sequence[Edge]) -> tuple[Vote, ...]:
        return self._questions.directions(pairs)

    def revise(self, last: Iteration, steps: list[str]) -> SearchState:
        """Its part in a revision is to vote on the links that the tests add."""
        return last.memory

    def order(self, state: SearchState) -> CausalOrder:
        votes = [(vote.pair, vote.probability) for vote in state.directions if vote.probability is not None]
        firm = sorted((vote for vote in votes if max(vote[1], 1 - vote[1]) >= _LEANING), key=lambda v: -abs(v[1] - 0.5))
        return state.advised or order_from_pairs([pair if p > 0.5 else pair[::-1] for pair, p in firm], self.name)


class StageAdviser(PairAdviser):
    """The whole order in one reply, revised once the model has seen the tests. If it cannot give one, it gets pairs."""

    def __init__(self, questions: Questions, task: Task, reading: KnowledgeReader) -> None:
        super().__init__(questions)
        self._reading, self._known = reading, task.order if task.order.adviser == self.name else CausalOrder()

    def begin(self, state: SearchState, steps: list[str]) -> SearchState:
        try:
            order = self._known or self._questions.order(self._reading.quotable)
        except UnusableModel:
            steps.append(f"{self.name} gave no usable order, so it was asked about single links.")
            return super().begin(state, steps)
        stated = {frozenset(statement.edge) for statement in state.statements}
        found = self._questions.statements(self._reading.left_open)
        read = [each for each in found if {*each.edge} not in stated and not each.lags]
        state = replace(state, delayed=(*state.delayed, *(delayed := [each for each in found if each.lags])))
        if said := [delayed_arrow(*each.edge, sum(each.lags)) for each in (*read, *delayed)]:
            steps.append(f"The model read the knowledge as saying {listed(said, 4)}.")
        return replace(state, advised=order, advice_kind=AdviceKind.STATED, statements=(*state.statements, *read))

    def votes(self, state: SearchState, pairs: Sequence[Edge]) -> tuple[Vote, ...]:
        if state.advice_kind is AdviceKind.PAIRS:
            return super().votes(state, pairs)
        votes = {1: _STAGE_VOTE, -1: 1 - _STAGE_VOTE}
        return tuple(Vote(pair, votes.get(state.advised.compare(*pair))) for pair in pairs)

    def revise(self, last: Iteration, steps: list[str]) -> SearchState:
        state, disputed = last.memory, any(evidence.dispute for evidence in last.evidence)
        if not state.advised or state.revisions >= _MOST_REVISIONS or not (last.report.violations or disputed):
            return state
        try:
            order = self._questions.order(self._reading.quotable, last)
        except UnusableModel:
            order = state.advised
        changed = set(order.pairs()) ^ set(state.advised.pairs())
        if not changed:
            steps.append(f"{self.name} saw the test results and kept its order.")
            return replace(state, revisions=_MOST_REVISIONS)
        pairs = counted(len({frozenset(pair) for pair in changed}), "pair")
        steps.append(f"{self.name} saw the test results and revised its order for {pairs}.")
        return replace(state, advised=order, directions=(), revisions=state.revisions + 1)


class RankAdviser:
    """For a model that takes no prompt and compares every pair at once."""

    def __init__(self, model: Model, task: Task, watcher: Watcher) -> None:
        self.name, self._model, self._task, self._watcher = model.name, model, task, watcher
        self._names = sorted(task.table.names)

    @cached_property
    def _log_odds(self) -> np.ndarray:
        assert isinstance(self._model, Ranker)
        described = self._task.knowledge.describe(self._names)
        return _reconciled(self._model.precedence([(n, described.get(n, "")) for n in self._names], self._watcher))

    def begin(self, state: SearchState, steps: list[str]) -> SearchState:
        voted = self._log_odds.any(axis=1)
        scores = dict(zip(np.array(self._names)[voted].tolist(), _lateness(self._log_odds)[voted], strict=True))
        kind = AdviceKind.LIGHT if self._model.identity().startswith("light") else AdviceKind.STATED
        return replace(state, advised=order_from_scores(scores, self.name), advice_kind=kind)

    def votes(self, state: SearchState, pairs: Sequence[Edge]) -> tuple[Vote, ...]:
        found = (self._log_odds[self._names.index(a), self._names.index(b)] for a, b in pairs)
        return tuple(Vote(pair, round(float(expit(x)), 3) if x else None) for pair, x in zip(pairs, found, strict=True))

    def revise(self, last: Iteration, steps: list[str]) -> SearchState:
        return last.memory

    def order(self, state: SearchState) -> CausalOrder:
        return state.advised


OrderAdviser = PairAdviser | RankAdviser


def _lateness(log_odds: np.ndarray) -> np.ndarray:
    """A score for each variable, whose differences come nearest to the votes."""
    voted = 1.0 * (log_odds != 0)
    return np.linalg.solve(np.diag(voted.sum(axis=1) + 1e-3) - voted, -log_odds.sum(axis=1))


def _reconciled(log_odds: np.ndarray) -> np.ndarray:
    """Votes that run in circles are mended by the others, and count for only as much as so many circles allow.

    If each vote is right with chance q, a share q(1 - q) of the triangles are circles.
    """
    before, voted = 1.0 * (log_odds > 0), 1.0 * (log_odds != 0)
    circles, triangles = np.trace(before @ before @ before) / 3, np.trace(voted @ voted @ voted) / 6
    if not circles or triangles < _FEWEST_TRIANGLES:
        return log_odds
    scores, most = _lateness(log_odds), logit(0.5 + np.sqrt(max(0.25 - circles / triangles, 0)))
    return np.clip(voted * (0.3 * log_odds + scores - scores[:, None]), -most, most)
