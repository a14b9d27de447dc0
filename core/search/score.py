"""The cost of giving a variable a set of parents: its remaining entropy, plus a penalty for each edge."""

import itertools
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from ..stats import Background, Basis, Variable
from .entropy import Noise, class_entropy, numeric_noise, parameter_cost
from .forms import Forms, Predictor
from .formula_costs import Computed, formula_costs, running_totals
from .screen import Screen

Parents = frozenset[int]
_Design = tuple[np.ndarray, list[int]]
"""Straight lines, then products of pairs, then curves; and the number of functions after each group."""

_EFFECT_FLOOR = 0.008
"""An edge must gain this many nats a row however many rows there are: a partial correlation of about 0.13."""
_SERIES_FLOOR, _SERIES_PARAMETERS = 0.008, 4
_MOST_INTERACTING = 5
_OFTEN = 0.25


@dataclass(frozen=True)
class Settled:
    """What a search of all the rows hands on to the searches of some of them."""

    edge_penalty: float
    """A half varies about the whole as the whole does about the truth, so its edges pay the whole's penalty."""
    formulas: Computed
    fits: list[set[str]]
    """For each variable, the kinds of fit that were often its best, over all the orders that were tried."""


@dataclass(frozen=True)
class Past:
    """What a search is given besides, where the rows have a time or a unit."""

    variables: Sequence[Variable]
    """Earlier values, which may be parents and have none. They are numbered after the present ones."""
    owners: Sequence[int]
    """For each, the number of its present variable."""
    background: Background

    def taken(self, rows: np.ndarray) -> "Past":
        variables = [variable.taken(rows) for variable in self.variables]
        return Past(variables, self.owners, Background(self.background.timeline.taken(rows)))


class Scorer:
    def __init__(
        self,
        variables: Sequence[Variable],
        seed: int,
        computed: Collection[int] = (),
        settled: Settled | None = None,
        past: Past | None = None,
    ) -> None:
        """The ``variables`` have no blanks."""
        self.variables, self.rows = variables, len(variables[0].values)
        self.edge_penalty = settled.edge_penalty if settled else _edge_penalty(self.rows, past)
        self.past, self.owners = past, [*range(len(variables)), *(past.owners if past else ())]
        generator = np.random.default_rng(seed)
        every = (*variables, *(past.variables if past else ()))
        self._forms = [Forms(variable, generator, past.background if past else None) for variable in every]
        self.formulas = settled.formulas if settled else formula_costs(self._forms[: len(variables)], computed)
        for node, terms, cost in running_totals(self._forms, self.owners) if past and not settled else ():
            self.formulas[node][terms] = cost
        self._usual = settled.fits if settled else [set() for _ in variables]
        self._wins = [Counter[str]() for _ in variables]
        self._screen = Screen(self._forms)
        self._costs: dict[tuple[int, Parents], float] = {}
        self._rankings: dict[tuple[int, Parents], list[tuple[int, float]]] = {}

    def cost(self, node: int, parents: Parents) -> float:
        if (node, parents) not in self._costs:
            # Rounded, so that a change of units cannot break a tie.
            self._costs[node, parents] = round(self._entropy(node, parents), 7) + self.edge_penalty * len(parents)
        return self._costs[node, parents]

    def candidates(self, node: int, parents: Parents) -> list[tuple[int, float]]:
        """The variables that might be worth adding as a parent, most promising first, with a guess at each gain."""
        if (node, parents) not in self._rankings:
            ranked: dict[int, float] = {}
            for gains, least in zip(self._screen.gains(node, parents), (0.5, 1), strict=True):
                for other in np.argsort(-gains, kind="stable")[: (gains > least * self.edge_penalty).sum()].tolist():
                    if other != node and other not in parents and not self.absorbed(node):
                        ranked.setdefault(other, gains[other])
            self._rankings[node, parents] = list(ranked.items())
        return self._rankings[node, parents]

    def absorbed(self, node: int) -> bool:
        """The background leaves nothing of it, so no fit can link it."""
        return self._forms[node].absorbed

    def settled(self) -> Settled:
        fits = [{name for name in wins if wins[name] >= _OFTEN * wins.total()} for wins in self._wins]
        return Settled(self.edge_penalty, self.formulas, fits)

    def misfit(self, node: int, parents: Parents) -> float | None:
        """How far the noise is from independent of the parents, in nats a row. None where there is no noise to test."""
        if (
            self._forms[node].classes is not None
            or self.absorbed(node)
            or any(terms <= parents for terms in self.formulas[node])
        ):
            return None
        return self._noise(node, [self._forms[parent] for parent in sorted(parents)]).dependence

    def _entropy(self, node: int, parents: Parents) -> float:
        if computed := [cost for terms, cost in self.formulas[node].items() if terms <= parents]:
            return min(computed)
        own, causes = self._forms[node], [self._forms[parent] for parent in sorted(parents)]
        if own.absorbed:
            return 0.0
        if own.classes is not None:
            return self._class_entropy(own.classes, causes, True)

        least = self._noise(node, causes).entropy
        if own.piles is None:
            return least
        # Each value that fills many rows is predicted as a class, and the rest as a number.
        return self._class_entropy(own.piles, causes, False) + float(np.mean(own.piles == 0)) * least

    def _noise(self, node: int, causes: list[Forms]) -> Noise:
        """Under the kind of fit that leaves the least."""
        own, logs = self._forms[node], any(cause.logged for cause in causes)
        kinds = {name: (target, False) for name, target in own.targets.items() if name != "log"}
        if own.logged or logs:
            kinds["log"] = own.targets["log" if own.logged else "plain"], logs
        kinds = {name: kind for name, kind in kinds.items() if name in self._usual[node]} or kinds
        bases = {
            logged: self._basis([(logged and cause.logged) or cause.plain for cause in causes], own.rest)
            for logged in {logged for _, logged in kinds.values()}
        }
        noises = {}
        for name, (target, logged) in kinds.items():
            noise = numeric_noise(target.values, target.grain, *bases[logged])
            noises[name] = Noise(noise.entropy + target.jacobian, *noise[1:])
        self._wins[node][best := min(noises, key=lambda name: round(noises[name].entropy, 7))] += 1
        return noises[best]

    def _class_entropy(self, classes: np.ndarray, causes: list[Forms], logs_too: bool) -> float:
        rows, cells = self._cells(causes)
        size = self.rows if isinstance(rows, slice) else len(rows)
        counts = np.bincount(classes * size + cells, minlength=(classes.max() + 1) * size).reshape(-1, size) * 1.0
        choices = [[cause.plain for cause in causes]]
        if logs_too and any(cause.logged for cause in causes):
            choices.append([cause.logged or cause.plain for cause in causes])
        return min(class_entropy(counts, *self._design(predictors, rows)) for predictors in choices)

    def _cells(self, causes: list[Forms]) -> tuple[np.ndarray | slice, np.ndarray]:
        """Rows that agree on every cause are fitted as one: a row for each such cell, and each row's cell."""
        cells, size = np.zeros(self.rows, np.intp), 1
        for cause in causes:
            if self.past or cause.classes is None or (size := size * cause.variable.levels) > 4 * self.rows:
                return slice(None), np.arange(self.rows)
            cells = cells * cause.variable.levels + cause.classes
        example = np.full(size, -1)
        example[cells] = np.arange(self.rows)
        return example[example >= 0], (np.cumsum(example >= 0) - 1)[cells]

    def _basis(self, predictors: list[Predictor], rows: np.ndarray | None) -> tuple[Basis | None, list[int]]:
        functions, sizes = self._design(predictors, slice(None) if rows is None else np.flatnonzero(rows))
        if rows is not None:
            functions -= functions.mean(axis=1, keepdims=True)
        affordable = [size for size in sizes if size < functions.shape[1] / 4]
        return Basis(functions[: affordable[-1]]) if affordable else None, affordable

    def _design(self, predictors: list[Predictor], rows: np.ndarray | slice) -> _Design:
        lines = [predictor.linear for predictor in predictors]
        single = [line for line in lines if len(line) == 1]
        pairs = itertools.combinations(single, 2) if len(single) <= _MOST_INTERACTING else ()
        products = [a[:, rows] * b[:, rows] - np.vdot(a, b) / self.rows for a, b in pairs]
        groups = ([line[:, rows] for line in lines], products, [each.curved[:, rows] for each in predictors])
        sizes = sorted(set(itertools.accumulate(sum(map(len, group)) for group in groups)) - {0})
        return np.concatenate([np.empty((0, self.rows))[:, rows], *itertools.chain(*groups)]), sizes


def _edge_penalty(rows: int, past: Past | None) -> float:
    if not past:
        return _EFFECT_FLOOR + 4 * parameter_cost(rows)
    free = max(round(rows - past.background.leverage.sum()), 2)
    return max(_SERIES_FLOOR, past.background.bias**2 / 2) + _SERIES_PARAMETERS * parameter_cost(free)
