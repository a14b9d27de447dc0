"""The forms that a variable takes in the score: as a predictor, and as what is predicted."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtri

from ..stats import Background, Basis, Variable, natural_spline, ranks, standardised
from .entropy import entropy

_MOST_LEVELS = 12
_FEW_VALUES = 6
_KNOTS = (0.01, 0.1, 0.35, 0.65, 0.9, 0.99)
_SKEWED = 0.5
_SMALLEST_PILE = 0.03
_COARSE = 100
"""With this many distinct values or fewer, a variable is a count or a rating."""


@dataclass(frozen=True, eq=False)
class Predictor:
    """Centred functions, one a row."""

    linear: np.ndarray
    curved: np.ndarray


@dataclass(frozen=True, eq=False)
class Target:
    values: np.ndarray
    """Standardised."""
    grain: np.ndarray
    """A fixed draw that spreads rounded values over the interval that they stand for."""
    jacobian: float
    """Added to an entropy of `values`, it gives that of the standardised variable."""


class Forms:
    def __init__(
        self, variable: Variable, generator: np.random.Generator, background: Background | None = None
    ) -> None:
        """Every form is free of the ``background``."""
        self._background = background
        self.variable, self._luck = variable, generator.uniform(-0.5, 0.5, len(variable.values))
        self.classes: np.ndarray | None = None
        """Each row's level, if the variable is predicted as classes."""
        self.logged: Predictor | None = None
        """For a positive, skewed variable, whose effects may multiply rather than add."""
        if variable.unordered:
            by_count = np.argsort(np.argsort(-variable.counts, kind="stable"))
            self.classes = np.minimum(by_count, _MOST_LEVELS - 1)[variable.codes]
            self.plain = Predictor(indicators := _indicators(self.classes), indicators[:0])
        elif variable.levels <= _FEW_VALUES:
            self.classes = variable.codes
            self.plain = Predictor(variable.standard[None], _indicators(self.classes)[1:])
        else:
            self.plain = _spline(variable.standard)
            if variable.distinct[0] > 0 and variable.skewness > _SKEWED:
                self.logged = _spline(standardised(np.log(variable.values)))
        self.absorbed = background is not None and background.explains(self.plain.linear)
        """The background leaves nothing of it."""
        if background:
            self.plain = _beyond(background, self.plain)
            self.logged = self.logged and _beyond(background, self.logged)

    @cached_property
    def piles(self) -> np.ndarray | None:
        """Each row's pile, from 1, or 0 for none. A pile is a value that stands out by its frequency.

        It can be the commonest value (no sales, a list price), and either end of the range (a floor, a cap).
        """
        variable, counts = self.variable, self.variable.counts
        places = np.unique([0, int(counts.argmax()), variable.levels - 1])
        usual = np.delete(counts, places).max(initial=0)
        heaped = places[counts[places] > max(2 * usual, _SMALLEST_PILE * len(variable.values))]
        if self.classes is not None or counts[heaped].sum() < len(variable.values) / 10:
            return None
        numbers = np.zeros(variable.levels, np.intp)
        numbers[heaped] = np.arange(len(heaped)) + 1
        return numbers[variable.codes]

    @cached_property
    def rest(self) -> np.ndarray | None:
        """Where there are `piles`, whether each row is in none."""
        return None if self.piles is None else self.piles == 0

    @cached_property
    def targets(self) -> dict[str, Target]:
        """The `rest` of the values: as they are, and where that suits them, as logarithms and as normal scores."""
        variable, rows = self.variable, slice(None) if self.rest is None else self.rest
        values, grain = variable.values[rows], self._luck[rows] * np.quantile(np.diff(variable.distinct), 0.25)

        background = self._background
        if background and self.rest is not None:
            background = Background(background.timeline.taken(np.flatnonzero(self.rest)))

        def target(values: np.ndarray, grain: np.ndarray, jacobian: float) -> Target:
            scaled = Variable("", background.take_out(values) if background else values)
            return Target(scaled.standard, grain / scaled.spread, jacobian + np.log(scaled.spread / variable.spread))

        targets = {"plain": target(values, grain, 0.0)}
        if self.logged:
            targets["log"] = target(np.log(values), grain / values, float(np.log(values).mean()))
        if len(np.unique(values)) <= _COARSE:  # it crowds at its lowest values whatever its mean
            scores = ndtri((ranks(values + grain) + 1) / (len(values) + 1))
            targets["ranks"] = target(scores, 0 * grain, entropy(values + grain) - entropy(scores))
        return targets


def _beyond(background: Background, predictor: Predictor) -> Predictor:
    def left(functions: np.ndarray) -> np.ndarray:
        functions = background.take_out(functions)
        spreads = functions.std(axis=1, keepdims=True)
        return functions * (spreads > 1e-3) / np.maximum(spreads, 1e-3)

    return Predictor(left(predictor.linear), left(predictor.curved))


def _indicators(classes: np.ndarray) -> np.ndarray:
    rows = [standardised(1.0 * (classes == level)) for level in range(1, classes.max() + 1)]
    return np.reshape(rows, (len(rows), len(classes)))


def _spline(line: np.ndarray) -> Predictor:
    """A straight line, and the further terms of a natural cubic spline with knots at quantiles."""
    knots = np.unique(np.quantile(line, _KNOTS, method="nearest"))
    basis = Basis(np.array([line, *(standardised(natural_spline(line, at, *knots[[0, -1]])) for at in knots[1:-1])]))
    return Predictor(line[None], basis.whitening[1:] @ basis.functions * np.sqrt(len(line)))
