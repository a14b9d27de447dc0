"""Fitting one design matrix to one response, with each row's error had it been left out."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import expit

Family = Literal["linear", "gamma", "poisson", "logit"]
"""The middle two have a logarithmic link; they differ in how the spread grows with the mean."""

_RIDGE = 1e-3  # keeps a logistic fit finite where the levels are perfectly separated
_ALONE = 0.999  # a row with this leverage is fitted by a term of its own


def mean_of(family: Family, linear: np.ndarray) -> np.ndarray:
    if family == "linear":
        return linear
    return expit(linear) if family == "logit" else np.exp(np.clip(linear, -60, 60))


def whitener(gram: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Makes columns orthonormal. Directions that are negligible beside the columns' ``sizes`` are dropped."""
    scale = 1 / np.sqrt(np.where(sizes > 0, sizes, 1))
    values, vectors = np.linalg.eigh(gram * scale * scale[:, None])
    kept = values > 1e-11
    return scale[:, None] * vectors[:, kept] / np.sqrt(values[kept])


@dataclass(frozen=True, eq=False)
class Solution:
    """All but the coefficients and the means are of the weighted least-squares problem at convergence."""

    coefficients: np.ndarray
    means: np.ndarray
    root_weights: np.ndarray
    whitener: np.ndarray
    orthonormal: np.ndarray
    residuals: np.ndarray
    leverage: np.ndarray

    def left_out(self, residuals: np.ndarray | None = None, leverage: np.ndarray | float = 0) -> np.ndarray:
        """The residuals without each row's own pull; given others, after terms that add this much leverage."""
        total = self.leverage + leverage
        errors = (self.residuals if residuals is None else residuals) / np.maximum(1 - total, 1 - _ALONE)
        alone = np.maximum(np.abs(self.residuals), self.residuals.std())
        return np.where(total < _ALONE, errors, alone)

    def root_covariance(self) -> np.ndarray:
        """Of the coefficients, whatever the spread of the noise (HC3)."""
        scores = self.orthonormal * self.left_out()[:, None]
        values, vectors = np.linalg.eigh(scores.T @ scores)
        return self.whitener @ (vectors * np.sqrt(values.clip(0)))


def solve(
    design: np.ndarray,
    y: np.ndarray,
    family: Family,
    start: np.ndarray | None = None,
    penalty: np.ndarray | float = 0.0,
) -> Solution:
    """Iteratively reweighted least squares. ``y`` is of order one; ``start`` may lack the last columns.

    ``penalty`` is a matrix: the precision of a prior that draws the coefficients towards zero.
    """
    ridge = _RIDGE * (family in ("logit", "poisson")) * np.eye(design.shape[1]) + penalty
    beta = np.zeros(design.shape[1])
    if start is not None:
        beta[: len(start)] = start
    elif family == "gamma":
        beta = solve(design, np.log(y), "linear").coefficients
    loss = _loss(design @ beta, y, family) + beta @ ridge @ beta / 2
    for _ in range(40):
        means, roots, residuals = _working(design @ beta, y, family)
        weighted = design * roots[:, None]
        gram = weighted.T @ weighted + ridge
        white = whitener(gram, gram.diagonal())
        pull = white.T @ (weighted.T @ residuals - ridge @ beta)
        step = white @ pull
        for _ in range(20):
            trial = _loss(design @ (beta + step), y, family) + (beta + step) @ ridge @ (beta + step) / 2
            if trial <= loss + 1e-9 * abs(loss):
                break
            step /= 2
        beta, loss = beta + step, trial
        if family == "linear" or pull @ pull <= 1e-4 * np.mean(residuals**2) + 1e-20:
            break
    means, _, residuals = _working(design @ beta, y, family)
    orthonormal = weighted @ white
    return Solution(beta, means, roots, white, orthonormal, residuals, np.einsum("ij,ij->i", orthonormal, orthonormal))


def _working(linear: np.ndarray, y: np.ndarray, family: Family) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The means, the roots of the weights, and the weighted residuals."""
    means = mean_of(family, linear)
    if family in ("linear", "gamma"):
        return means, np.ones(len(y)), y - means if family == "linear" else y / means - 1
    roots = np.sqrt(np.maximum(means * (1 - means) if family == "logit" else means, 1e-9))
    return means, roots, (y - means) / roots


def _loss(linear: np.ndarray, y: np.ndarray, family: Family) -> float:
    if family == "linear":
        return float(np.sum((y - linear) ** 2) / 2)
    if family == "logit":
        return float(np.sum(np.logaddexp(0, linear) - y * linear))
    means = mean_of(family, linear)
    return float(np.sum(y / means + linear if family == "gamma" else means - y * linear))
