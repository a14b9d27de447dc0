"""The default way to combine the sources: each adds a bounded amount to the log-odds.

The data's part is a logistic regression with no intercept, so that swapping a pair changes the sign alone. Clear
evidence enters at a fixed weight: real pairs seldom show it, so a calibration could learn to ignore it. The model's
part is fitted on top, and can weaken clear evidence but not overturn it.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from .scores import DATA_SOURCES, MODEL, STRONGEST_EVIDENCE
from .scoreset import COLUMN, Evidence

_WEIGHED = tuple(name for name in DATA_SOURCES if name not in ("random_forest", "knn", "clear"))
_COLUMNS = [COLUMN[name] for name in _WEIGHED]
_UNCALIBRATED_BOUND, _UNCALIBRATED_SLOPE = 2.0, 0.8
_BOUNDS = np.arange(1.0, 5.1)
_SLOPES = np.array([0.0, *np.geomspace(0.03, 12, 40)])


@dataclass(frozen=True)
class FusionPriors:
    """What is not fitted. The priors are those that `benchmarks.direction_forms` chooses in every nested fold."""

    network_prior: float = 0.2
    other_priors: float = 0.2
    prior_spread: float = 0.1
    clear: float = 1.0
    """The weight of clear evidence."""
    most_undone: float = 0.7
    """The share of clear evidence that a model can cancel."""
    doubt: float = 1.7
    """A vote this many times the size of a guess counts for half."""


_USUAL = FusionPriors()


class ScoreFusion:
    def __init__(
        self,
        evidence: Evidence,
        data_temperature: float = 1.0,
        with_model: bool = True,
        calibrated: bool = True,
        form: FusionPriors = _USUAL,
    ) -> None:
        """Without ``calibrated``, the model to come is not the one that voted in ``evidence``."""
        margins, weights = evidence.margins, evidence.weights / evidence.weights.mean()
        sizes = (np.abs(column[column != 0]) for column in margins[:, _COLUMNS].T)
        self._scales = np.array([np.median(size) if len(size) else np.inf for size in sizes])
        self._scales[_WEIGHED.index("network")] = 2.0  # it speaks in log-odds already
        clear = form.clear * margins[:, COLUMN["clear"]]
        self._weights = _fit_weights(self._bounded(margins), clear, weights, form) / data_temperature
        self._clear, self._form = form.clear / data_temperature, form
        self._bound, self._slope, self._guessing = _UNCALIBRATED_BOUND, _UNCALIBRATED_SLOPE * with_model, 0.0
        if with_model and calibrated:
            self._slope, self._guessing = 0.0, evidence.guessing
            self._fit_model(margins, weights, evidence.steepest)

    def _fit_model(self, margins: np.ndarray, weights: np.ndarray, steepest: float | None) -> None:
        bounds, slopes = (grid.ravel() for grid in np.meshgrid(_BOUNDS, _SLOPES.clip(0, steepest)))
        totals = self.log_odds(margins) + self._model_part(margins, bounds[:, None], slopes[:, None])
        # The prior keeps a few easy pairs from making every vote a certainty.
        best = (np.logaddexp(0, -totals) @ weights + (np.log1p(slopes) / 2) ** 2 / 2 + (bounds / 3) ** 2 / 2).argmin()
        self._bound, self._slope = float(bounds[best]), float(slopes[best])

    @property
    def weights(self) -> dict[str, float]:
        """The most that each source can add."""
        weights = dict(zip(_WEIGHED, self._weights.tolist(), strict=True))
        return {**weights, "clear": STRONGEST_EVIDENCE * self._clear, MODEL: self._bound if self._slope else 0.0}

    def parts(self, scores: np.ndarray) -> np.ndarray:
        """What each source adds to each pair's log-odds."""
        parts = np.zeros_like(scores)
        parts[:, _COLUMNS] = self._bounded(scores) * self._weights
        parts[:, COLUMN["clear"]] = scores[:, COLUMN["clear"]] * self._clear
        parts[:, COLUMN[MODEL]] = self._model_part(scores, self._bound, self._slope)
        return parts

    def log_odds(self, scores: np.ndarray) -> np.ndarray:
        return self.parts(scores).sum(axis=1)

    def _bounded(self, scores: np.ndarray) -> np.ndarray:
        return np.tanh(scores[:, _COLUMNS] / self._scales)

    def _model_part(self, scores: np.ndarray, bound: np.ndarray | float, slope: np.ndarray | float) -> np.ndarray:
        """A vote no larger than the model gives to nonsense counts for little."""
        vote = scores[:, COLUMN[MODEL]]
        believed = np.abs(vote) ** 5 / (vote**4 + (self._form.doubt * self._guessing) ** 4 + 1e-24)
        size = bound * np.tanh(slope * believed / bound)
        against = (-np.sign(vote) * scores[:, COLUMN["clear"]]).clip(min=0)
        clarity = np.minimum(2 * against / STRONGEST_EVIDENCE, 1)
        return np.sign(vote) * (size - clarity * (size - self._form.most_undone * against * self._clear).clip(min=0))


def _fit_weights(features: np.ndarray, offset: np.ndarray, weights: np.ndarray, form: FusionPriors) -> np.ndarray:
    """No weight is negative: a score that is mostly wrong on a few pairs is ignored, not turned round."""
    prior = np.array([form.network_prior if name == "network" else form.other_priors for name in _WEIGHED])

    def loss(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
        margins, departure = features @ coefficients + offset, (coefficients - prior) / form.prior_spread
        gradient = departure / form.prior_spread - (weights * expit(-margins)) @ features
        return weights @ np.logaddexp(0, -margins) + departure @ departure / 2, gradient

    return minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=[(0, None)] * len(_WEIGHED)).x
