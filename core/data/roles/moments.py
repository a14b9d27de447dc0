"""Reads a time column as dates or plain numbers, whether it says 2024-03-04, 2024-W05, 202403, March or Wave 3."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from ...errors import InputError
from ..columns.dates import dates_from_numbers, parse_dates, week_starts
from ..columns.names import names_a_time, words_of
from ..notes import quoted

_NUMBERED = re.compile(r"(\D*?)[ _-]?(\d+(?:\.\d+)?)")
_MONTH = re.compile(r"(?i)(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)([a-z]*[hlyter])?\.?|june")
_MONTHS = "janfebmaraprmayjunjulaugsepoctnovdec"
_STEP_WORDS = {
    "week": "week|wk|kw|woche|semana|semaine|yearweek|yyyyww|^w$",
    "month": "month|mnth|monat|mes|mois|yearmonth|yyyymm|^mo$",
    "quarter": "quarter|qtr|quartal|trimestre|^q$",
    "day": "day|día|dia|jour|^tag$",
    "hour": "hour|^hr$",
    "year": "year|yr|fy|jahr|año|ano|année|annee",
    "minute": "minute",
    "second": "second",
}
_PLAIN = re.compile(r"(calendar |fiscal |iso )?(year|yr|fy|jahr|año|ano|année|month|mnth|monat|mes|mois|date|datum)")
_MOST_IN_A_YEAR = {"quarter": 4, "month": 12, "week": 53}


@dataclass(frozen=True)
class Moments:
    values: np.ndarray
    """Dates with NaT, or floats with NaN."""
    unit: str | None = None
    """What the numbers count, such as "week", where their spelling or the column's name shows it."""
    companions: tuple[str, ...] = ()
    """Other columns that hold a part of the time, as the year does beside a month."""


def step_named(name: str) -> str | None:
    """``fiscal_week`` gives "week"."""
    words = words_of(name)
    return next((step for step, forms in _STEP_WORDS.items() if re.search(rf"\b(?:{forms})s?\b", words)), None)


def names_a_period(name: str) -> bool:
    words = re.sub(r" (no|nr|num|number|id|index|idx|key|start|end|ending|of year)$", "", words_of(name))
    last = words.rpartition(" ")[2]
    return names_a_time(words) or last in ("wave", "step", "ts") or bool(step_named(last) and not last.endswith("s"))


def read_moments(frame: pd.DataFrame, name: str) -> Moments:
    alone = _alone(name, frame[name])
    return alone if alone.values.dtype.kind == "M" else _in_calendar(frame, name, alone) or alone


def _alone(name: str, cells: pd.Series) -> Moments:
    if cells.dtype.kind == "M":
        return Moments(cells.to_numpy("datetime64[us]"))
    if cells.dtype.kind == "f":
        return _from_numbers(cells.to_numpy(float), step_named(name))
    codes, found = pd.factorize(cells, sort=True)
    labels = [str(label) for label in found]
    if all(map(_MONTH.fullmatch, labels)):
        months = [_MONTHS.index(label[:3].lower()) / 3 + 1 for label in labels]
        return Moments(np.array([*months, np.nan])[codes], "month")
    dates = parse_dates(pa.array(labels), None, insist=True)
    if dates and not np.isnat(dates.values).any():
        return Moments(np.append(dates.values, np.datetime64("NaT"))[codes])
    parts = [match for label in labels if (match := _NUMBERED.fullmatch(label))]
    if len(parts) == len(labels) and len({match[1].lower() for match in parts}) == 1:
        numbers = np.array([*(float(match[2]) for match in parts), np.nan])[codes]
        return _from_numbers(numbers, step_named(parts[0][1]) or step_named(name))
    if isinstance(cells.dtype, pd.CategoricalDtype) and cells.cat.ordered:
        return Moments(np.where(codes < 0, np.nan, cells.cat.codes + 1.0), step_named(name))
    if sorted(label.lower() for label in labels) in (["after", "before"], ["post", "pre"]):
        return Moments(np.array([*(2.0 - (label.lower() in ("before", "pre")) for label in labels), np.nan])[codes])
    odd = next((label for label in labels if not _NUMBERED.fullmatch(label)), labels[-1])
    raise InputError(
        f"'{name}' cannot be the time column: {quoted(odd)} is not a date or a period. "
        "Choose a column of dates, numbers or labels like 2024-W05, or make it ordinal and order its levels."
    )


def _from_numbers(numbers: np.ndarray, unit: str | None) -> Moments:
    """Counting through 202412, 202501 as if they were plain numbers would invent a gap at each new year."""
    seen = np.unique(numbers[~np.isnan(numbers)])
    if len(seen) < 2:
        return Moments(numbers, unit)
    if (seen % 1).any():
        twelfths = seen * 12
        if _are_years(seen) and np.abs(twelfths - twelfths.round()).max() < 0.13:  # 2024.25
            return Moments(_dated(numbers * 0, np.round(numbers * 12) + 1, "month"))
        return Moments(numbers, unit)
    if seen[0] >= 1800_01_01 and (dates := dates_from_numbers(numbers, insist=False)) is not None:
        return Moments(dates)
    for part, width in (("quarter", 10), ("quarter", 100), ("month", 100), ("week", 100)):
        years, places = np.divmod(seen, width)
        fits = _are_years(years) and places.min() >= 1 and places.max() <= _MOST_IN_A_YEAR[part]
        if fits and (unit == part or (unit not in _MOST_IN_A_YEAR and years[0] < years[-1])):
            return Moments(_dated(numbers // width, numbers % width, part))
    if unit in ("day", "year", *_MOST_IN_A_YEAR) and (dates := dates_from_numbers(numbers, insist=False)) is not None:
        return Moments(dates)  # no week 45292 is meant, but a spreadsheet's serial number
    return Moments(numbers, unit or ("year" if seen[0] >= 1900 and seen[-1] <= 2100 else None))


def _are_years(numbers: np.ndarray) -> bool:
    return bool(np.fmin.reduce(numbers) >= 1700 and np.fmax.reduce(numbers) <= 2200)


def _dated(years: np.ndarray, places: np.ndarray, part: str) -> np.ndarray:
    """The first day of each year's nth quarter, month or week."""
    if part == "week":
        return week_starts(years, places)
    months = (years - 1970) * 12 + (places - 1) * (3 if part == "quarter" else 1)
    return months.astype("datetime64[M]").astype("datetime64[us]")


def _in_calendar(frame: pd.DataFrame, name: str, part: Moments) -> Moments | None:
    """A quarter, month or week beside its year; a day beside its month and year; an hour beside its date."""
    others = [other for other in frame.columns if other != name]
    plain = {step_named(other): other for other in reversed(others) if _PLAIN.fullmatch(words_of(other))}
    most = {**_MOST_IN_A_YEAR, "day": 31, "hour": 24}.get(part.unit or "", -1)
    if np.fmin.reduce(part.values) < 0 or np.fmax.reduce(part.values) > most or np.nansum(part.values % 1):
        return None
    if part.unit == "hour":
        dates = [other for other in others if frame[other].dtype.kind == "M"]
        if len(dates) != 1:
            return None
        days = frame[dates[0]].to_numpy("datetime64[D]").astype("datetime64[us]")
        return Moments(days + part.values.astype("timedelta64[h]"), None, (dates[0],))
    if "year" not in plain or (part.unit == "day" and "month" not in plain):
        return None
    try:
        if part.unit == "day":
            months = read_moments(frame[[plain["year"], plain["month"]]], plain["month"])
            if months.values.dtype.kind != "M":
                return None
            starts = months.values.astype("datetime64[M]").astype("datetime64[us]")
            return Moments(starts + (part.values - 1).astype("timedelta64[D]"), None, (plain["year"], plain["month"]))
        years = _alone(plain["year"], frame[plain["year"]]).values
    except InputError:
        return None
    if years.dtype.kind != "f" or not _are_years(years):
        return None
    return Moments(_dated(years, part.values, part.unit or ""), None, (plain["year"],))
