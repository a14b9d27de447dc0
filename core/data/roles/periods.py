"""From a column of dates, numbers or labels such as 2024-W05 to a step, and the number of each row's period."""

import re
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from ...errors import InputError
from ...stats.clock import MONTHS, SECONDS, Clock, join_step, split_step
from ..columns.names import words_of
from ..notes import quoted

_DAY = 86_400
_WEEK = re.compile(r"(?i)(?P<year>\d{4})[-/ _]?(?:w|wk|week|kw|cw)[- _]?(?P<week>\d\d?)")
_WEEK_FIRST = re.compile(r"(?i)(?:w|wk|week|kw|cw)[- _]?(?P<week>\d\d?)[-/ ,_]+(?P<year>\d{4})")
_NUMBERED = re.compile(r"(\D*?)[ _-]?(\d+(?:\.\d+)?)")
_MONTH_NAMES = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_STEP_WORDS = {
    "week": "week|wk|w|kw|woche|semana|semaine",
    "month": "month|mnth|mo|monat|mes|mois|yearmonth|yyyymm",
    "quarter": "quarter|qtr|q|quartal|trimestre",
    "year": "year|yr|fy|jahr|año|ano|année|annee",
    "day": "day|tag|día|dia|jour",
    "hour": "hour|hr",
    "minute": "minute",
    "second": "second",
}


@dataclass(frozen=True)
class Periods:
    numbers: np.ndarray
    step: str
    clock: Clock


def step_named(name: str) -> str | None:
    """``fiscal_week`` gives "week"."""
    words = words_of(name)
    return next((step for step, forms in _STEP_WORDS.items() if re.search(rf"\b({forms})s?\b", words)), None)


def moments(name: str, cells: pd.Series) -> tuple[np.ndarray, str | None]:
    """The column as dates or floats, with NaT or NaN for a blank, and the step that its spelling or name shows."""
    if cells.dtype.kind == "M":
        return cells.to_numpy("datetime64[us]"), None
    if cells.dtype.kind == "f":
        return _from_numbers(cells.to_numpy(float), step_named(name))
    codes, found = pd.factorize(cells, sort=True)
    labels = [str(label) for label in found]
    weeks = [_week(_WEEK.fullmatch(label) or _WEEK_FIRST.fullmatch(label)) for label in labels]
    if labels and all(weeks):
        return np.array([*weeks, "NaT"], "datetime64[us]")[codes], "week"
    if labels and all(label[:3].lower() in _MONTH_NAMES and label.rstrip(".").isalpha() for label in labels):
        return np.array([*(_MONTH_NAMES.index(label[:3].lower()) + 1 for label in labels), np.nan])[codes], "month"
    parts = [match for label in labels if (match := _NUMBERED.fullmatch(label))]
    if len(parts) == len(labels) and len({match[1].lower() for match in parts}) == 1:
        numbers = np.array([*(float(match[2]) for match in parts), np.nan])[codes]
        return _from_numbers(numbers, step_named(parts[0][1]) or step_named(name))
    if isinstance(cells.dtype, pd.CategoricalDtype) and cells.cat.ordered:
        return np.where(codes < 0, np.nan, cells.cat.codes + 1.0), step_named(name)
    odd = next((label for label in labels if not _NUMBERED.fullmatch(label)), labels[-1] if labels else "")
    raise InputError(
        f"'{name}' cannot be the time column: {quoted(odd)} is not a date or a period. "
        "Choose a column of dates, numbers or labels like 2024-W05, or give the order of its levels."
    )


def _week(match: re.Match[str] | None) -> date | None:
    """Its Monday. Some calendars have a week 0, or a week 53 in any year."""
    if not match or int(match["week"]) > 53 or int(match["year"]) < 1000:
        return None
    return date.fromordinal(date.fromisocalendar(int(match["year"]), 1, 1).toordinal() + 7 * int(match["week"]) - 7)


def _from_numbers(numbers: np.ndarray, step: str | None) -> tuple[np.ndarray, str | None]:
    return numbers, step


def count_periods(name: str, times: np.ndarray, shown: str | None, step: str | None) -> Periods:
    """``times`` have no blank. ``shown`` is the step that `moments` gave, and ``step`` the user's choice."""
    if times.dtype.kind == "f":
        return _count_numbers(name, times, shown, step)
    seconds = times.astype("datetime64[s]").astype(np.int64)
    seen, places = np.unique(seconds, return_inverse=True)
    count, unit = split_step(step or _step_of(seen))
    if unit == "period":
        return Periods(places // count, join_step(count, unit), Clock(1.0, count))
    ticks, origin = _ticks(seen, count, unit)
    return Periods(ticks[places], join_step(count, unit), Clock(origin))


def _usual_gap(seen: np.ndarray) -> float:
    gaps = np.diff(seen)
    return float(np.quantile(gaps, 0.25, method="lower")) if len(gaps) else 1.0


def _step_of(seen: np.ndarray) -> str:
    gap = _usual_gap(seen)
    if gap >= 27.5 * _DAY and (np.diff(seen) != 28 * _DAY).any():
        months = max(round(gap / SECONDS["month"]), 1)
        unit = next(unit for unit in ("year", "quarter", "month") if months % MONTHS[unit] == 0)
        return join_step(months // MONTHS[unit], unit)
    for unit in ("week", "day", "hour", "minute"):
        count = round(gap / SECONDS[unit])
        if count and abs(gap / SECONDS[unit] - count) < 0.05:
            weekdays = np.is_busday((seen // _DAY).astype("datetime64[D]")).all() and np.ptp(seen) > 13 * _DAY
            return "working day" if (count, unit) == (1, "day") and weekdays else join_step(count, unit)
    return join_step(int(gap), "second")


def _ticks(seen: np.ndarray, count: int, unit: str) -> tuple[np.ndarray, np.datetime64]:
    """The period of each distinct time, and the start of period 0."""
    dates = seen.astype("datetime64[s]")
    if unit in MONTHS:
        ticks = dates.astype("datetime64[M]").astype(np.int64) // MONTHS[unit]
        return (ticks - ticks[0]) // count, np.datetime64(int(ticks[0]) * MONTHS[unit], "M")
    if unit == "working day":
        days = np.busday_offset(dates.astype("datetime64[D]"), 0, "backward")
        return np.busday_count(days[0], days) // count, days[0]
    length = int(count * SECONDS[unit])
    if _usual_gap(seen) > length / 2 and (count, unit) != (1, "day"):  # readings that are a little early or late
        phases, counts = np.unique(seen % length, return_counts=True)
        phase, slack = int(phases[counts.argmax()]), length // 2
    else:
        phase, slack = 4 * _DAY if unit == "week" else 0, 0  # 1970 began on a Thursday
    ticks = (seen - phase + slack) // length
    return ticks - ticks[0], np.datetime64(int(ticks[0]) * length + phase, "s")


def _count_numbers(name: str, times: np.ndarray, shown: str | None, step: str | None) -> Periods:
    seen = np.unique(times)
    stride = float(f"{_usual_gap(seen):.9g}")
    if not np.ptp(seen) / stride < 1e12:
        raise InputError(f"The numbers in '{name}' lie too far apart to count periods. Choose another time column.")
    natural = join_step(int(stride), shown) if shown and stride % 1 == 0 and stride < 1e6 else "period"
    numbers = np.round((times - seen[0]) / stride).astype(np.int64)
    return Periods(numbers, join_step(*split_step(step)) if step else natural, Clock(float(seen[0]), stride))
