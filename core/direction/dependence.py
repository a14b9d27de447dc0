"""How dependent two columns are, and how unpredictable one is. All in time linear in the rows, after sorting."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import digamma, gammaincc

from ..stats import kernel_features, ranks

HSIC_WIDTH = 0.2
"""Of the Gaussian kernel, on ranks scaled to run from 0 to 1."""
_GRID = 64


@dataclass(frozen=True)
class Hsic:
    value: float
    """Normalised to lie between 0 and 1."""
    ratio: float
    """To the value expected of independent columns."""
    p_value: float


@lru_cache(maxsize=4)
def _rank_features(rows: int) -> tuple[np.ndarray, float, float]:
    features = kernel_features(np.arange(rows), 0, rows - 1, HSIC_WIDTH)
    features -= features.mean(axis=0)
    covariance = features.T @ features / rows
    return features, float(np.trace(covariance)), float((covariance**2).sum())


def hsic(a: np.ndarray, b: np.ndarray) -> Hsic:
    """The Hilbert-Schmidt independence criterion of the ranks, with the Gamma approximation to its null."""
    rows = len(a)
    features, trace, norm = _rank_features(rows)
    value = float(((features[ranks(a)].T @ features[ranks(b)] / rows) ** 2).sum()) / norm
    chance, variance = trace**2 / norm / rows, 2 / rows**2
    return Hsic(value, value / chance, float(gammaincc(chance**2 / variance, value * chance / variance)))


def distance_correlation(a: np.ndarray, b: np.ndarray) -> float:
    """Székely's, as the integral of the squared gap between the joint distribution and the product of its margins."""
    (cells_a, steps_a), (cells_b, steps_b) = _cells(a), _cells(b)

    def covariance(first: np.ndarray, second: np.ndarray, across: np.ndarray, down: np.ndarray) -> float:
        joint = np.bincount(first * _GRID + second, minlength=_GRID**2).reshape(_GRID, _GRID) / len(a)
        below = joint.cumsum(axis=0).cumsum(axis=1)
        return float(across @ (below - np.outer(below[:, -1], below[-1]))[:-1, :-1] ** 2 @ down)

    alone = covariance(cells_a, cells_a, steps_a, steps_a) * covariance(cells_b, cells_b, steps_b, steps_b)
    return float(np.sqrt(covariance(cells_a, cells_b, steps_a, steps_b) / (np.sqrt(alone) + 1e-300)))


def _cells(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's quantile cell, and the distance from each cell to the next."""
    return ranks(values) * _GRID // len(values), np.diff(np.quantile(values, (np.arange(_GRID) + 0.5) / _GRID))


def entropy(values: np.ndarray) -> float:
    """Vasicek's estimate, in nats. A spike counts as having some width, or it alone would set the result."""
    ordered, rows = np.sort(values), len(values)
    reach = max(2, round(rows ** (1 / 3)))
    gaps = (ordered[reach:] - ordered[:-reach]) * (rows + 1) / reach
    return float(np.log(gaps + 0.03 * ordered.std() + 1e-9).mean() + np.log(reach) - digamma(reach))
