"""Sharing out the difference between two runs of the system among its variables.

Each sample walks from one set of noises to the other, switching the variables one at a time in an order of its own.
A variable's step, averaged over the samples, is its Shapley value, and the steps of a walk add up exactly.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import scipy

from ..progress import Watcher
from ..stats.regression.fitting import DRAWS
from .results import Value
from .scales import Cells, Outcome
from .structural_model import StructuralModel

Z95 = 1.96
_EVALUATIONS = 8_000_000
_AT_ONCE = 20_000
_WALKS_A_ROW = 30
_STRAY = 4  # in standard deviations of the draws

Reading = Callable[[Cells, int], np.ndarray]


def reading_of(outcome: Outcome) -> Reading:
    return lambda values, _: outcome.of(values[outcome.name])


def samples_for(system: StructuralModel, rows: int) -> tuple[int, int]:
    """How many walks make the answer, and how many of them are repeated with each draw for its interval."""
    size = len(system.inputs)
    most = int(np.clip(_EVALUATIONS / (size * (size + 1)), 2_000, 60_000))
    return min(most, max(_WALKS_A_ROW * rows, most // 4)), max(most // 150, 40)


class Walks:
    """``read`` gives the figure to share out, from the values of a run and its draw."""

    def __init__(
        self, system: StructuralModel, read: Reading, samples: int, random: np.random.Generator, watcher: Watcher
    ) -> None:
        self._system, self._read, self._watcher = system, read, watcher
        self._turns = random.random((len(system.inputs), samples)).argsort(axis=0)

    def steps(self, start: Cells, end: Cells, draw: int = 0, read: Reading | None = None) -> np.ndarray:
        """Variables by samples. A mechanism that changed between the periods switches along with its noise."""
        names, samples = list(start), len(next(iter(start.values())))
        stages, width = np.arange(len(names) + 1)[:, None], max(_AT_ONCE // (len(names) + 1), 1)
        steps = np.empty((len(names), samples))
        for first in range(0, samples, width):
            self._watcher.checkpoint()
            part = slice(first, min(first + width, samples))
            turns = self._turns[:, part]
            switched = {name: turn < stages for name, turn in zip(names, turns, strict=True)}
            noises = {name: np.where(switched[name], end[name][part], start[name][part]) for name in names}
            path = (read or self._read)(self._system.run(noises, draw, switched), draw)
            steps[:, part] = np.take_along_axis(np.diff(path, axis=0), turns, axis=0)
        return steps


def over_draws(figure: Callable[[int], np.ndarray], watcher: Watcher) -> np.ndarray:
    """A row for each draw. A stray one, in which a curve ran away far from the data, is pulled in."""
    figures = []
    for draw in range(1, DRAWS + 1):
        watcher.status("Working out the intervals", 0.6 + 0.4 * draw / DRAWS)
        watcher.checkpoint()
        figures.append(figure(draw))
    low, middle, high = np.quantile(figures, (0.1, 0.5, 0.9), axis=0)
    reach = _STRAY * (high - low) / 2.56
    return np.clip(figures, middle - reach, middle + reach)


def variance_over_draws(figure: Callable[[int], np.ndarray], watcher: Watcher) -> np.ndarray:
    return over_draws(figure, watcher).var(axis=0)


def adding_up(parts: np.ndarray, total: float, variances: np.ndarray) -> np.ndarray:
    """Sampled rows and missing cells leave a small gap. It goes to the least certain parts, as least squares has it."""
    weights = variances if variances.sum() > 0 else np.ones(len(parts))
    return parts + (total - parts.sum()) * weights / weights.sum()


def around(label: str, value: float, variance: float, note: str = "", quantile: float = Z95) -> Value:
    margin = quantile * float(np.sqrt(variance))
    return Value(label, float(value), float(value - margin), float(value + margin), note)


def average(label: str, values: np.ndarray, outcome: Outcome) -> Value:
    if outcome.level:  # Wilson's interval, which has a width even with no event
        low, high = scipy.stats.binomtest(int(values.sum()), len(values)).proportion_ci(method="wilson")
        return Value(label, float(values.mean()), float(low), float(high))
    return around(label, values.mean(), values.var() / max(len(values) - 1, 1))


def widened(value: Value, design_effect: float) -> Value:
    low, high = (value.value + (end - value.value) * design_effect**0.5 for end in (value.low, value.high))
    return replace(value, low=low, high=high)


def clearly_ahead(first: Value, second: Value) -> bool:
    """Whether the larger of two parts of one sign lies farther from zero than chance would put it."""
    if first.value < 0:
        return second.value - first.value > np.hypot(first.high - first.value, second.value - second.low)
    return first.value - second.value > np.hypot(first.value - first.low, second.high - second.value)


def ranked(names: list[str], parts: np.ndarray, variances: np.ndarray, notes: dict[str, str]) -> tuple[Value, ...]:
    """Largest in size first. What is only rounding error, as in an exact formula, is zero."""
    real = np.abs(parts) + np.sqrt(variances) > 1e-9 * np.abs(parts).max()
    values = map(around, names, parts * real + 0.0, variances * real, (notes.get(name, "") for name in names))
    return tuple(sorted(values, key=lambda value: -abs(value.value)))
