"""What a variable does over time by itself: each unit's level, a trend, rhythms, and drift.

Trend and rhythms are tested on the mean over the units, given its own last values. So neither a shock that all units
share nor a slow wander passes for one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import scipy

from .timeline import Timeline
from .variable import standardised

_LEVEL = 0.001
_SMALLEST_SHARE = 0.02
_FEWEST_PERIODS = 25
"""For judging drift in one series, or looking for a cycle."""
_DICKEY_FULLER = -3.41
"""The 5% point of the test for a unit root, given a constant and a straight trend."""
_LONGEST_SEARCHED, _ROUNDS_BESIDE_A_CALENDAR = 200_000, 10


@dataclass(frozen=True)
class Pattern:
    """The shares are of the variable's whole variation, and 0 for what was not found."""

    level: float = 0.0
    """Between the units."""
    trend: float = 0.0
    direction: int = 0
    """Of the trend: 1 up, -1 down, 0 if it turns."""
    seasons: tuple[tuple[float, float], ...] = ()
    """Each cycle that shows, with its share."""
    carry_over: float = 0.0
    """The correlation between one period and the next, without level, trend and seasons."""
    drifts: bool = False
    """It shows no pull back to a level or a line, like a random walk."""
    fixed: bool = False
    """It never changes within a unit."""
    common: bool = False
    """It is the same for all units at any one time."""


def pattern_of(line: Timeline, values: np.ndarray) -> Pattern:
    known = np.flatnonzero(np.isfinite(values))
    line, values = line.taken(known), standardised(values[known])
    if len(values) < 6 or not values.any():
        return Pattern()
    within = _within(line.units, values)
    if within.var() < 1e-12:
        return Pattern(level=1.0, fixed=True)
    left = line.adjusted(values)
    carry_over = _slope(left, line.lagged(left, 1))[0]
    pattern = Pattern(level=_level(line, within, carry_over))
    if not line.ordered:
        return pattern
    series, means = _mean_series(line, within)
    drifts = _drifts(line, values, series, means)
    common = line.unit_count > 1 and line.period_count < len(values) and _within(line.periods, values).var() < 1e-12
    carry_over = carry_over if carry_over > max(0.2, 3.3 / len(values) ** 0.5) else 0.0
    pattern = replace(pattern, carry_over=min(carry_over, 1.0), drifts=drifts, common=bool(common))
    parts = [series.trend(series.periods), *(series.season(series.periods, length) for length in line.seasons)]
    found = [_part(series, means, parts, place) for place in range(len(parts))]
    seasons = tuple((length, float(part.var())) for length, part in zip(line.seasons, found[1:], strict=True))
    pattern = replace(pattern, seasons=tuple(season for season in seasons if season[1] >= _SMALLEST_SHARE))
    if (trend := found[0]).var() < _SMALLEST_SHARE or (drifts and not _keeps_moving(series, means, parts[1:])):
        return pattern
    steady = (trend[-1] - trend[0]) / np.ptp(trend)
    return replace(pattern, trend=min(float(trend.var()), 1.0), direction=int(np.sign(steady) * (abs(steady) > 0.7)))


def hidden_cycles(line: Timeline, columns: Sequence[np.ndarray]) -> tuple[float, ...]:
    """The lengths of the cycles, beyond the timeline's own, that stand far out of some column's spectrum.

    A cycle that a column follows exactly, such as a promotion in every fourth week, is left to that column.
    """
    span = int(np.ptp(line.periods)) + 1
    if line.period_count < max(_FEWEST_PERIODS, span / 2) or span > _LONGEST_SEARCHED:
        return ()
    found: list[float] = []
    known = [(np.flatnonzero(np.isfinite(values)), values) for values in columns]
    averaged = [
        _mean_series(line.taken(rows), _within(line.units[rows], standardised(values[rows])))
        for rows, values in known
        if len(rows) > len(values) / 2
    ]
    for _ in range(3):
        tried = (
            _strongest_cycle(replace(series, seasons=(*line.seasons, *found)), means) for series, means in averaged
        )
        (chance, length), taken = min(tried, default=(1.0, 0.0)), (*line.seasons, *found)
        if chance * span * len(averaged) > _LEVEL or any(abs(old / length - 1) < length / span for old in taken):
            break
        found = [old for old in found if abs(length / old - round(length / old)) > 0.02 or length > 4.1 * old]
        found.append(length)
    return tuple(sorted(length for length in found if not _recorded(line, length, columns)))


def _recorded(line: Timeline, length: float, columns: Sequence[np.ndarray]) -> bool:
    """Whether some column repeats itself at this length, or a small multiple of it, with almost no exception."""
    for lag in {round(times * length) for times in (1, 2, 3, 4)}:
        for values in columns:
            both = np.array([values - line.lagged(values, back) for back in (lag, 1)])
            again, step = both[:, np.isfinite(both).all(axis=0)]
            if len(again) > len(values) / 4 and again @ again < _SMALLEST_SHARE * (step @ step):
                return True
    return False


def _within(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    codes = np.unique(groups, return_inverse=True)[1]
    return values - (np.bincount(codes, values) / np.bincount(codes))[codes]


def _mean_series(line: Timeline, values: np.ndarray) -> tuple[Timeline, np.ndarray]:
    periods, places = np.unique(line.periods, return_inverse=True)
    return replace(line, periods=periods, units=np.zeros_like(periods)), np.bincount(places, values) / np.bincount(
        places
    )


def _slope(values: np.ndarray, earlier: np.ndarray) -> tuple[float, int]:
    """Through the origin, with the number of pairs."""
    both = np.isfinite(earlier)
    return float(values[both] @ earlier[both] / max(earlier[both] @ earlier[both], 1e-12)), int(both.sum())


def _level(line: Timeline, within: np.ndarray, carry_over: float) -> float:
    """Rows that resemble their neighbours give the units different means by chance, so they count as fewer."""
    units, share = line.unit_count, 1 - float(within.var())
    if not 1 < units < len(within):
        return 0.0
    carry_over = float(np.clip(carry_over, 0, 0.95))
    ratio = share / (units - 1) / ((1 - share) / (len(within) - units)) * (1 - carry_over) / (1 + carry_over)
    found = scipy.special.fdtrc(units - 1, len(within) - units, ratio) < _LEVEL and share >= _SMALLEST_SHARE
    return share if found else 0.0


def _fit(target: np.ndarray, *designs: np.ndarray) -> tuple[np.ndarray, float]:
    """The coefficients, of which the constant is the last, and the residual sum of squares."""
    design = np.column_stack([*designs, np.ones(len(target))])
    coefficients = np.linalg.lstsq(design, target, rcond=1e-9)[0]
    return coefficients, max(float(np.square(target - design @ coefficients).sum()), 1e-20)


def _chance(target: np.ndarray, tested: np.ndarray, *given: np.ndarray) -> float:
    """The F test's p-value, on the rows that have all their lags."""
    others = np.column_stack([np.empty((len(target), 0)), *given])
    rows = np.isfinite(others).all(axis=1) & np.isfinite(target) & np.isfinite(tested).all(axis=1)
    size, spare = tested.shape[1], int(rows.sum()) - others.shape[1] - tested.shape[1] - 1
    if not size or spare < 2:
        return 1.0
    without, full = _fit(target[rows], others[rows])[1], _fit(target[rows], others[rows], tested[rows])[1]
    return float(scipy.special.fdtrc(size, spare, max(without - full, 0) / size / (full / spare)))


def _past(series: Timeline, values: np.ndarray, lags: int) -> np.ndarray:
    """Without the lags that gaps would leave to under half the rows."""
    past = np.column_stack([series.lagged(values, lag) for lag in range(1, lags + 1)])
    return past[:, np.isfinite(past).cumprod(axis=1).mean(axis=0) > 0.5]


def _part(series: Timeline, means: np.ndarray, parts: list[np.ndarray], place: int) -> np.ndarray:
    """The fitted trend or season; zeros unless it is significant."""
    tested, others = parts[place], parts[:place] + parts[place + 1 :]
    past = [_past(series, means, 2)] if len(means) >= _FEWEST_PERIODS else []
    coefficients, misfit = _fit(means, tested, *others)
    exact = misfit < 1e-9 * len(means) > 0 and len(means) > len(coefficients) + 1
    if not exact and _chance(means, tested, *others, *past) > _LEVEL:
        return np.zeros(len(means))
    return tested @ coefficients[: tested.shape[1]]


def _drifts(line: Timeline, values: np.ndarray, series: Timeline, means: np.ndarray) -> bool:
    """One series has the augmented Dickey-Fuller test. A panel's pooled slope is set against Harris and Tzavalis's."""
    if line.unit_count > 1:
        left = line.adjusted(values)
        earlier = line.lagged(left, 1)
        if not (both := np.isfinite(earlier)).any():
            return False
        slope, pairs = _slope(*(_within(line.units[both], column[both]) for column in (left, earlier)))
        length = pairs / line.unit_count
        return length >= 5 and slope > max(1 - (3 + 8 / line.unit_count**0.5) / (length + 1), 0.5)
    earlier, seasons = series.lagged(means, 1), [series.season(series.periods, length) for length in series.seasons]
    change = means - earlier
    given = np.column_stack([series.periods / len(means), *seasons, _past(series, change, 1 + len(means) // 200 % 4)])
    rows = np.isfinite(change) & np.isfinite(given).all(axis=1)
    if (spare := int(rows.sum()) - given.shape[1] - 2) < _FEWEST_PERIODS:
        return False
    (coefficients, full), without = _fit(change[rows], earlier[rows], given[rows]), _fit(change[rows], given[rows])[1]
    statistic = np.sign(coefficients[0]) * np.sqrt(max(without - full, 0) / (full / spare))
    return bool(statistic > _DICKEY_FULLER and coefficients[0] > -0.3 and full > 1e-9)


def _keeps_moving(series: Timeline, means: np.ndarray, seasons: list[np.ndarray]) -> bool:
    """A random walk always seems to have a trend. It has one only if its steps lean one way."""
    change = means - series.lagged(means, 1)
    rows = np.isfinite(change)
    if (spare := int(rows.sum()) - sum(season.shape[1] for season in seasons) - 1) < 2:
        return False
    coefficients, misfit = _fit(change[rows], *(season[rows] for season in seasons))
    return bool(scipy.special.fdtrc(1, spare, coefficients[-1] ** 2 * rows.sum() / (misfit / spare)) < _LEVEL)


def _strongest_cycle(series: Timeline, means: np.ndarray) -> tuple[float, float]:
    """The p-value and the length of the cycle that adds most to what the series' own past predicts."""
    left, places = series.adjusted(means), series.periods - series.periods[0]
    if left.var() < 1e-9:
        return 1.0, 0.0
    earlier, span = series.lagged(left, 1), int(places[-1]) + 1
    fresh = np.zeros(span)
    fresh[places] = np.nan_to_num(left - _slope(left, earlier)[0] * earlier)
    size = 2 ** int(np.log2(span) + 5)
    power = np.abs(np.fft.rfft(fresh, size))
    # A slow wander can pass for a cycle, so one that the calendar does not expect must come round often.
    rounds = 3 if series.step.endswith(("period", "periods")) else _ROUNDS_BESIDE_A_CALENDAR
    power[: int(rounds * size / span) + 1] = 0
    length = size / max(int(power.argmax()), 1)
    for multiple in (1, 2, 3):  # the second wave of a week is 3.5 days long
        whole = round(multiple * length)
        if abs(multiple / whole - 1 / length) < 0.15 / span and (multiple == 1 or whole <= 12):
            wave, length = whole / multiple, float(whole)
            break
    else:
        wave = length
    angles = 2 * np.pi * series.periods / wave
    waves = np.column_stack([np.cos(angles), np.sin(angles).round(9)])
    return _chance(means, waves, series.baseline(), _past(series, means, 3)), round(length, 4)
