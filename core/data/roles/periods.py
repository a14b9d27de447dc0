"""From the rows' times to a step, and to the number of each row's period."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...errors import InputError
from ...stats.clock import MONTHS, SECONDS, WEEKDAYS, Clock, join_step, split_step

_DAY = 86_400
_TOLERANCE = 0.05
"""How far from a whole number of steps a gap may be. A day with a change of the clocks is 4% off."""


@dataclass(frozen=True)
class Periods:
    numbers: np.ndarray
    step: str
    clock: Clock


def count_periods(name: str, times: np.ndarray, counts: str | None, units: np.ndarray, step: str | None) -> Periods:
    """``times`` have no blank. ``counts`` is what they count if they are numbers, and ``step`` the user's choice."""
    dated = times.dtype.kind == "M"
    places, seen = pd.factorize(times.astype("datetime64[s]").astype(np.int64) if dated else times, sort=True)
    visits = np.sort(pd.unique(units * len(seen) + places))
    same_unit = np.diff(visits // len(seen)) == 0
    before, after = visits[:-1][same_unit] % len(seen), visits[1:][same_unit] % len(seen)
    gaps = seen[after] - seen[before] if len(after) else np.diff(seen)
    if not dated:
        ticks, step, clock = _count_numbers(name, seen, gaps, counts, step)
        return Periods(ticks[places], step, clock)
    count, unit = split_step(step or _step_of(seen, gaps))
    if unit == "period":
        return Periods(places // count, join_step(count, unit), Clock(1.0, count))

    def misfit(ticks: np.ndarray) -> int:
        return int(np.count_nonzero(ticks[after] - ticks[before] != 1))

    ways = _ways_to_count(seen, count, unit, _usual(gaps) < 0.6 * count * SECONDS[unit])
    ticks, clock = min(ways, key=lambda way: misfit(way[0]))
    return Periods(ticks[places], join_step(count, unit), clock)


def _usual(gaps: np.ndarray) -> float:
    """The gap of which the others are multiples; 0 if the times are irregular."""
    if not len(gaps):
        return 1.0
    for share in (0.02, 0.25, 0.5):
        short = np.quantile(gaps, share, method="lower")
        gap = float(np.quantile(gaps[(gaps >= short) & (gaps < 1.5 * short)], 0.5, method="lower"))
        steps = gaps / gap
        if np.mean(np.abs(steps - np.maximum(steps.round(), 1)) < 0.12) > 0.9:
            return gap
    return 0.0


def _step_of(seen: np.ndarray, gaps: np.ndarray) -> str:
    gap, median = _usual(gaps), float(np.median(gaps)) if len(gaps) else _DAY
    if gap >= 27.5 * _DAY and (gaps % gap).any() | (gap > 360 * _DAY or gap % (7 * _DAY) > 0):
        months = max(round(gap / SECONDS["month"]), 1)
        if abs(gap / SECONDS["month"] - months) < 0.12:
            unit = next(unit for unit in ("year", "quarter", "month") if months % MONTHS[unit] == 0)
            return join_step(months // MONTHS[unit], unit)
    for unit in ("week", "day", "hour", "minute", "second"):
        count = round(gap / SECONDS[unit])
        if count and abs(gap / SECONDS[unit] - count) < _TOLERANCE:
            closed = (count, unit) == (1, "day") and _open_days(seen) != "1111111"
            return "working day" if closed else join_step(count, unit)
    plain = ("second", "minute", "hour", "day", "week", "month", "quarter")
    return next((unit for unit in plain if SECONDS[unit] > 0.8 * median), "year")


def _open_days(seen: np.ndarray) -> str:
    """Which days of the week ever occur, Monday first. Under three weeks can show only a plain weekend."""
    days = np.bincount((seen // _DAY + 3) % 7, minlength=7)
    mask = "".join(map(str, np.sign(days)))
    return mask if np.ptp(seen) >= (10 if mask == WEEKDAYS else 20) * _DAY else "1111111"


def _ways_to_count(seen: np.ndarray, count: int, unit: str, coarser: bool) -> list[tuple[np.ndarray, Clock]]:
    """The period of each distinct time: by the calendar, or allowing for readings that are a little early or late."""
    if unit in MONTHS:
        ways = []
        for shift in (0,) if coarser else (0, 7 * _DAY):
            ticks = (seen + shift).astype("datetime64[s]").astype("datetime64[M]").astype(np.int64) // MONTHS[unit]
            ways.append(((ticks - ticks[0]) // count, Clock(np.datetime64(int(ticks[0]) * MONTHS[unit], "M"))))
        return ways
    if unit == "working day":
        mask = _open_days(seen).replace("1111111", WEEKDAYS)
        days = np.busday_offset((seen // _DAY).astype("datetime64[D]"), 0, "backward", mask)
        return [(np.busday_count(days[0], days, mask) // count, Clock(days[0], open_days=mask))]
    length = int(count * SECONDS[unit])
    phases, often = np.unique(seen % length, return_counts=True)
    usual, calendar = int(phases[often.argmax()]), 4 * _DAY if unit == "week" else 0  # 1970 began on a Thursday
    ways = []
    for phase, slack in ((calendar, 0),) if coarser else ((usual, length // 2), (calendar, 0)):
        ticks = (seen - phase + slack) // length
        ways.append((ticks - ticks[0], Clock(np.datetime64(int(ticks[0]) * length + phase, "s"))))
    return ways


def _count_numbers(
    name: str, seen: np.ndarray, gaps: np.ndarray, counts: str | None, step: str | None
) -> tuple[np.ndarray, str, Clock]:
    stride = _usual(gaps) or float(np.median(gaps))
    if not np.ptp(seen) / stride < 1e12:
        raise InputError(f"The numbers in '{name}' lie too far apart to count periods. Choose another time column.")
    if stride % 1:  # the rounding of one gap would add up
        stride = float(np.ptp(seen) / max(np.round(np.diff(seen) / stride).sum(), round(np.ptp(seen) / stride * 0.9)))
    ticks = np.round((seen - seen[0]) / stride).astype(np.int64)
    own = join_step(int(stride), counts) if counts and stride % 1 == 0 and stride < 1e6 else "period"
    (had, was), (count, unit) = split_step(own), split_step(step or own)
    # A step only names periods that had no name, unless it is a multiple such as "7 periods".
    merged = count if unit == "period" else count * SECONDS[unit] / (had * SECONDS.get(was, np.inf))
    merged = max(round(merged, 6), 1)
    return (ticks // merged).astype(np.int64), join_step(count, unit), Clock(float(seen[0]), stride * merged)
