"""Dates in their usual spellings, with or without a time of day."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..cells import distinct

_CLOCK = r"\d\d?:\d\d[\d:.]* ?(?:[AaPp][Mm])? ?(?:Z|UTC|GMT|[-+][\d:]+)?"
_WITH_CLOCK = rf"^(?P<day>[^:]{{4,40}}?)(?:(?:T|,? +)(?P<clock>{_CLOCK}))?$"
_SWAPPABLE = re.compile(r"(?<!\d)(\d\d?)([-/.] ?| )(\d\d?)\2(\d{4}|\d\d)$")
_SHORT_YEAR = re.compile(r"(?i)([a-z]{3}\.?[- /]?(?:\d\d?,?[- ])?)(\d\d)$")
# pandas would also make dates of 1-5, 12:30, 2024.5 and 1,992,669.
_DATED = re.compile(
    r"(?i)\d{4}[-/. ]+\d\d?[-/. ]+\d|^((19|20)\d\d[-/]\d\d|\d\d?/(19|20)\d\d)$"
    r"|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
)
_WEEK = re.compile(r"(?i)(?:(\d{4})[-/ _]?)?(?:w|wk|week|kw|cw)[- _]?(\d\d?)(?:[-/ ,_]+(\d{4}))?")
_DAY = 86_400
_SPREADSHEET_EPOCH = 25_569


@dataclass(frozen=True)
class Dates:
    values: np.ndarray
    """NaT where a cell is empty or no date. Times with a zone are in UTC."""
    day_first: bool | None = None
    doubtful: str = ""
    """A cell whose day and month could be swapped, if nothing settles their order."""
    swapped: np.ndarray | None = None
    """Which cells are dates only in the other order. ``values`` holds them as read that way."""


def looks_like_date(text: str) -> bool:
    """Weeks such as 2024-W05 are levels, unless they are the time or the user makes them dates."""
    parts = None if _WEEK.fullmatch(text) else re.match(_WITH_CLOCK, text)
    return parts is not None and any(np.isfinite(_midnight(parts["day"], first)) for first in (True, False))


def _seconds(text: str) -> float:
    """Since 1970; NaN unless pandas reads a date whose year stands in the text."""
    try:
        stamp = pd.Timestamp(text)
    except (ValueError, OverflowError):
        return np.nan
    return stamp.timestamp() if f"{stamp.year:04}" in text else np.nan


def _midnight(day: str, day_first: bool) -> float:
    """The year is written out, and put first, because pandas swaps day and month silently where they do not fit."""
    if (week := _WEEK.fullmatch(day)) and (year := week[1] or week[3]) and int(week[2]) <= 53:
        return float(week_starts(np.array([float(year)]), np.array([float(week[2])]))[0].astype(np.int64)) / 1e6
    day = re.sub(r"(?<=\d)[M年月](?=\d)", "-", day).rstrip("月日")
    if quarter := re.fullmatch(r"(?i)(\d{4})?[- ]?q([1-4])[- /]?(\d{4})?", day):
        day = f"{quarter[1] or quarter[3]}-{3 * int(quarter[2]) - 2:02}"
    if match := _SWAPPABLE.search(day):
        month, number = match.group(3, 1) if day_first else match.group(1, 3)
        day = f"{day[: match.start()]}{_year(match[4])}-{month}-{number}"
    elif not re.search(r"\d{4}", day):
        day = _SHORT_YEAR.sub(lambda short: short[1] + _year(short[2]), day)
    return _seconds(day) if re.search(r"\d{4}", day) and _DATED.search(day) else np.nan


def week_starts(years: np.ndarray, weeks: np.ndarray) -> np.ndarray:
    """The Monday of each ISO week; NaT for a NaN. Some calendars have a week 0, or a week 53 in any year."""
    fourth = (years - 1970).astype("datetime64[Y]").astype("datetime64[D]") + 3
    monday = fourth - (fourth.astype(np.int64) + 3) % 7
    return (monday + (7 * weeks - 7).astype("timedelta64[D]")).astype("datetime64[us]")


def _year(digits: str) -> str:
    return digits if len(digits) == 4 else ("20" if digits < "69" else "19") + digits


def _stamps(seconds: np.ndarray) -> np.ndarray:
    known = (seconds > -62e9) & (seconds < 25e10)  # the years 1 to 9999
    stamps = np.round(np.where(known, seconds, 0) * 1e6).astype(np.int64).view("datetime64[us]")
    return np.where(known, stamps, np.datetime64("NaT"))


def parse_dates(texts: pa.Array, day_first: bool | None, insist: bool = False) -> Dates | None:
    """Read the cells that are dates. Unless told to ``insist``, give None if few of them are."""
    sample = texts.drop_null()[:40].to_pylist()
    if not insist and sum(map(looks_like_date, sample)) <= len(sample) / 2:
        return None
    if all(re.match(r"\d{4}-\d\d-\d\d([T ][\d:.]+)?$", text) for text in sample):
        try:
            return Dates(texts.cast(pa.timestamp("us")).to_numpy(zero_copy_only=False))
        except pa.ArrowInvalid:
            pass
    words, _, codes = distinct(texts)
    parts = pc.extract_regex(words, _WITH_CLOCK)
    (days, _, day_codes), (clocks, _, clock_codes) = (distinct(pc.struct_field(parts, key)) for key in ("day", "clock"))
    spelled = days.to_pylist()
    by_day, by_month = (np.array([_midnight(text, first) for text in spelled], float) for first in (True, False))
    votes = int(np.isnan(by_month).sum() - np.isnan(by_day).sum())
    swappable = np.flatnonzero(np.abs(by_day - by_month) > 0)
    doubtful = ""
    if np.array_equal(by_day, by_month, equal_nan=True):
        day_first = None
    elif day_first is None and (votes or not len(swappable)):
        day_first = votes >= 0
    elif day_first is None:  # the reading in which the dates follow each other more evenly
        doubtful = spelled[swappable[0]]
        steps = [np.nan_to_num(np.diff(np.sort(order))).std() if len(order) > 1 else 0 for order in (by_day, by_month)]
        day_first = bool("." in doubtful or steps[0] <= steps[1])
    chosen, other = (np.append(o, np.nan)[day_codes] for o in ((by_day, by_month) if day_first else (by_month, by_day)))
    times = np.append(_times_of_day(clocks.to_pylist()), np.nan)[clock_codes]
    values = _stamps(np.append(np.where(np.isnan(chosen), other, chosen) + times, np.nan))[codes]
    return Dates(values, day_first, doubtful, np.append(np.isnan(chosen) & ~np.isnan(other), False)[codes])


def _times_of_day(clocks: list[str]) -> np.ndarray:
    """In seconds. The American form is named because pandas is twenty times slower at working it out."""
    texts = [f"1970-01-01 {clock}".strip() for clock in clocks]
    american = pd.to_datetime(texts, format="%Y-%m-%d %I:%M:%S %p", errors="coerce")
    seconds = (american - pd.Timestamp(0)).total_seconds()
    return np.array([_seconds(text) if np.isnan(known) else known for text, known in zip(texts, seconds, strict=True)])


def dates_from_numbers(values: np.ndarray, insist: bool) -> np.ndarray | None:
    """Numbers that are dates: 20240131, a spreadsheet's serial numbers, or Unix time. Years, if told to ``insist``."""
    present = values[~np.isnan(values)]
    low, high = (present.min(), present.max()) if len(present) else (0, 0)
    if 1800_01_01 <= low <= high <= 2200_12_31 or (insist and 1000 <= low <= high <= 2200):
        numbers = np.nan_to_num(values if low > 2200 else values * 10_000 + 101).astype(int)
        stamps = pd.to_datetime(numbers.astype(str), format="%Y%m%d", errors="coerce").as_unit("us").to_numpy()
        return stamps if np.isnat(stamps).sum() == len(values) - len(present) else None
    if (1 if insist else 15_000) <= low <= high <= 75_000:
        return _stamps(np.round((values - _SPREADSHEET_EPOCH) * _DAY))
    for per_second in (1, 1000):
        if 1e8 <= low / per_second <= high / per_second <= 4e9:
            return _stamps(values / per_second)
    return None
