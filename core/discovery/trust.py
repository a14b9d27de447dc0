"""How far to believe the model in this domain, judged by its votes on the links that the data can orient alone."""

from collections.abc import Iterable

import numpy as np
from scipy.special import logit, softmax

from .records import CLEAR

_ACCURACIES = np.array([0.85, 0.5, 0.15])
"""A model that knows the domain, one that guesses, and one that has it backwards."""
_PRIOR = np.array([0.75, 0.2, 0.05])
_DATA_AT_BEST = 0.9
"""However sure they seem, the data orient a real table's links no better than this."""
_FULL_TRUST, _NO_TRUST = 0.7, 0.25


def strength(probability: float) -> float:
    """A vote from -1 to 1. At log-odds of 1 it has three quarters of its full weight."""
    return float(np.tanh(logit(probability)))


def trust_from(comparisons: Iterable[tuple[float, float]]) -> float:
    """From 0 to 1. Each comparison holds the data's and the model's probability for the same direction."""
    belief = np.log(_PRIOR)
    for by_data, by_model in (each for each in comparisons if max(each[0], 1 - each[0]) >= CLEAR):
        vote = strength(by_model)
        right = 0.5 + np.sign(vote) * (by_data - 0.5) * (2 * _DATA_AT_BEST - 1)
        belief += abs(vote) * np.log(right * _ACCURACIES + (1 - right) * (1 - _ACCURACIES))
    knows, _, backwards = softmax(belief)
    return round(float(np.clip((knows - backwards - _NO_TRUST) / (_FULL_TRUST - _NO_TRUST), 0, 1)), 2)
