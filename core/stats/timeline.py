"""When each row was measured, and on which unit: what lags, trends, seasons and clusters are computed from."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import scipy

from .basis import natural_spline
from .clock import Clock, duration, split_step

_ENOUGH_UNITS = 8
_PERIODS_A_BEND, _MOST_BENDS = 60, 3
_PERIODS_A_WAVE = 8


@dataclass(frozen=True, eq=False)
class Timeline:
    """A table that is read with roles has its rows in order of unit, then time. Nothing here depends on that."""

    periods: np.ndarray
    """Each row's step number, from 0. Gaps are kept."""
    units: np.ndarray
    """Each row's unit, from 0. All 0 for one series."""
    step: str = "period"
    """Such as "day", "working day", "week", "month", "quarter", "year", "hour" or "5 minutes"."""
    max_lag: int = 1
    seasons: tuple[float, ...] = ()
    """The lengths, in steps, of the cycles that are allowed for."""
    ordered: bool = True
    """False with a unit and no time: then there are clusters but no lags, and every period is 0."""
    time_column: str | None = None
    unit_column: str | None = None
    unit_labels: tuple[str, ...] = ()
    """By the codes in `units`."""
    clock: Clock = field(default_factory=Clock)

    @cached_property
    def unit_count(self) -> int:
        return int(np.count_nonzero(np.bincount(self.units)))

    @property
    def period_count(self) -> int:
        return len(self._distinct[0])

    @property
    def columns(self) -> tuple[str, ...]:
        """The table's columns that this timeline stands for."""
        return tuple(name for name in (self.time_column, self.unit_column) if name is not None)

    @cached_property
    def digest(self) -> str:
        settings = repr((self.step, self.max_lag, self.seasons, self.ordered, self.columns)).encode()
        return hashlib.sha256(settings + np.array([self.periods, self.units], np.int64).tobytes()).hexdigest()

    def taken(self, rows: np.ndarray) -> "Timeline":
        return replace(self, periods=self.periods[rows], units=self.units[rows])

    def delay(self, lag: int) -> str:
        """``2 weeks later``."""
        return f"{duration(abs(lag), self.step)} {'later' if lag > 0 else 'earlier'}" if lag else "in the same period"

    def when(self, periods: np.ndarray) -> np.ndarray:
        """The dates (or the time column's numbers) of any periods, future ones too."""
        return self.clock.when(np.asarray(periods), self.step)

    def label(self, period: int) -> str:
        """``2024-03-04``, ``2024 Q1`` or ``17``."""
        return self.clock.label(period, self.step)

    def rhythm(self, length: float) -> str:
        """One of the `seasons` in words: ``weekly``, or ``4-week``."""
        names = {steps: name for name, steps in self.clock.cycles(self.step).items()}
        count, unit = split_step(self.step)
        return names.get(length, f"{length * count:.3g}-{unit}")

    def repeated(self) -> np.ndarray:
        """Which rows have the unit and period of an earlier row."""
        keys, order = self._keys
        repeats = np.zeros(len(keys), bool)
        repeats[order[1:]] = keys[1:] == keys[:-1]
        return repeats

    def earlier(self, lag: int) -> np.ndarray:
        """For each row, the row of the same unit ``lag`` steps before it; -1 where there is none."""
        if not lag:
            return np.arange(len(self.periods))
        if not self.ordered or not len(self.periods):
            return np.full(len(self.periods), -1)
        keys, order = self._keys
        places = np.minimum(np.searchsorted(keys, keys - lag), len(keys) - 1)
        found = (keys[places] == keys - lag) & (self.units[order[places]] == self.units[order])
        rows = np.empty(len(keys), np.intp)
        rows[order] = np.where(found, order[places], -1)
        return rows

    def lagged(self, values: np.ndarray, lag: int) -> np.ndarray:
        """The same unit's values ``lag`` steps earlier, or later if it is negative; NaN over gaps. Rows come first."""
        rows = self.earlier(lag)
        shifted = np.asarray(values, float)[rows]
        shifted[rows < 0] = np.nan
        return shifted

    def trend(self, periods: np.ndarray) -> np.ndarray:
        """Columns for a smooth trend: a line, and a few bends in a long series. It goes on straight beyond the data."""
        seen = self._distinct[0]
        if len(seen) < 2:
            return np.empty((len(periods), 0))
        place, known = ((given - seen[0]) / (seen[-1] - seen[0]) for given in (periods, seen))
        bends = min(len(seen) // _PERIODS_A_BEND, _MOST_BENDS)
        if self.seasons:  # or the trend would follow the longest cycle
            bends = min(bends, int((seen[-1] - seen[0]) / max(self.seasons) / 1.5))
        knots = np.quantile(known, np.arange(1, bends + 1) / (bends + 1))
        return np.column_stack([place - 0.5, *(4 * natural_spline(place, knot, 0, 1) for knot in knots)])

    def season(self, periods: np.ndarray, length: float) -> np.ndarray:
        """Waves for one cycle. For a week of days or a year of months they give each day or month its own level."""
        most = 4 if length > 25 else int(length / 2)
        waves = np.arange(1, max(min(most, self.period_count * self.unit_count // _PERIODS_A_WAVE), 1) + 1)
        angles = 2 * np.pi * np.outer(periods % length, waves) / length
        return np.hstack([np.cos(angles), np.sin(angles[:, 2 * waves != length])])

    def baseline(self, periods: np.ndarray | None = None) -> np.ndarray:
        """Design columns for trend and season, with no constant: a row for each row, or for each of ``periods``."""
        if periods is None:
            return self._design[self._distinct[1]]
        return np.hstack([self.trend(periods), *(self.season(periods, length) for length in self.seasons)])

    def adjusted(self, values: np.ndarray) -> np.ndarray:
        """What is left without each unit's level, the trend and the seasons. Rows come first; blanks stay NaN."""
        values = np.asarray(values, float)
        if values.ndim > 1:
            return np.column_stack([self.adjusted(column) for column in values.T] or [values])
        known, left = np.isfinite(values), np.full(len(values), np.nan)
        if known.any():
            rest = self._residuals(values[known], self.units[known], self._distinct[1][known])
            left[known] = rest if np.abs(rest).max() > 1e-11 * np.abs(values[known]).max() else 0.0  # only rounding
        return left

    def blocks(self) -> np.ndarray:
        """A group number from 0 for each row, such that groups are nearly independent: units, or stretches of time."""
        length = max(round(self.period_count**0.5), 3 * self.max_lag, 1)
        stretches = max(self.period_count // length, min(self.period_count, 2))
        if not self.ordered or self.unit_count >= min(_ENOUGH_UNITS, stretches):
            return np.unique(self.units, return_inverse=True)[1]
        return self._distinct[1] * stretches // self.period_count

    @cached_property
    def _distinct(self) -> tuple[np.ndarray, np.ndarray]:
        """The periods that occur, and each row's place among them."""
        return np.unique(self.periods, return_inverse=True)

    @cached_property
    def _design(self) -> np.ndarray:
        return self.baseline(self._distinct[0])

    @cached_property
    def _keys(self) -> tuple[np.ndarray, np.ndarray]:
        keys = self.units.astype(np.int64) * (int(np.ptp(self.periods)) + 1) + self.periods
        order = np.argsort(keys, kind="stable")
        return keys[order], order

    def _residuals(self, values: np.ndarray, units: np.ndarray, places: np.ndarray) -> np.ndarray:
        """The within estimator. Its normal equations need only sums by unit and by period, so no dummy is built."""
        design, sizes = self._design, np.maximum(np.bincount(units), 1)

        def within(column: np.ndarray) -> np.ndarray:
            return column - (np.bincount(units, column) / sizes)[units]

        values = within(values)
        if not design.shape[1]:
            return values
        visits = scipy.sparse.coo_array((np.ones(len(units)), (units, places)), (len(sizes), len(design)))
        sums = visits @ design
        whole = design.T * np.bincount(places, minlength=len(design)) @ design
        strengths, axes = np.linalg.eigh(whole - sums.T / sizes @ sums)
        kept = strengths > 1e-10 * whole.trace()
        moments = design.T @ np.bincount(places, values, len(design))
        return values - within((design @ (axes[:, kept] @ (moments @ axes[:, kept] / strengths[kept])))[places])
