"""Dates in their usual spellings, with or without a time of day."""

import datetime
import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..cells import blanked, distinct, flags, floats

_MONTH_NAMES = (
    "january januar janvier janv enero ene gennaio janeiro januari",
    "february februar février févr febrero febbraio fevereiro fev februari",
    "march märz mrz mars marzo março maart",
    "april avril avr abril abr aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet juil julio luglio julho",
    "august août agosto ago augustus",
    "september sept septembre septiembre settembre setembro",
    "october oktober okt octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember dez décembre déc diciembre dic dicembre dezembro",
)
_MONTHS = {name: month for month, line in enumerate(_MONTH_NAMES, 1) for name in (line[:3], *line.split())}
_WITH_TIME = (
    r"^(?P<date>.{4,40}?)(?:(?:T|,? +)(?P<h>\d\d?):(?P<m>\d\d)(?::(?P<s>\d\d(?:\.\d+)?))? ?(?P<half>[AaPp][Mm])?"
    r" ?(?:Z|UTC|GMT|(?P<zh>[-+]\d\d):?(?P<zm>\d\d)?)?)?$"
)
_YEAR, _NAME = r"(?P<y>\d{4}|\d\d)", r"(?P<name>[^\W\d]{3,10})\.?"
_FORMS = tuple(
    re.compile(form)
    for form in (
        r"(?P<y>\d{4})[-/.年] ?(?P<m>\d\d?)[-/.月] ?(?P<d>\d\d?)[日.]?",
        rf"(?P<a>\d\d?)(?P<mark>[-/.]) ?(?P<b>\d\d?)(?P=mark) ?{_YEAR}",
        rf"(?:\w+,? )?(?P<d>\d\d?)(?:st|nd|rd|th|\.)?[- /]?(?:de )?{_NAME},?[- /]?(?:de )?{_YEAR}",
        rf"(?:\w+,? )?{_NAME}[- ](?P<d>\d\d?)(?:st|nd|rd|th)?,?[- ]{_YEAR}",
        rf"{_NAME}[- /]{_YEAR}",
        rf"(?P<y>\d{{4}})[- ]{_NAME}(?:[- ](?P<d>\d\d?))?",
        r"(?P<y>(?:19|20)\d\d)[-/M年](?P<m>\d\d)月?",
        r"(?P<m>\d\d?)/(?P<y>(?:19|20)\d\d)",
        r"(?P<y>\d{4})[- ]?q(?P<q>[1-4])",
        r"q(?P<q>[1-4])[- /]?(?P<y>\d{4})",
    )
)
_EPOCH = datetime.date(1970, 1, 1).toordinal()
_DAY = 86_400
_SPREADSHEET_EPOCH = 25_569


@dataclass(frozen=True)
class Dates:
    values: np.ndarray
    """NaT where a cell is empty or no date. Times with a zone are in UTC."""
    day_first: bool | None = None
    doubtful: str = ""
    """A cell whose day and month could be swapped, if nothing settles their order."""


def looks_like_date(text: str) -> bool:
    if len(text) > 60 or not any(c.isdigit() for c in text):
        return False
    day = re.sub(r"(T|,? +)\d\d?:\d\d.*", "", text)
    return not (np.isnan(_days(day, True)) and np.isnan(_days(day, False)))


def _days(text: str, day_first: bool) -> float:
    """Since 1970; NaN if the text is no date."""
    for form in _FORMS:
        if not (match := form.fullmatch(text.lower().replace("m", "M") if text[4:5] == "M" else text.lower())):
            continue
        part = {key: value for key, value in match.groupdict().items() if value}
        if "a" in part:
            part["d"], part["m"] = (part["a"], part["b"]) if day_first else (part["b"], part["a"])
        year = int(part["y"]) + (0 if len(part["y"]) == 4 else 2000 if int(part["y"]) < 69 else 1900)
        month = _MONTHS.get(part["name"], 0) if "name" in part else int(part.get("m") or 3 * int(part["q"]) - 2)
        try:
            return datetime.date(year, month, int(part.get("d", 1))).toordinal() - _EPOCH
        except ValueError:
            continue
    return np.nan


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
    parts = pc.extract_regex(words, _WITH_TIME)
    dates, _, date_codes = distinct(pc.struct_field(parts, "date"))
    spelled = dates.to_pylist()
    by_day, by_month = (np.array([_days(text, first) for text in spelled], float) for first in (True, False))
    votes = int(np.isnan(by_month).sum() - np.isnan(by_day).sum())
    swappable = np.flatnonzero(np.abs(by_day - by_month) > 0)
    doubtful = ""
    if votes:
        day_first = votes > 0
    elif not len(swappable):
        day_first = None
    elif day_first is None:  # the reading in which the dates follow each other more evenly
        doubtful = spelled[swappable[0]]
        steps = [np.nan_to_num(np.diff(days)).std() if len(days) > 1 else 0 for days in (by_day, by_month)]
        day_first = bool("." in doubtful or steps[0] <= steps[1])
    days = np.append(by_day if day_first else by_month, np.nan)[date_codes]
    return Dates(_stamps(np.append(days * _DAY + _time_of_day(parts), np.nan))[codes], day_first, doubtful)


def _time_of_day(parts: pa.StructArray) -> np.ndarray:
    def number(key: str) -> np.ndarray:
        texts = pc.struct_field(parts, key)
        return np.nan_to_num(floats(blanked(texts, pc.equal(texts, ""))))

    half = pc.utf8_lower(pc.struct_field(parts, "half"))
    hours = np.where(flags(pc.not_equal(half, "")), number("h") % 12 + 12 * flags(pc.equal(half, "pm")), number("h"))
    zone = number("zh") * 60 + np.copysign(number("zm"), number("zh"))
    return (hours * 60 + number("m") - zone) * 60 + number("s")


def dates_from_numbers(values: np.ndarray, insist: bool) -> np.ndarray | None:
    """Numbers that are dates: 20240131, a spreadsheet's serial numbers, or Unix time. Years, if told to ``insist``."""
    present = values[~np.isnan(values)]
    low, high = (present.min(), present.max()) if len(present) else (0, 0)
    if 1800_01_01 <= low <= high <= 2200_12_31 or (insist and 1000 <= low <= high <= 2200):
        numbers, places = np.unique(np.nan_to_num(values if low > 2200 else values * 10_000 + 101), return_inverse=True)
        days = [_days(f"{n // 10_000}-{n // 100 % 100}-{n % 100}", True) for n in numbers.astype(int)]
        stamps = _stamps(np.array(days, float) * _DAY)[places]
        return stamps if np.isnat(stamps).sum() == len(values) - len(present) else None
    if (1 if insist else 15_000) <= low <= high <= 75_000:
        return _stamps(np.round((values - _SPREADSHEET_EPOCH) * _DAY))
    for per_second in (1, 1000):
        if 1e8 <= low / per_second <= high / per_second <= 4e9:
            return _stamps(values / per_second)
    return None
