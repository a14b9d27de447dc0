"""Questions put to a graph and a table: drivers, changes, unusual rows, effects and what-ifs."""

from ._asking import ask
from ._questions import (
    ChangeQuestion,
    DoubtQuestion,
    DriversQuestion,
    EffectQuestion,
    Intervention,
    Question,
    Rows,
    UnusualQuestion,
    WhatIfQuestion,
)
from ._results import Answer, Chart, Dose, Effect, Fit, Flow, Sensitivity, Value
from ._unusual import most_unusual
from ._variables import read_second
from ._words import number

__all__ = [
    "Answer",
    "ChangeQuestion",
    "Chart",
    "Dose",
    "DoubtQuestion",
    "DriversQuestion",
    "Effect",
    "EffectQuestion",
    "Fit",
    "Flow",
    "Intervention",
    "Question",
    "Rows",
    "Sensitivity",
    "UnusualQuestion",
    "Value",
    "WhatIfQuestion",
    "ask",
    "most_unusual",
    "number",
    "read_second",
]
