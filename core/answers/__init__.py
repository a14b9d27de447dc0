"""Questions put to a graph and a table: drivers, changes, unusual rows, effects and what-ifs."""

from .asking import ask
from .questions import (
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
from .results import Answer, Chart, Dose, EffectEstimate, Flow, MechanismFit, Sensitivity, Value
from .scales import read_second
from .unusual import most_unusual
from .words import number
