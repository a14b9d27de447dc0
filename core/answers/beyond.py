"""One row whose causes lie beyond the table, where no fit can be trusted.

A request waits for the slower of two services, but in the table one of them is always the quicker, so the fit gives it
no weight. When it does stall, the wait looks like a second fault. One fault and a bend that the table could not show
is far likelier than two faults at once, so the fit is bent to meet the row.
"""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from ..stats import complete_rows, thinned
from ..stats.regression.fitting import DRAWS, Regression
from ..stats.regression.terms import Columns
from .mechanisms import ContinuousMechanism
from .noise_sample import even
from .scales import Cells, Scale
from .structural_model import StructuralModel

_MOST_ROWS = 50_000
_FAULT = 0.01
"""The chance of a fault of its own, in a row where a cause has one."""
_FAULT_SIZE, _LARGEST_BEND = 5, 10  # typical sizes, in standard deviations of the variable
_NO_NOISE = 1.5  # times the largest in the table
_NOTABLE = 4  # in standard deviations of the noise


@dataclass(frozen=True, eq=False)
class Range:
    """Of each numeric cause, and of what is left of it given the others: values may be new only in combination."""

    places: list[int]
    axes: np.ndarray
    low: np.ndarray
    high: np.ndarray

    @classmethod
    def of(cls, causes: Columns, places: list[int]) -> "Range":
        values = np.array([causes[place] for place in places])
        axes = np.diag(1 / values.std(axis=1))
        if places[1:]:
            precision = np.linalg.inv(np.corrcoef(values) + 1e-6 * np.eye(len(places)))
            axes = np.vstack([axes, precision / np.sqrt(precision.diagonal())[:, None] @ axes])
        along = axes @ values
        return cls(places, axes, along.min(axis=1), along.max(axis=1))

    def excess(self, causes: Columns) -> np.ndarray:
        """In standard deviations and with a sign, along a new last axis."""
        along = np.stack([causes[place] for place in self.places], axis=-1) @ self.axes.T
        return along - along.clip(self.low, self.high)

    def clipped(self, causes: Columns) -> Columns:
        sizes = self.axes.diagonal()
        ends = dict(
            zip(
                self.places,
                zip(self.low[: len(sizes)] / sizes, self.high[: len(sizes)] / sizes, strict=True),
                strict=True,
            )
        )
        return [cause.clip(*ends[place]) if place in ends else cause for place, cause in enumerate(causes)]


@dataclass(frozen=True, eq=False)
class Bend:
    """From the edge of the table, the mean runs straight to a target at the row."""

    seen: Range
    row: Columns
    targets: np.ndarray
    weights: np.ndarray
    """For each draw, how far it takes the bend in place of the fit."""

    def __call__(self, regression: Regression, causes: Columns, draw: int) -> np.ndarray:
        fitted = regression.predict(causes, draw)
        if not self.weights[draw]:
            return fitted
        way = self.seen.excess(self.row)[0]
        along = (self.seen.excess(causes) @ way / (way @ way)).clip(0)
        there = along > 0
        edge = regression.predict(self.seen.clipped([cause[there] for cause in causes]), draw)
        rise = self.targets[draw] - regression.predict(self.seen.clipped(self.row), draw)
        fitted[there] += self.weights[draw] * (edge + along[there] * rise - fitted[there])
        return fitted


@dataclass(frozen=True)
class Surprise:
    """A variable that is far from its fit, in a row where one of its causes is beyond the table."""

    variable: str
    cause: str
    passed_on: float
    """The chance that it only follows that cause."""


def bent_to(
    row: Cells, system: StructuralModel, cells: Cells, variables: dict[str, Scale], random: np.random.Generator
) -> tuple[StructuralModel, list[Surprise]]:
    mechanisms, surprises = dict(system.mechanisms), []
    for name, mechanism in system.mechanisms.items():
        names = system.inputs[name]
        if not isinstance(mechanism, ContinuousMechanism):
            continue
        rows = thinned(complete_rows(cells[needed] for needed in (name, *names)), _MOST_ROWS)
        causes, here = [cells[cause][rows] for cause in names], [row[cause] for cause in names]
        noises = mechanism.noise(causes, cells[name][rows], rows, 0)
        places = [place for place, cause in enumerate(names) if not variables[cause].levels and np.ptp(causes[place])]
        if places and (excess := np.abs((seen := Range.of(causes, places)).excess(here)[0])).any():
            errors, spread = noises * mechanism.mean_and_size(seen.clipped(here), 0)[1], cells[name][rows].std() or 1
            bend, surprising = _bend(mechanism.regression, seen, here, row[name][0], errors, spread, random)
            mechanism = replace(mechanism, beyond=bend)
            if surprising:
                alone, together = np.split(excess, [len(places)])
                cause = names[places[(alone if alone.any() else together).argmax()]]
                surprises.append(Surprise(name, cause, float(bend.weights[0])))
        if abs(mechanism.noise(here, row[name], rows[:1], 0)[0]) > _NO_NOISE * np.abs(noises).max():
            mechanism = replace(mechanism, spread=None)  # a fault is no ordinary noise, so its causes do not scale it
        mechanisms[name] = mechanism
    return replace(system, mechanisms=mechanisms), surprises


def _bend(
    regression: Regression,
    seen: Range,
    row: Columns,
    value: float,
    noises: np.ndarray,
    spread: float,
    random: np.random.Generator,
) -> tuple[Bend, bool]:
    """Weighs three accounts of the value: the fit holds, it bends, or the variable has a fault of its own."""
    fitted, edge = regression.predictions(row)[0], regression.predict(seen.clipped(row))[0]
    excess, error = np.abs(seen.excess(row)).max(), value - fitted[0]
    noise = noises.std() + 1e-6 * spread
    chance = (1 - np.exp(-excess)) / 2
    holds = (1 - chance) * scipy.stats.t.pdf(error, 4, scale=np.hypot(noise, fitted[1:].std()))
    size = noise + min(excess, _LARGEST_BEND) * spread
    bends = chance * np.mean(scipy.stats.cauchy.pdf(value, (edge, fitted[0]), size))
    # A fit that is less sure there than the noise is wide learns more from the row than the row does from it.
    learnt = holds * fitted[1:].var() / (fitted[1:].var() + noise**2)
    fault = _FAULT * scipy.stats.cauchy.pdf(error, scale=_FAULT_SIZE * spread)
    weight = float((bends + learnt) / (bends + holds + fault or 1))
    targets = value - np.append(noises.mean(), np.quantile(noises, even(DRAWS, random)))
    return Bend(seen, row, targets, np.append(weight, even(DRAWS, random) < weight)), abs(error) > _NOTABLE * noise
