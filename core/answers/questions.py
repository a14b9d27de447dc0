"""What can be asked. A question is saved with its answer, so that it can be asked again of another graph.

A question's ``level`` is for an outcome with levels: the one whose chance is asked about.
"""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

Setting = float | str
"""A number in the column's own units, or the name of a level."""
Among = Literal["all", "treated", "comparable"]
"""Whose average effect: everyone's, that of the rows with the level moved to, or of those that could have either."""


@dataclass(frozen=True)
class DriversQuestion:
    """Where does the outcome's variation come from?"""

    outcome: str
    level: str = ""
    kind: Literal["drivers"] = "drivers"


@dataclass(frozen=True)
class Rows:
    """Some rows of the table: those with one of the ``levels``, or else from ``low`` to ``high``, both included."""

    column: str
    levels: tuple[str, ...] = ()
    low: Setting | None = None
    high: Setting | None = None
    """A date is written as in ISO 8601. An empty ``column`` means the row's number, from 1."""


@dataclass(frozen=True)
class ChangeQuestion:
    """Why does the outcome's average differ? Without ``before`` and ``after``, a second table is compared."""

    outcome: str
    before: Rows | None = None
    after: Rows | None = None
    level: str = ""
    kind: Literal["change"] = "change"


@dataclass(frozen=True)
class UnusualQuestion:
    """Why is the outcome so far from its average in one row?"""

    outcome: str
    row: int = 1
    """From 1."""
    in_second: bool = False
    """Whether it is a row of the second table."""
    level: str = ""
    kind: Literal["unusual"] = "unusual"


@dataclass(frozen=True)
class EffectQuestion:
    """What does moving the cause from ``start`` to ``end`` do? Without them: per unit, or between two levels."""

    cause: str
    outcome: str
    start: Setting | None = None
    end: Setting | None = None
    level: str = ""
    kind: Literal["effect"] = "effect"
    among: Among = "all"
    by: str = ""
    """A column by whose groups the effect is also given."""
    adjust: tuple[str, ...] | None = None
    """What to hold fixed; None leaves that to the graph."""
    horizon: int | None = None
    """On a timeline, how many periods the effect is followed; None leaves that to the graph's delays."""


@dataclass(frozen=True)
class Intervention:
    variable: str
    value: Setting
    how: Literal["set", "shift", "percent"] = "set"
    """Set it to the value, add the value, or raise it by that many percent of its size."""


@dataclass(frozen=True)
class WhatIfQuestion:
    outcome: str
    changes: tuple[Intervention, ...]
    row: int | None = None
    """From 1; None for everyone."""
    level: str = ""
    kind: Literal["what_if"] = "what_if"
    horizon: int | None = None
    sustained: bool = True
    """On a timeline: how many periods are run, and whether the changes stay or last for one period."""


@dataclass(frozen=True)
class DoubtQuestion:
    """Would the effect be different on the other graphs that are still in play?"""

    effect: EffectQuestion
    kind: Literal["doubt"] = "doubt"

    @property
    def outcome(self) -> str:
        return self.effect.outcome


Question = Annotated[
    DriversQuestion | ChangeQuestion | UnusualQuestion | EffectQuestion | WhatIfQuestion | DoubtQuestion,
    Field(discriminator="kind"),
]
