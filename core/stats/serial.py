"""Whether a row resembles the one before it, as in a time series. Every test and fit here assumes that it does not."""

import numpy as np

from .sampler import complete_rows
from .variable import Variable

_MOST_ROWS = 10_000
_WEAKEST = 0.3
"""Two columns with this lag-one correlation make a test overstate its rows by a fifth."""


def serial_correlation(variable: Variable) -> float:
    """The lag-one correlation of the ranks, or for a category its repeats beyond chance; 0 if too weak to matter."""
    variable = variable.taken(complete_rows([variable.values])[:_MOST_ROWS])
    rows = len(variable.values)
    if rows - variable.commonest < 10:
        return 0.0
    if variable.unordered:
        chance = ((variable.counts / rows) ** 2).sum()
        correlation = (np.mean(variable.codes[1:] == variable.codes[:-1]) - chance) / (1 - chance)
    else:
        scores = variable.scores - variable.scores.mean()
        correlation = scores[1:] @ scores[:-1] / (scores @ scores)
    return float(correlation) if abs(correlation) > max(_WEAKEST, 3 / rows**0.5) else 0.0
