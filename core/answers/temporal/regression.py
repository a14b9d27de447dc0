"""Least squares with unit and period effects, and intervals from leaving out one cluster at a time.

An estimate is an array whose first axis holds the estimate itself, then its replicates. They are scaled so that their
squared distances from it add up to its variance, so any smooth function of estimates is applied to all of them at once.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import stdtr, stdtrit

from ...stats import Timeline
from ...stats.regression.solving import whitener
from ...wording import counted
from ..effects.study import Inestimable
from ..results import Value
from .fixed_effects import sums_by, without_effects

_ENOUGH_UNITS, _FEWEST_UNITS, _SHORT = 8, 4, 20
_STRETCHES, _PERIODS_A_STRETCH = (10, 40), 5
MOST_CLUSTERS = 2_000
_SPARE_ROWS = 5
_FAINT = 1e3  # a column of which less than about 1e-8 is left counts as explained


def interval(replicates: np.ndarray, freedom: float, label: str = "") -> Value:
    value, margin = float(replicates[0]), float(stdtrit(max(freedom, 1), 0.975) * error(replicates))
    return Value(label, value, value - margin, value + margin)


def error(replicates: np.ndarray) -> float:
    return float(np.linalg.norm(replicates[1:] - replicates[0]))


def p_value(replicates: np.ndarray, freedom: float) -> float:
    """Of the test that it is zero."""
    return float(2 * stdtr(max(freedom, 1), -abs(replicates[0]) / (error(replicates) + 1e-12)))


def effective_count(weights: np.ndarray) -> float:
    """How many equal clusters would be as informative (Carter, Schnepel and Steigerwald, 2017)."""
    return float(weights.sum() ** 2 / (weights @ weights or 1))


@dataclass(frozen=True, eq=False)
class Layout:
    """Which levels are held fixed, and which rows may depend on each other."""

    timeline: Timeline
    unit_effects: bool = True
    period_effects: bool = False
    """Without them, the timeline's trend and seasons are held fixed."""

    @cached_property
    def places(self) -> np.ndarray:
        """Each row's period, counted without the gaps."""
        return np.unique(self.timeline.periods, return_inverse=True)[1]

    @cached_property
    def by_unit(self) -> bool:
        """Whether the clusters are units. A cause that all units share is only seen once in each period."""
        units, periods = self.timeline.unit_count, self.timeline.period_count
        enough = units >= (_FEWEST_UNITS if periods < _SHORT else _ENOUGH_UNITS)
        return not (self.unit_effects and self.timeline.ordered) or (self.period_effects and enough)

    @cached_property
    def clusters(self) -> np.ndarray:
        if self.by_unit:
            return np.unique(self.timeline.units, return_inverse=True)[1] % MOST_CLUSTERS
        periods = self.timeline.period_count
        return self.places * min(periods, int(np.clip(periods // _PERIODS_A_STRETCH, *_STRETCHES))) // periods

    @cached_property
    def baseline(self) -> np.ndarray:
        return np.empty((len(self.places), 0)) if self.period_effects else self.timeline.baseline()

    def removed(self, values: np.ndarray, rows: np.ndarray, halves: bool = False) -> np.ndarray:
        """``values`` of these rows without the levels; with ``halves``, each unit has one for each half of its time."""
        units, places = self.timeline.units[rows] * self.unit_effects, self.places[rows]
        if halves:
            units = 2 * units + (places > (np.bincount(units, places) / np.maximum(np.bincount(units), 1))[units])
        return without_effects(units, places * self.period_effects, values)

    def levels(self, rows: np.ndarray) -> tuple[int, int]:
        """How many levels these rows fit: in all, and those that reach across clusters."""
        units = np.count_nonzero(np.bincount(self.timeline.units[rows])) if self.unit_effects else 1
        periods = np.count_nonzero(np.bincount(self.places[rows])) - 1 if self.period_effects else 0
        return int(units + periods), int(periods if self.by_unit else units)


def shared_by_units(timeline: Timeline, values: np.ndarray) -> bool:
    """Whether it moves alike in all units, as the weather does, so that period effects would leave nothing of it."""
    rows = np.flatnonzero(np.isfinite(values))
    within, left = (Layout(timeline, True, both).removed(values[rows, None], rows) for both in (False, True))
    return bool(left.var() < 0.01 * within.var())


def layout_for(timeline: Timeline, *causes: np.ndarray) -> Layout:
    """With period effects, if they leave something of each cause."""
    return Layout(timeline, True, timeline.unit_count > 1 and not any(shared_by_units(timeline, x) for x in causes))


@dataclass(frozen=True, eq=False)
class Fit:
    coefficients: np.ndarray
    """Replicates by terms by outcomes."""
    levers: np.ndarray
    """Rows by terms: the coefficients are these times the outcomes."""
    residuals: np.ndarray
    clusters: np.ndarray

    def freedom(self, weights: np.ndarray) -> float:
        """Of the weighted sum of the coefficients."""
        return effective_count(np.bincount(self.clusters, (self.levers @ weights) ** 2)) - 1


def regress(
    layout: Layout, rows: np.ndarray, terms: np.ndarray, controls: np.ndarray, outcomes: np.ndarray, past: bool = False
) -> Fit:
    """The coefficients of ``terms``, on ``rows``, in which no cell may be missing.

    If the ``past`` of an outcome is among the inputs, unit effects bias the fit by one over the number of periods
    (Nickell, 1981). Halving each unit doubles that bias, which is how it is measured and taken out.
    """
    if len(rows) < _SPARE_ROWS:
        raise Inestimable(f"only {counted(len(rows), 'row has', 'rows have')} all that is needed filled in")
    columns = np.hstack([terms[rows], outcomes, controls[rows], layout.baseline[rows]])
    columns -= columns.mean(axis=0)
    fit = _solved(layout, rows, columns, terms.shape[1], outcomes.shape[1], False)
    if past and layout.timeline.unit_count > 1 and layout.unit_effects:
        halved = _solved(layout, rows, columns, terms.shape[1], outcomes.shape[1], True)
        return replace(fit, coefficients=2 * fit.coefficients - halved.coefficients)
    return fit


def _solved(layout: Layout, rows: np.ndarray, columns: np.ndarray, terms: int, outcomes: int, halves: bool) -> Fit:
    sizes, columns = np.einsum("ij,ij->j", columns, columns), layout.removed(columns, rows, halves)
    own, controls = np.hsplit(columns, [terms + outcomes])
    white = whitener(controls.T @ controls, _FAINT * sizes[terms + outcomes :])
    x, y = np.hsplit(own - controls @ (white @ (white.T @ (controls.T @ own))), [terms])
    axes, (levels, across) = whitener(x.T @ x, _FAINT * sizes[:terms]), layout.levels(rows)
    if len(rows) - levels - white.shape[1] - axes.shape[1] < _SPARE_ROWS:
        raise Inestimable(f"{counted(len(rows), 'row')} are too few for all that must be held fixed")
    basis, clusters, count = x @ axes, layout.clusters[rows], layout.clusters.max() + 1
    residuals = y - basis @ (basis.T @ y)

    def by_cluster(values: np.ndarray) -> np.ndarray:
        sums = [sums_by(clusters, values * column[:, None], count) for column in basis.T]
        return np.stack(sums, axis=1) if sums else np.empty((count, 0, values.shape[1]))

    if layout.by_unit:
        grams, scores, unrefitted = by_cluster(basis), by_cluster(residuals), across + white.shape[1]
    else:  # a trend follows the errors of a stretch of time, so it too is fitted again without that stretch
        parts = [
            (np.hstack([basis[own], controls[own] @ white]), residuals[own])
            for own in (clusters == c for c in range(count))
        ]
        grams, scores = np.array([a.T @ a for a, _ in parts]), np.array([a.T @ b for a, b in parts])
        unrefitted = across - white.shape[1]  # refitting counts the controls twice
    moves = np.linalg.solve(np.eye(grams.shape[1]) * (1 + 1e-6) - grams, scores)[:, : axes.shape[1]]
    used = np.count_nonzero(np.bincount(clusters))
    scale = np.sqrt((used - 1) / used * len(rows) / (len(rows) - unrefitted))
    shifts = np.concatenate([np.zeros_like(moves[:1]), scale * moves])
    return Fit(axes @ (basis.T @ y - shifts), basis @ axes.T, residuals, clusters)
