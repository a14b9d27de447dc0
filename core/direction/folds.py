"""Predicting pairs from fits that did not see their group, and the temperature that such predictions call for."""

from collections.abc import Callable, Iterator

import numpy as np

from .metrics import Predictions
from .scoreset import Evidence

Rule = Callable[[np.ndarray], np.ndarray]
"""From scores, a row a pair, to log-odds."""
OUTER_FOLDS, INNER_FOLDS = 10, 5
TEMPERATURES = np.geomspace(0.1, 10, 401)
_PULL_TO_ONE = 1.0
"""The weight, in pairs, of a prior on log T. Without it a set with no errors would drive T to its bound."""


def folds(groups: np.ndarray, count: int) -> Iterator[np.ndarray]:
    """For each fold, which pairs it holds; none if there is one group. The largest group goes to the emptiest fold."""
    sizes = np.bincount(groups)
    filled, fold_of = np.zeros(min(count, len(sizes))), np.zeros(len(sizes), int)
    for group in np.argsort(-sizes, kind="stable"):
        fold_of[group] = filled.argmin()
        filled[fold_of[group]] += sizes[group]
    return (fold_of[groups] == fold for fold in range(len(filled)) if len(filled) > 1)


def out_of_fold(fit: Callable[[Evidence], Rule], evidence: Evidence, count: int) -> Predictions:
    log_odds = np.zeros(len(evidence.truth))
    for held in folds(evidence.groups, count):
        log_odds[held] = fit(evidence.part(~held))(evidence.scores[held])
    return Predictions(log_odds, evidence.truth, evidence.weights)


def loss_curve(predictions: Predictions) -> np.ndarray:
    """At each of `TEMPERATURES`."""
    return predictions.log_loss(TEMPERATURES) + _PULL_TO_ONE * np.log(TEMPERATURES) ** 2 / len(predictions.truth)


def best_temperature(predictions: Predictions) -> float:
    return float(TEMPERATURES[loss_curve(predictions).argmin()])
