"""How one variable follows from its direct causes and a noise of its own, and how to get that noise back from a row."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..stats.regression.fitting import Fitter, Regression
from ..stats.regression.shrinkage import softened, spread_of
from ..stats.regression.terms import Columns, Factor

_FLOOR_WITH_ZEROS = 0.2
"""Without it, a value where the fit expects next to nothing would be a noise that swamps any row that it is lent to."""


@dataclass(frozen=True, eq=False)
class RootMechanism:
    """A variable with no causes is its own noise."""

    def value(self, causes: Columns, noise: np.ndarray, draw: int) -> np.ndarray:
        return noise

    def noise(self, causes: Columns, value: np.ndarray, luck: np.ndarray, draw: int) -> np.ndarray:
        return value


@dataclass(frozen=True, eq=False)
class ContinuousMechanism:
    """A number: its mean, plus noise whose size is that mean to some ``power``, times a fitted ``spread``."""

    regression: Regression
    power: float
    form: str
    cost: float
    """BIC, to compare two fits of the same rows."""
    spread: Regression | None = None
    """Its inputs are the mean and then the causes."""
    beyond: Callable[[Regression, Columns, int], np.ndarray] | None = None
    """Gives the mean instead, if one row that lies outside the table has shown that the fit does not hold there."""
    floor: float = 1e-6
    """The noise stops shrinking where the mean is this share of its average."""

    @property
    def explained(self) -> float:
        return self.regression.explained

    def mean_and_size(self, causes: Columns, draw: int) -> tuple[np.ndarray, np.ndarray | float]:
        fit, known = self.regression, dict[Factor, np.ndarray]()
        mean = self.beyond(fit, causes, draw) if self.beyond else fit.predict(causes, draw, known)
        size = np.maximum(mean, self.floor * fit.scale) ** self.power if self.power else 1.0
        if not self.spread:
            return mean, size
        # The best fit's mean, as it was fitted on: its terms and the causes' may cancel, and another's would not.
        best = fit.predict(causes, 0, known) if draw or self.beyond else mean
        return mean, size * self.spread.predict([best, *causes], draw)

    def value(self, causes: Columns, noise: np.ndarray, draw: int) -> np.ndarray:
        mean, size = self.mean_and_size(causes, draw)
        return mean + noise * size

    def noise(self, causes: Columns, value: np.ndarray, luck: np.ndarray, draw: int) -> np.ndarray:
        mean, size = self.mean_and_size(causes, draw)
        return (value - mean) / size

    def tells_apart(self, place: int) -> bool:
        return self.regression.tells_apart(place)

    def proportional(self) -> "ContinuousMechanism":
        """For a single row, in which a count must not be pushed below zero."""
        return replace(self, power=float(self.power > 0), floor=1e-6)

    def softened(
        self, causes: Columns, levelled: list[bool], y: np.ndarray, random: np.random.Generator, faint: bool
    ) -> "ContinuousMechanism":
        """With draws that allow for what the fit left out."""
        return replace(self, regression=softened(self.regression, causes, levelled, y, random, faint))

    def with_spread(
        self, causes: Columns, levelled: list[bool], y: np.ndarray, random: np.random.Generator, faint: bool
    ) -> "ContinuousMechanism":
        if self.regression.exact:
            return self
        mean, size = self.mean_and_size(causes, 0)
        return replace(self, spread=spread_of((y - mean) / size, [mean, *causes], [False, *levelled], random, faint))


@dataclass(frozen=True, eq=False)
class CategoricalMechanism:
    """A level. Each regression gives the chance of stopping at one level, once those before it are passed.

    The noise is a number from 0 to 1, which picks the level in whose stretch of the cumulative chances it falls.
    """

    codes: np.ndarray
    steps: list[Regression]
    explained: float = 0.0
    cost: float = 0.0
    form: str = "chance of each level"

    def bounds(self, causes: Columns, draw: int) -> np.ndarray:
        """The cumulative chances, from 0 to 1, along a new first axis."""
        passed = [np.ones(causes[0].shape)]
        for step in self.steps:
            passed.append(passed[-1] * (1 - step.predict(causes, draw).clip(1e-9, 1 - 1e-9)))
        return 1 - np.array([*passed, 0 * passed[0]])

    def value(self, causes: Columns, noise: np.ndarray, draw: int) -> np.ndarray:
        return self.codes[(noise > self.bounds(causes, draw)[1:-1]).sum(axis=0)]

    def noise(self, causes: Columns, value: np.ndarray, luck: np.ndarray, draw: int) -> np.ndarray:
        """A level tells only the stretch; ``luck`` says where in it."""
        bounds, rows = self.bounds(causes, draw), np.arange(len(value))
        place = np.searchsorted(self.codes, value).clip(max=len(self.codes) - 1)
        return bounds[place, rows] + luck * (bounds[place + 1, rows] - bounds[place, rows])

    def tells_apart(self, place: int) -> bool:
        return any(step.tells_apart(place) for step in self.steps)

    def softened(
        self, causes: Columns, levelled: list[bool], y: np.ndarray, random: np.random.Generator, faint: bool
    ) -> "CategoricalMechanism":
        steps = zip(self.steps, _stops(causes, y), strict=True)
        soft = [softened(step, inputs, levelled, stopped, random, faint) for step, (inputs, stopped) in steps]
        return replace(self, steps=soft)


Mechanism = RootMechanism | ContinuousMechanism | CategoricalMechanism


def fit_continuous(
    fitter: Fitter, causes: Columns, levelled: list[bool], y: np.ndarray, eager: bool = False
) -> ContinuousMechanism:
    regression = fitter.fit(causes, levelled, y, eager=eager)
    if regression.family == "linear":
        return ContinuousMechanism(regression, 0.0, regression.form, _cost(regression, 1.0))
    floor = _FLOOR_WITH_ZEROS if regression.family == "poisson" else 1e-6
    means = np.maximum(regression.predict(causes), floor * regression.scale)
    power = min((0.5, 1.0), key=lambda power: _cost(regression, means**power))
    return ContinuousMechanism(regression, power, regression.form, _cost(regression, means**power), floor=floor)


def _cost(regression: Regression, sizes: np.ndarray | float) -> float:
    errors, rows = regression.errors / sizes, len(regression.errors)
    floor = (1e-7 * regression.scale / np.mean(sizes)) ** 2  # two exact fits tie
    misfit = rows * (np.log(np.mean(errors**2) + floor) + 2 * np.mean(np.log(sizes)))
    return float(misfit + len(regression.terms) * (np.log(rows) - 2))


def _stops(causes: Columns, y: np.ndarray) -> Iterator[tuple[Columns, np.ndarray]]:
    """For each level but the last: the causes in the rows that reach it, and whether each stops there."""
    for code in np.unique(y)[:-1]:
        yield [cause[y >= code] for cause in causes], (y[y >= code] == code) * 1.0


def fit_categorical(
    fitter: Fitter, causes: Columns, levelled: list[bool], y: np.ndarray, eager: bool = False
) -> CategoricalMechanism:
    codes = np.unique(y)
    steps = [fitter.fit(inputs, levelled, stopped, True, eager) for inputs, stopped in _stops(causes, y)]
    choice = CategoricalMechanism(codes, steps)
    chances, seen = np.diff(choice.bounds(causes, 0), axis=0), codes[:, None] == y
    terms = sum(len(step.terms) for step in steps)
    # The share of the Brier score that the causes remove, less what that many terms would remove by chance.
    left = np.mean((seen - chances) ** 2) / (seen.var(axis=1).mean() or 1) * (1 + 2 * terms / len(codes) / len(y))
    cost = -2 * np.log(chances[seen].clip(1e-12)).sum() + terms * np.log(len(y))
    return CategoricalMechanism(codes, steps, float(np.clip(1 - left, 0, 1)), float(cost))
