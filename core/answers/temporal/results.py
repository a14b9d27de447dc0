"""What an answer on a series or a panel holds beyond its headline figures."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

Design = Literal["local_projections", "fixed_effects", "between_units", "difference_in_differences", "before_and_after"]


def periods_word(step: str) -> str:
    """``Weeks``, or ``Steps of 5 minutes``."""
    return f"Steps of {step}" if step[0].isdigit() else f"{step.capitalize()}s"


@dataclass(frozen=True)
class Point:
    lag: int
    """Periods since the change began."""
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class OverTime:
    design: Design | Literal["simulation"]
    step: str
    """The name of one period, such as "week"."""
    one_period: tuple[Point, ...] = ()
    """The change in the outcome, if the cause is changed for one period and then put back."""
    sustained: tuple[Point, ...] = ()
    """The same, if the cause stays changed. In an event study, negative lags are the periods before the start."""
    total: Point | None = None
    """The sum of `one_period`, up to its lag."""
    clusters: str = ""
    """The units, or stretches of time, that the intervals treat as independent, in words."""
    held: str = ""
    """All that was held fixed, in words."""
    span: Literal["same_period", "total", "since_start"] = "same_period"
    """What the effect's one figure is: the total where the graph gives it a delay."""

    @property
    def events(self) -> bool:
        """Whether `sustained` is an event study."""
        return self.design == "difference_in_differences"

    @property
    def curves(self) -> dict[str, tuple[Point, ...]]:
        """Those with more than one point, by title."""
        titled = {
            "Changed for one period": self.one_period,
            "Before and after the start" if self.events else "Changed and kept so": self.sustained,
        }
        return {title: points for title, points in titled.items() if len(points) > 1}

    @property
    def axis(self) -> str:
        return f"{periods_word(self.step)} since the change began"

    def tables(self) -> dict[str, pd.DataFrame]:
        columns = [self.axis, "Change", "95% from", "95% to"]
        return {
            title: pd.DataFrame([(p.lag, p.value, p.low, p.high) for p in points], columns=columns)
            for title, points in self.curves.items()
        }
