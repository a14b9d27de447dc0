"""Families of curves, and least squares on any stack of them.

Each analysis picks the family that suits it. Natural splines go on straight beyond the data, so they predict safely.
Waves and kernels follow finer bends, which a test of independence must take out.
"""

from functools import cache

import numpy as np
from scipy.linalg import lapack

_LANDMARKS = 14


class Basis:
    """Functions of the data, one a row. One factorisation fits a target on the first ``k`` of them, for any ``k``."""

    def __init__(self, functions: np.ndarray) -> None:
        self.functions = functions
        # Gram-Schmidt by Cholesky. The ridge turns a function that repeats earlier ones into zero.
        gram = functions @ functions.T
        gram.flat[:: len(gram) + 1] += 1e-10 * functions.shape[1] + 1e-12 * gram.diagonal()
        self.whitening = lapack.dtrtri(np.linalg.cholesky(gram), lower=1)[0]

    def coordinates(self, target: np.ndarray, size: int | None = None) -> np.ndarray:
        """Along the first ``size`` functions, once those are made orthonormal."""
        return self.whitening[:size, :size] @ (self.functions[:size] @ target)

    def coefficients(self, coordinates: np.ndarray) -> np.ndarray:
        return self.whitening[: len(coordinates), : len(coordinates)].T @ coordinates

    def fitted(self, target: np.ndarray, size: int | None = None) -> np.ndarray:
        return self.coefficients(self.coordinates(target, size)) @ self.functions[:size]


def natural_spline(values: np.ndarray, knot: float, low: float, high: float) -> np.ndarray:
    """The cubic that one knot adds to a straight line. It is straight below ``low`` and above ``high``."""
    inside = np.clip(values, low, high)
    past, begun = np.maximum(inside - knot, 0), inside - low
    share, slope = (high - knot) / (high - low), 3 * (high - knot) * (low - knot)
    return past * past * past - share * begun * begun * begun + slope * np.maximum(values - high, 0)


def squash(standard: np.ndarray) -> np.ndarray:
    """A smooth stand-in for the rank, from -1 to 1."""
    return np.tanh(0.6 * standard)


def waves(squashed: np.ndarray, count: int) -> np.ndarray:
    """Ever faster oscillations (Chebyshev polynomials), along a new first axis."""
    out = np.empty((count + 1, *squashed.shape))
    out[0], out[1] = 1.0, squashed * (1.5 - 0.5 * squashed**2)
    twice = 2 * out[1]
    for index in range(2, count + 1):
        np.multiply(twice, out[index - 1], out=out[index])
        out[index] -= out[index - 2]
    return out[1:]


def kernel_features(values: np.ndarray, low: float, high: float, width: float) -> np.ndarray:
    """Nyström features, whose inner products are a Gaussian kernel. ``width`` is a share of ``high - low``."""
    landmarks, whitening = _landmarks(width)
    return np.exp(-0.5 * ((((values - low) / (high - low))[:, None] - landmarks) / width) ** 2) @ whitening


@cache
def _landmarks(width: float) -> tuple[np.ndarray, np.ndarray]:
    landmarks = np.linspace(0, 1, _LANDMARKS)
    strengths, axes = np.linalg.eigh(np.exp(-0.5 * ((landmarks[:, None] - landmarks) / width) ** 2))
    kept = strengths > 1e-5 * strengths[-1]
    return landmarks, axes[:, kept] / np.sqrt(strengths[kept])
