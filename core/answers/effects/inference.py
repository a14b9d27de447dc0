"""From each row's influence on an estimate to its interval, with the rows independent or in clusters."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtrc, stdtrit

from ..results import Value
from ..shapley import Z95, around

_ALIGNED = 0.65
"""How far the errors of the two models typically line up. Chosen on simulated tables with 30 and 58 covariates."""


@dataclass(frozen=True)
class Uncertainty:
    variance: float
    freedom: float

    @property
    def quantile(self) -> float:
        return float(stdtrit(max(self.freedom, 1), 0.975))

    def around(self, estimate: float, label: str = "") -> Value:
        return around(label, estimate, self.variance, quantile=self.quantile)


def uncertainty_of(influence: np.ndarray, lever: np.ndarray, groups: np.ndarray | None) -> Uncertainty:
    """The estimate's error is about the sum of ``influence``; ``lever`` is how it weighs each row's outcome.

    A few clusters, or a few rows that carry most of the weight, understate their own scatter and leave few degrees of
    freedom. Both are allowed for, after Bell and McCaffrey (2002).
    """
    codes = np.arange(len(lever)) if groups is None else np.unique(groups, return_inverse=True)[1]
    sums, weights = np.bincount(codes, influence), np.bincount(codes, np.abs(lever)) ** 2
    leverage = np.bincount(codes, lever**2) / (lever @ lever or 1) + np.bincount(codes) / len(codes)
    freedom = _effective(weights) - 1
    if groups is None:  # heavy tails too make a variance unsteady
        freedom = min(freedom, 3 * _effective(sums**2))
    return Uncertainty(float(np.sum(sums**2 / (1 - leverage.clip(max=0.9)))), freedom)


def _effective(weights: np.ndarray) -> float:
    """How many equal weights these are worth."""
    return float(1 / np.sum((weights / weights.sum()) ** 2)) if weights.sum() else len(weights)


def design_effect(influence: np.ndarray, lever: np.ndarray, groups: np.ndarray) -> tuple[float, float]:
    """How many times the clusters multiply the variance, at least once; and their degrees of freedom."""
    clustered, plain = uncertainty_of(influence, lever, groups), uncertainty_of(influence, lever, None)
    return max(clustered.variance / (plain.variance or 1), 1.0), clustered.freedom


def difference_of_chances(chances: np.ndarray, weights: list[np.ndarray]) -> Value:
    """Newcombe's interval, from Wilson's for each group. It keeps its width when a group has no event at all."""
    ends = []
    chances = chances.clip(0, 1)
    for chance, weight in zip(chances, weights, strict=True):
        pull = Z95**2 / _effective(weight)
        middle, reach = chance + pull / 2, np.sqrt(pull * chance * (1 - chance) + pull**2 / 4)
        ends.append(np.abs(np.array([middle - reach, middle + reach]) / (1 + pull) - chance))
    effect = float(chances[1] - chances[0])
    return Value("", effect, effect - math.hypot(ends[1][0], ends[0][1]), effect + math.hypot(ends[1][1], ends[0][0]))


def error_of(value: Value) -> float:
    """The standard error that a normal interval of this width would have."""
    return (value.high - value.low) / 2 / Z95


def p_of_no_difference(values: Sequence[Value]) -> float:
    """Cochran's test that independent estimates are of one and the same figure."""
    figures, errors = np.array([(value.value, error_of(value)) for value in values]).T
    weights = np.maximum(errors, 1e-6 * np.abs(figures).max() + 1e-100) ** -2
    return float(chdtrc(len(values) - 1, weights @ (figures - weights @ figures / weights.sum()) ** 2))


def at_least(value: Value, remainder: float) -> Value:
    """Widened, if what two learnt models miss together can outweigh chance. ``remainder`` is its upper bound."""
    reach = Z95 * _ALIGNED * remainder
    return replace(value, low=min(value.low, value.value - reach), high=max(value.high, value.value + reach))
