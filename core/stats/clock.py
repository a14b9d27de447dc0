"""Steps of time: their names, their lengths, the cycles that they can show, and the date of each period."""

import re
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..wording import counted, listed

_DAY, _YEAR = 86_400, 365.25 * 86_400
SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": _DAY, "working day": 1.4 * _DAY, "week": 7 * _DAY}
SECONDS |= {"month": _YEAR / 12, "quarter": _YEAR / 4, "year": _YEAR}
MONTHS = {"month": 1, "quarter": 3, "year": 12}
WEEKDAYS = "1111100"
STEPS = (*SECONDS, "period")
_CYCLES = {"daily": _DAY, "weekly": 7 * _DAY, "yearly": _YEAR}
_ALIASES = {"daily": "day", "weekday": "working day", "business day": "working day", "min": "minute"}


def split_step(step: str) -> tuple[int, str]:
    """``5 minutes`` gives (5, "minute"), and ``weekly`` (1, "week")."""
    match = re.fullmatch(r"([1-9]\d{0,5})? ?([a-z ]+?)s?", step.strip().lower().replace("-", " "))
    name = _ALIASES.get(match[2], match[2].removesuffix("ly")) if match else ""
    if not match or name not in STEPS:
        raise InputError(f"'{step}' is not a step of time. Choose from {listed(STEPS, 10)}, or write '5 minutes'.")
    return int(match[1] or 1), name


def join_step(count: int, name: str) -> str:
    return name if count == 1 else f"{count} {name}s"


def duration(steps: int, step: str) -> str:
    """Two steps of ``5 minutes`` are ``10 minutes``."""
    count, name = split_step(step)
    return counted(steps * count, name)


def span_of(periods: int, step: str) -> str:
    """``100 weeks``, or ``12 periods of 5 years``."""
    return counted(periods, step) if split_step(step)[0] == 1 else f"{counted(periods, 'period')} of {step}"


@dataclass(frozen=True)
class Clock:
    """Turns the numbers of periods back into the table's own dates or numbers."""

    origin: np.datetime64 | float = 0.0
    """Of period 0."""
    stride: float = 1.0
    """For a column of numbers, how far it moves in one step."""
    open_days: str = WEEKDAYS
    """Which days of the week are working days, Monday first."""

    @property
    def dated(self) -> bool:
        return isinstance(self.origin, np.datetime64)

    def cycles(self, step: str) -> dict[str, float]:
        """The length in steps of a day, a week and a year, where that is two steps or more."""
        count, name = split_step(step)
        length = SECONDS["week"] / self.open_days.count("1") if name == "working day" else SECONDS.get(name, np.inf)
        cycles = {cycle: round(seconds / (count * length), 6) for cycle, seconds in _CYCLES.items()}
        return {cycle: steps for cycle, steps in cycles.items() if steps >= 2}

    def when(self, periods: np.ndarray, step: str) -> np.ndarray:
        if not isinstance(self.origin, np.datetime64):
            return self.origin + periods * self.stride
        count, name = split_step(step)
        if name in MONTHS:
            dates = self.origin.astype("datetime64[M]") + periods * count * MONTHS[name]
        elif name == "working day":
            dates = np.busday_offset(self.origin.astype("datetime64[D]"), periods * count, "forward", self.open_days)
        else:
            dates = self.origin.astype("datetime64[s]") + periods * int(count * SECONDS[name])
        return dates.astype("datetime64[s]")

    def label(self, period: int, step: str) -> str:
        moment, name = self.when(np.array([period]), step)[0], split_step(step)[1]
        if not isinstance(moment, np.datetime64):
            return f"{moment:.12g}"
        text = str(moment).replace("T", " ")
        if name == "quarter":
            return f"{text[:4]} Q{(int(text[5:7]) + 2) // 3}"
        return text[: {"year": 4, "month": 7, "hour": 16, "minute": 16, "second": 19}.get(name, 10)]
