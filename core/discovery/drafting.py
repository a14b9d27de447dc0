"""From the data, the rules and what a run has learnt so far, to a graph with evidence for each edge."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property

import numpy as np
from cachetools import LRUCache
from scipy.special import expit

from .. import direction as pairs
from ..graph import Edge, Graph, unordered
from ..progress import Watcher
from ..search import SPARSENESS, Constraints, OrderSearch, Pair, Resampling, ScoredOrder, Scorer
from ..stats import Variable
from .proposer import attributed
from .reasons import as_stated, as_weighed, reason
from .records import EdgeEvidence, SearchState, Source, Statement, Task, Vote
from .sample import draw_sample
from .trust import strength

_STATEMENT_BOUND, _MODEL_BOUND, _PAIRWISE_BOUND = 0.12, 0.04, 0.02
"""The most that going against each can cost, in nats a row. Clearer evidence from the whole table wins."""
_RESTARTS = 60
"""Random starts, divided by the number of variables."""
_MOST_ROWS, _PAIRWISE_ROWS = 4_000, 2_000


def probability_of(votes: tuple[Vote, ...], pair: Edge) -> float | None:
    return next((vote.probability for vote in votes if vote.pair == unordered(*pair)), None)


def model_direction(state: SearchState, edge: Edge) -> float | None:
    probability = probability_of(state.directions, edge)
    return probability if probability is None or edge == unordered(*edge) else 1 - probability


def statement_on(state: SearchState, edge: Edge) -> Statement | None:
    """What the knowledge says of this pair, either way round."""
    about = [statement for statement in state.statements if set(statement.edge) == set(edge)]
    return max(about, key=lambda statement: (statement.edge == edge, statement.drives), default=None)


class Drafter:
    def __init__(self, task: Task, watcher: Watcher) -> None:
        self._rules = task.rules
        self._seed = task.settings.seed
        self._table = task.table
        self._watcher = watcher
        self._names = tuple(sorted(task.table.names))
        self._index = {name: index for index, name in enumerate(self._names)}
        self._searches: LRUCache[SearchState, OrderSearch] = LRUCache(8)

    @cached_property
    def _sample(self) -> tuple[list[Variable], tuple[str, ...]]:
        return draw_sample(self._table, self._seed, _MOST_ROWS)

    @cached_property
    def _scorer(self) -> Scorer:
        return Scorer(self._sample[0], self._seed)

    @property
    def notes(self) -> tuple[str, ...]:
        return self._sample[1]

    def order(self, state: SearchState) -> tuple[str, ...]:
        """The best causal order, searched from the last one. The first search shows how it is getting on."""
        start = [self._index[name] for name in state.order]
        show = None if start else lambda draft: self._watcher.sketch(self._graph(draft).edges)
        draft = self._search(state).best(self._seed, start, _RESTARTS // len(self._names), show)
        return tuple(self._names[node] for node in draft.order)

    def graph(self, state: SearchState) -> Graph:
        return self._graph(self._draft(state))

    def cost(self, graph: Graph, order: tuple[str, ...], state: SearchState) -> float:
        """Of any graph, with the votes in ``memory``. Links from the tests or the knowledge pay no penalty."""
        fit = sum(
            self._scorer.cost(self._index[name], frozenset(self._index[parent] for parent in graph.parents(name)))
            for name in self._names
        )
        held = sum(graph.adjacent(*pair) for pair in (*state.joined, *state.stated))
        edges = SPARSENESS * (len(graph.edges) - held) - self._scorer.edge_penalty * held
        return fit + edges + self._search(state).order_cost([self._index[name] for name in order])

    def sureness(self, state: SearchState, edge: Edge) -> float:
        """Of a direction. The scale is the difference between two directions that chance and a poor fit produce."""
        margin = self._search(state).reversal_cost(self._draft(state), *self._numbered(edge))
        return float(min(0.99, expit(margin / (0.015 + 0.4 / np.sqrt(self._scorer.rows)))))

    def sureness_by_data(self, state: SearchState, edge: Edge) -> float:
        return self.sureness(replace(state, directions=(), statements=()), edge)

    def pairwise(self, pair: Edge) -> Vote:
        """What the pairwise scores make of these two columns alone."""
        rows = np.random.default_rng(self._seed).permutation(self._scorer.rows)[:_PAIRWISE_ROWS]
        x, y = (self._scorer.variables[self._index[name]].taken(rows) for name in pair)
        # Rounded, so that a change of units cannot break a tie.
        return Vote(pair, float(np.clip(round(pairs.data_probability(pairs.Pair(x, y), self._seed), 1), 0.05, 0.95)))

    def evidence(self, graph: Graph, state: SearchState) -> tuple[EdgeEvidence, ...]:
        draft = self._draft(state)
        return tuple(self._evidence(edge, draft, state) for edge in graph.edges)

    def resampling(self, state: SearchState, halves: int) -> Resampling:
        return Resampling(self._scorer, self._search(state).constraints, self._draft(state), halves, self._seed)

    def rivals(self, state: SearchState) -> list[Graph]:
        """The graphs that result from turning or dropping one edge, cheapest first."""
        search, draft = self._search(state), self._draft(state)
        graph, costs = self._graph(draft), dict[Graph, float]()
        for edge in set(graph.edges).difference(self._rules.required):
            costs[graph.without_link(*edge)] = self._gain(draft, *self._numbered(edge))
            order, cost = search.reversal(draft, *self._numbered(edge))
            rival = self._graph(search.draft(order))
            costs[rival] = min(cost, costs.get(rival, cost))
        return sorted(set(costs) - {graph}, key=lambda rival: (round(costs[rival], 6), rival.edges))

    def _evidence(self, edge: Edge, draft: ScoredOrder, state: SearchState) -> EdgeEvidence:
        statement = statement_on(state, edge)
        quote = statement.quote if statement else ""
        if edge in self._rules.required:
            return replace(attributed(edge, self._rules, Source.RULE, ""), quote=quote)
        vote, settled = model_direction(state, edge), not self._rules.allows(*edge[::-1])
        direction = 1.0 if settled else self.sureness(state, edge)
        if settled:
            way = "The rules allow no other direction."
        elif statement:
            way = as_stated(statement, statement.edge == edge)
        else:
            way = as_weighed(direction, self.sureness_by_data(state, edge), vote, state.trust > 0)
        joined = unordered(*edge) in state.joined
        source = Source.KNOWLEDGE if edge in state.stated else Source.TESTS if joined else Source.DATA
        link = float(expit(2 * self._gain(draft, *self._numbered(edge)) / self._scorer.edge_penalty))
        link = link if source is Source.DATA else max(link, 0.6)
        return EdgeEvidence(edge, source, reason(source, way), link, direction, vote, quote=quote)

    def _gain(self, draft: ScoredOrder, cause: int, effect: int) -> float:
        parents = draft.parents[effect]
        return self._scorer.cost(effect, parents - {cause}) - self._scorer.cost(effect, parents)

    def _numbered(self, edge: Edge) -> Pair:
        return self._index[edge[0]], self._index[edge[1]]

    def _graph(self, draft: ScoredOrder) -> Graph:
        parents = draft.parents
        return Graph(self._names, tuple((self._names[a], self._names[b]) for b in parents for a in parents[b]))

    def _draft(self, state: SearchState) -> ScoredOrder:
        return self._search(state).draft([self._index[name] for name in state.order])

    def _search(self, state: SearchState) -> OrderSearch:
        def either_way(links: tuple[Edge, ...]) -> set[Pair]:
            return {self._numbered(edge) for pair in links for edge in (pair, pair[::-1])}

        if (key := replace(state, order=(), links=())) not in self._searches:
            required = set(map(self._numbered, self._rules.required))
            constraints = Constraints(
                precedence=frozenset(map(self._numbered, self._rules.precedence())),
                joined=frozenset(required | either_way(state.joined) | set(map(self._numbered, state.stated))),
                barred=frozenset((self._forbidden | either_way(state.dropped)) - required),
                costs={self._numbered(edge): cost for edge, cost in _order_costs(state).items()},
            )
            self._searches[key] = OrderSearch(self._scorer, constraints, self._watcher.checkpoint)
        return self._searches[key]

    @cached_property
    def _forbidden(self) -> set[Pair]:
        return {self._numbered((a, b)) for a in self._names for b in self._names if not self._rules.allows(a, b)}


def _order_costs(state: SearchState) -> dict[Edge, float]:
    """What it costs to place the first of a pair before the second."""
    costs: dict[Edge, float] = defaultdict(float)
    for votes, bound in ((state.directions, _MODEL_BOUND * state.trust), (state.pairwise, _PAIRWISE_BOUND)):
        for vote in votes:
            if vote.probability is not None:
                weight = bound * strength(vote.probability)
                costs[vote.pair[::-1] if weight > 0 else vote.pair] += abs(weight)
    for edge in {statement.edge for statement in state.statements}:
        plain = any(statement.edge == edge and not statement.read_by_model for statement in state.statements)
        costs[edge[::-1]] += _STATEMENT_BOUND * (1 if plain else state.trust / 2)
    return costs
