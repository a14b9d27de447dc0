"""Whether a row resembles the one before it, as in a time series. Every test here assumes that it does not."""

import numpy as np

from .variable import Variable


def serial_correlation(variable: Variable) -> float:
    """The lag-one correlation of the ranks, or for a category its repeats beyond chance; 0 if within chance."""
    rows = len(variable.values)
    if variable.levels < 2 or rows - variable.commonest < 10:
        return 0.0
    if variable.nominal:
        chance = ((variable.counts / rows) ** 2).sum()
        correlation = (np.mean(variable.codes[1:] == variable.codes[:-1]) - chance) / (1 - chance)
    else:
        scores = variable.scores - variable.scores.mean()
        correlation = scores[1:] @ scores[:-1] / (scores @ scores)
    return float(correlation) if abs(correlation) > 3 / rows**0.5 else 0.0
