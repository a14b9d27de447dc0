"""The search for a causal order. Given an order, each variable takes its parents greedily from those before it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import networkx as nx
import numpy as np

from .score import Parents, Scorer

Pair = tuple[int, int]

SPARSENESS = 0.015
"""What an order pays for each edge that it needs, beyond the edge's own penalty. Needing fewer edges is firmer evidence
than a slightly better fit, and this keeps a vote from being obeyed at the price of extra edges."""
_CLOSE = 0.7
_MOST_PARENTS = 8
_MOST_SWEEPS = 8
_IMPROVEMENT = 1e-6


@dataclass(frozen=True)
class Constraints:
    """Pairs are (earlier, later) or (cause, effect)."""

    precedence: frozenset[Pair] = frozenset()
    joined: frozenset[Pair] = frozenset()
    """Edges that are present whenever the order allows."""
    barred: frozenset[Pair] = frozenset()
    costs: dict[Pair, float] = field(default_factory=dict)
    """Paid for placing the first before the second. The order pays, not the edge, so no vote deletes an edge."""


@dataclass(frozen=True)
class ScoredOrder:
    order: tuple[int, ...]
    parents: dict[int, Parents]
    cost: float


class OrderSearch:
    def __init__(self, scorer: Scorer, constraints: Constraints, checkpoint: Callable[[], None]) -> None:
        self.scorer = scorer
        self.constraints = constraints
        self._checkpoint = checkpoint
        self._nodes = range(len(scorer.variables))
        self._past = frozenset(range(len(self._nodes), len(scorer.owners)))
        self._joined = [frozenset(a for a, b in constraints.joined if b == node) for node in self._nodes]
        self._barred = [frozenset(a for a, b in constraints.barred if b == node) for node in self._nodes]
        self._chosen: dict[tuple[int, Parents], tuple[float, Parents]] = {}

    def best(
        self, seed: int, start: Sequence[int] = (), restarts: int = 0, show: Callable[[ScoredOrder], None] | None = None
    ) -> ScoredOrder:
        """The best order reached from ``start``, or from a greedy one, and from some random ones.

        ``show`` is given the first order, and each one that is better than all before it.
        """
        generator, show = np.random.default_rng(seed), show or (lambda _: None)
        show(best := self.draft(self._lawful(start or self._greedy_order())))
        for order in [best.order, *(generator.permutation(self._nodes).tolist() for _ in range(restarts))]:
            if (draft := self._improved(self._lawful(order))).cost < best.cost - _IMPROVEMENT:
                show(best := draft)
        return best

    def draft(self, order: Sequence[int]) -> ScoredOrder:
        choices = {node: self._choose(node, frozenset(order[:place])) for place, node in enumerate(order)}
        return ScoredOrder(
            tuple(order),
            {node: parents for node, (_, parents) in choices.items()},
            sum(cost for cost, _ in choices.values()) + self.order_cost(order),
        )

    def order_cost(self, order: Sequence[int]) -> float:
        place = {node: index for index, node in enumerate(order)}
        return sum(cost for (a, b), cost in self.constraints.costs.items() if place[a] < place[b])

    def swept(self, order: Sequence[int]) -> ScoredOrder:
        """The draft after each variable has been moved once."""
        return self._improved(tuple(order), sweeps=1)

    def reversal(self, draft: ScoredOrder, cause: int, effect: int) -> tuple[tuple[int, ...], float]:
        """The best nearby order that puts the effect first, and how much worse it is; infinitely, if none is lawful."""
        moves = (*self._moves(draft.order, cause), *self._moves(draft.order, effect))
        moved = [(order, cost) for order, cost in moves if order.index(effect) < order.index(cause)]
        # Turning one edge of a chain makes a collider, so also try turning everything upstream along with it.
        end = draft.order.index(effect) + 1
        edges = nx.DiGraph((parent, node) for node, parents in draft.parents.items() for parent in parents)
        edges.add_node(effect)
        upstream = nx.ancestors(edges, effect) | {effect}
        turned = [node for node in reversed(draft.order[:end]) if node in upstream]
        order = self._lawful([*turned, *(node for node in draft.order if node not in upstream)])
        if order.index(effect) < order.index(cause):
            moved.append((order, self.draft(order).cost - draft.cost))
        return min(moved, key=lambda move: move[1], default=(draft.order, float("inf")))

    def _choose(self, node: int, earlier: Parents) -> tuple[float, Parents]:
        allowed = (earlier | self._past) - self._barred[node]
        if (node, allowed) not in self._chosen:
            fixed = self._joined[node] & allowed
            computed = [fixed | terms for terms in self.scorer.formulas[node] if terms <= allowed]
            parents = self._cheapest(node, computed or [self._pruned(node, self._grown(node, fixed, allowed))])
            self._chosen[node, allowed] = self.scorer.cost(node, parents) + SPARSENESS * len(parents - fixed), parents
        return self._chosen[node, allowed]

    def _grown(self, node: int, parents: Parents, allowed: Parents) -> Parents:
        while len(parents) < _MOST_PARENTS:
            promising = [each for each in self.scorer.candidates(node, parents) if each[0] in allowed][:2]
            options = [parents | {other} for other, _ in promising]
            # The runner-up is fitted only if the guess of its gain is close, or the favourite is of no use.
            far_behind = len(promising) == 2 and promising[1][1] < _CLOSE * promising[0][1]
            if far_behind and self._cheapest(node, [parents, options[0]]) != parents:
                options.pop()
            if (chosen := self._cheapest(node, [parents, *options])) == parents:
                break
            parents = chosen
        return parents

    def _pruned(self, node: int, parents: Parents) -> Parents:
        while True:
            options = [parents - {parent} for parent in sorted(parents - self._joined[node])]
            if (chosen := self._cheapest(node, [parents, *options])) == parents:
                return parents
            parents = chosen

    def _cheapest(self, node: int, options: list[Parents]) -> Parents:
        return min(options, key=lambda parents: self.scorer.cost(node, parents))

    def _greedy_order(self) -> list[int]:
        """Those that the others predict worst come first: causes tend to keep more of their own variation."""
        everyone = frozenset(self._nodes)
        gains = []
        for node in self._nodes:
            self._checkpoint()
            gains.append(self._choose(node, frozenset())[0] - self._choose(node, everyone - {node})[0])
        return sorted(self._nodes, key=gains.__getitem__)

    def _lawful(self, order: Sequence[int]) -> tuple[int, ...]:
        graph = nx.DiGraph(sorted(self.constraints.precedence))
        graph.add_nodes_from(order)
        return tuple(nx.lexicographical_topological_sort(graph, key=list(order).index))

    def _improved(self, order: tuple[int, ...], sweeps: int = _MOST_SWEEPS) -> ScoredOrder:
        for _ in range(sweeps):
            before = order
            for node in before:
                moved, change = min(self._moves(order, node), key=lambda move: move[1], default=(order, 0.0))
                if change < -_IMPROVEMENT:
                    order = moved
            if order == before:
                break
        return self.draft(order)

    def _moves(self, order: tuple[int, ...], node: int) -> Iterator[tuple[tuple[int, ...], float]]:
        """Each lawful order that differs in the place of one variable, with the change in cost."""
        for step in (-1, 1):
            moved, place, change = list(order), order.index(node), 0.0
            while 0 <= place + step < len(order):
                self._checkpoint()
                left = min(place, place + step)
                first, second = moved[left : left + 2]
                if (first, second) in self.constraints.precedence:
                    break
                earlier = frozenset(moved[:left])
                change += self._pair_cost(earlier, second, first) - self._pair_cost(earlier, first, second)
                moved[left : left + 2] = second, first
                place += step
                yield tuple(moved), change

    def _pair_cost(self, earlier: Parents, first: int, second: int) -> float:
        fit = self._choose(first, earlier)[0] + self._choose(second, earlier | {first})[0]
        return fit + self.constraints.costs.get((first, second), 0.0)
