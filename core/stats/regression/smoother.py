"""Kernel ridge regression on one column, for an effect's mean and for its spread. Residuals are leave-one-out."""

from dataclasses import dataclass

import numpy as np

from ..basis import kernel_features
from ..variable import ranks

_PENALTIES = 10.0 ** np.arange(-3, 4.1, 0.5)
_LARGEST_LEVERAGE = 0.9


@dataclass(frozen=True, eq=False)
class Smooth:
    fitted: np.ndarray
    residuals: np.ndarray
    """Each from a fit that did not see its row."""
    parameters: float
    """The effective number."""


@dataclass(frozen=True, eq=False)
class LocationScale:
    """``effect = mean(cause) + spread(cause) × noise``."""

    mean: np.ndarray
    log_spread: np.ndarray
    noise: np.ndarray
    parameters: float


class Smoother:
    """The kernel is a line, plus a Gaussian on the values, plus one on their ranks, which follows crowded stretches."""

    def __init__(self, cause: np.ndarray) -> None:
        self._design = np.column_stack(
            [
                30 * np.ones_like(cause),
                10 * cause,
                kernel_features(cause, cause.min(), cause.max(), 0.14),
                0.3 * kernel_features(ranks(cause), 0, len(cause) - 1, 0.1),
            ]
        )
        self._even = self._decomposed(np.ones_like(cause))

    def _decomposed(self, scale: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The rotated design, each penalty's gain on each of its columns, and each row's leverage."""
        design = self._design * scale[:, None]
        strengths, axes = np.linalg.eigh(design.T @ design)
        rotated, gains = design @ axes, 1 / (strengths.clip(min=0)[:, None] + _PENALTIES)
        return rotated, gains, rotated**2 @ gains

    def fit(self, target: np.ndarray, scale: np.ndarray | None = None) -> Smooth:
        """The penalty is the one with the least leave-one-out error. Rows are multiplied by ``scale``."""
        rotated, gains, leverage = self._even if scale is None else self._decomposed(scale)
        factor = 1.0 if scale is None else scale
        scaled = target * factor
        fitted = rotated @ (gains * (scaled @ rotated)[:, None])
        residuals = (scaled[:, None] - fitted) / (1 - np.minimum(leverage, _LARGEST_LEVERAGE))
        best = np.einsum("ij,ij->j", residuals, residuals).argmin()
        return Smooth(fitted[:, best] / factor, residuals[:, best] / factor, float(leverage[:, best].sum()))

    def location_scale(self, target: np.ndarray, plain: Smooth) -> LocationScale:
        log_spread = self._log_spread(plain.residuals).fitted
        mean = self.fit(target, np.exp(log_spread.mean() - log_spread))
        spread = self._log_spread(mean.residuals)
        # The offset inside the logarithm flattens the fit; a Gamma regression's step restores it.
        size = np.abs(mean.residuals) * np.exp(-spread.fitted)
        working = spread.fitted + np.minimum(size / (size.mean() + 1e-300), 6) - 1
        spread = self.fit(working - working.mean())
        held_out = working - working.mean() - spread.residuals
        noise = mean.residuals * np.exp(-held_out)
        level = noise.std() + 1e-12
        return LocationScale(mean.fitted, held_out + np.log(level), noise / level, mean.parameters + spread.parameters)

    def _log_spread(self, residuals: np.ndarray) -> Smooth:
        size = np.log(np.abs(residuals) + 0.1 * np.abs(residuals).mean() + 1e-12)
        return self.fit(size - size.mean())
