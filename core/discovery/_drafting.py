"""From the data, the rules and what a run has learnt so far, to a graph with evidence for each edge."""

from functools import cached_property

import numpy as np
from scipy.special import expit, logit

from ..graph import Edge, Graph, unordered
from ..progress import Watcher
from ._proposer import attributed
from ._records import CLEAR, EdgeEvidence, Memory, Source, Task, Vote
from ._sample import draw_sample
from ._score import Scorer
from ._search import Constraints, Draft, OrderSearch, Pair

_MODEL_BOUND = 0.04
"""The most that going against the model can cost, in nats a row. Clearer evidence from the data wins."""
_VOTE_SCALE = 1.0
"""The log-odds at which a vote has three quarters of that weight."""
_RESTARTS = 60
"""Random starts, divided by the number of variables."""


def probability_of(votes: tuple[Vote, ...], pair: Edge) -> float | None:
    return next((vote.probability for vote in votes if vote.pair == unordered(*pair)), None)


def model_direction(memory: Memory, edge: Edge) -> float | None:
    probability = probability_of(memory.directions, edge)
    return probability if probability is None or edge == unordered(*edge) else 1 - probability


class Drafter:
    def __init__(self, task: Task, watcher: Watcher) -> None:
        self._rules = task.rules
        self._seed = task.settings.seed
        self._table = task.table
        self._watcher = watcher
        self._names = tuple(sorted(task.table.names))
        self._index = {name: index for index, name in enumerate(self._names)}

    @cached_property
    def _scorer(self) -> Scorer:
        return Scorer(draw_sample(self._table, self._seed), self._seed)

    @property
    def notes(self) -> tuple[str, ...]:
        return self._scorer.sample.notes

    def order(self, memory: Memory) -> tuple[str, ...]:
        """The best causal order, searched from the last one."""
        start = [self._index[name] for name in memory.order]
        draft = self._search(memory).best(self._seed, start, restarts=_RESTARTS // len(self._names))
        return tuple(self._names[node] for node in draft.order)

    def graph(self, memory: Memory) -> Graph:
        parents = self._draft(self._search(memory), memory).parents
        return Graph(self._names, tuple((self._names[a], self._names[b]) for b in parents for a in parents[b]))

    def cost(self, graph: Graph, order: tuple[str, ...], memory: Memory) -> float:
        """Of any graph, with the model's votes in ``memory``. A link that the tests called for pays no penalty."""
        fit = sum(
            self._scorer.cost(self._index[name], frozenset(self._index[parent] for parent in graph.parents(name)))
            for name in self._names
        )
        waived = sum(graph.adjacent(*pair) for pair in memory.joined) * self._scorer.edge_penalty
        return fit - waived + self._search(memory).order_cost([self._index[name] for name in order])

    def evidence(self, graph: Graph, memory: Memory) -> tuple[EdgeEvidence, ...]:
        search, unaided = self._search(memory), self._search(Memory(joined=memory.joined, dropped=memory.dropped))
        draft, unaided_draft = self._draft(search, memory), self._draft(unaided, memory)
        evidence = []
        for edge in graph.edges:
            if edge in self._rules.required:
                evidence.append(attributed(edge, self._rules, Source.RULE, ""))
                continue
            cause, effect = self._numbered(edge)
            parents = draft.parents[effect]
            gain = self._scorer.cost(effect, parents - {cause}) - self._scorer.cost(effect, parents)
            link = float(expit(2 * gain / self._scorer.edge_penalty))
            settled = not self._rules.allows(*edge[::-1])
            direction = 1.0 if settled else self._sureness(search.reversal_cost(draft, cause, effect))
            by_data = (
                direction
                if not memory.directions
                else self._sureness(unaided.reversal_cost(unaided_draft, cause, effect))
            )
            vote, joined = model_direction(memory, edge), unordered(*edge) in memory.joined
            found = "It was added to mend a violation." if joined else "The data show a direct link."
            way = "The rules allow no other direction." if settled else _why_this_way(direction, by_data, vote)
            reason = f"{found} {way}"
            source = Source.TESTS if joined else Source.DATA
            evidence.append(EdgeEvidence(edge, source, reason, max(link, 0.6) if joined else link, direction, vote))
        return tuple(evidence)

    def _sureness(self, margin: float) -> float:
        """The scale is the difference between two directions that chance and an imperfect fit produce."""
        return float(min(0.99, expit(margin / (0.015 + 0.4 / np.sqrt(self._scorer.sample.rows)))))

    def _numbered(self, edge: Edge) -> Pair:
        return self._index[edge[0]], self._index[edge[1]]

    def _draft(self, search: OrderSearch, memory: Memory) -> Draft:
        return search.draft([self._index[name] for name in memory.order])

    def _search(self, memory: Memory) -> OrderSearch:
        def either_way(pairs: tuple[Edge, ...]) -> set[Pair]:
            return {self._numbered(edge) for pair in pairs for edge in (pair, pair[::-1])}

        required = set(map(self._numbered, self._rules.required))
        costs = {}
        for vote in memory.directions:
            if vote.probability is not None:
                weight = _MODEL_BOUND * float(np.tanh(logit(vote.probability) / _VOTE_SCALE))
                costs[self._numbered(vote.pair[::-1] if weight > 0 else vote.pair)] = abs(weight)
        constraints = Constraints(
            precedence=frozenset(map(self._numbered, self._rules.precedence())),
            joined=frozenset(required | either_way(memory.joined)),
            barred=frozenset((self._forbidden | either_way(memory.dropped)) - required),
            costs=costs,
        )
        return OrderSearch(self._scorer, constraints, self._watcher.checkpoint)

    @cached_property
    def _forbidden(self) -> set[Pair]:
        return {self._numbered((a, b)) for a in self._names for b in self._names if not self._rules.allows(a, b)}


def _why_this_way(overall: float, by_data: float, vote: float | None) -> str:
    for_it, against_it = vote is not None and vote >= 0.6, vote is not None and vote <= 0.4
    if by_data >= CLEAR:
        if against_it:
            return "They favour this direction clearly enough to outweigh the model, which prefers the opposite."
        return "They favour this direction" + (", and the model agrees." if for_it else ".")
    data = "They lean the other way" if by_data <= 1 - CLEAR else "They cannot tell its direction"
    if for_it:
        return f"{data}; the model chose this one."
    if against_it or overall >= CLEAR:
        model = ", and the model prefers the opposite" if against_it else ""
        return f"{data}{model}; it points this way to fit the neighbouring edges."
    return f"{data}, so the direction shown is a guess."
