"""What is held fixed whenever rows have a time or a unit: levels, trend, season, drift and common shocks.

`Timeline.adjusted` takes the plainest of these out of a column. A curve in an adjusted column is no longer the curve
that the raw one follows, so tests and fits keep their columns raw, and take the background out of every function of
them instead (Frisch, Waugh and Lovell).
"""

import numpy as np
import scipy

from .timeline import Timeline

_UNITS_FOR_SHOCKS = 8
"""With this many rows in the typical period, each period gets a level of its own."""
_MOST_SHOCKS = 600
_PERIODS_A_DRIFT, _MOST_DRIFTS = 50, 8
_NOTHING_LEFT = 1e-3


class Background:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        periods, places = np.unique(timeline.periods, return_inverse=True)
        self.shocks = (
            timeline.ordered and len(places) >= _UNITS_FOR_SHOCKS * len(periods) and len(periods) <= _MOST_SHOCKS
        )
        """Whatever all units share in a period is held fixed, which covers trend and season."""
        self.drifts = _drifts(timeline)
        """The slow curves that each unit has beside its level."""
        self._own = _unit_curves(timeline, self.drifts)
        shared = np.eye(len(periods))[places] if self.shocks else timeline.baseline()
        shared = shared - self._own @ (self._own.T @ shared)
        strengths, axes = np.linalg.eigh(shared.T @ shared)
        kept = strengths > 1e-6
        self._shared = shared @ (axes[:, kept] / np.sqrt(strengths[kept]))
        if timeline.unit_count == 1:  # dense products are faster
            self._own, self._shared = self._own[:, :0], np.hstack([self._own.toarray(), self._shared])
        self.leverage = self._own.power(2).sum(axis=1) + (self._shared**2).sum(axis=1)

    @property
    def parts(self) -> list[str]:
        """In an analyst's words."""
        line = self.timeline
        shared = ["what all units share in a period"] if self.shocks else ["trend", *["season"] * bool(line.seasons)]
        own = ["each unit’s level"] * (line.unit_count > 1)
        return [*own, *shared, *["slow drift"] * bool(self.drifts)] if line.ordered else own

    @property
    def bias(self) -> float:
        """About the largest partial correlation that fitting each unit's own level makes between lags (Nickell)."""
        if not self.timeline.ordered or self.timeline.unit_count == 1:
            return 0.0
        return min(0.5, 1.5 * (1 + self.drifts) * self.timeline.unit_count / len(self.leverage))

    def take_out(self, values: np.ndarray) -> np.ndarray:
        """What is left, along the last axis."""
        flat = values.reshape(-1, values.shape[-1])
        left = flat - flat @ self._shared @ self._shared.T
        if self._own.shape[1]:
            left -= (self._own @ (self._own.T @ flat.T)).T
        return left.reshape(values.shape)

    def explains(self, standard: np.ndarray) -> bool:
        """Whether nothing is left of a standardised column."""
        return bool((self.take_out(standard).std(axis=-1) < _NOTHING_LEFT).all())


def _drifts(timeline: Timeline) -> int:
    """Each curve biases a test a little. In one series that is lost in the noise; over many units it adds up."""
    if not timeline.ordered:
        return 0
    length = len(timeline.periods) / max(timeline.unit_count, 1)
    if timeline.unit_count < _UNITS_FOR_SHOCKS:
        return min(int(length**0.5 / 4), _MOST_DRIFTS)
    return min(int(length / _PERIODS_A_DRIFT), 2)


def _unit_curves(timeline: Timeline, drifts: int) -> "scipy.sparse.csr_array":
    """Orthonormal columns: for each unit a level, a line, and ever faster waves."""
    units = np.unique(timeline.units, return_inverse=True)[1]
    place = (timeline.periods - timeline.periods.min()) / max(np.ptp(timeline.periods), 1)
    curves: list[np.ndarray] = []
    for number in range(drifts + 1):
        curve = place.copy() if number == 1 else np.cos(np.pi * number * place)
        for earlier in curves * 2:  # a second pass mends the rounding of the first
            curve -= earlier * np.bincount(units, curve * earlier)[units]
        lengths = np.sqrt(np.bincount(units, curve**2))[units]
        curves.append(np.where(lengths > 1e-6, curve / np.maximum(lengths, 1e-6), 0))
    columns = units[:, None] * len(curves) + np.arange(len(curves))
    rows = np.arange(len(units)).repeat(len(curves))
    return scipy.sparse.csr_array((np.column_stack(curves).ravel(), (rows, columns.ravel())))
