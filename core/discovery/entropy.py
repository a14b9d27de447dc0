"""How unpredictable a variable is, in nats a row, given some predictors.

Summed over a graph's variables this is minus the graph's log-likelihood. Variance alone would be the same for a pair's
two directions; entropy also sees the residual's shape, and the true direction leaves the more orderly residual.
"""

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.special import digamma, softmax

_RIDGE = 1e-9
_EXACT = 2e-3
"""A residual smaller than this share of the terms that it balances is rounding error."""
_NARROWEST_SPIKE = 0.12
"""No density is credited beyond one over this many standard deviations, so that ties cannot decide a graph."""
_TYPICAL_SPREAD = 0.15


def entropy(values: np.ndarray) -> float:
    """Differential entropy from the spacings of the sorted values."""
    rows = len(values)
    step = max(2, int(np.sqrt(rows) / 2))
    ordered, place = np.sort(values), np.arange(rows)
    low, high = np.maximum(place - step, 0), np.minimum(place + step, rows - 1)
    widths = (ordered[high] - ordered[low]) * rows / (high - low)
    floor = _NARROWEST_SPIKE * np.abs(ordered - ordered[rows // 2]).mean() + 1e-300
    return float(np.log(np.maximum(widths, floor)).mean() + np.log(2 * step) - digamma(2 * step))


def parameter_cost(rows: int) -> float:
    """What one fitted number costs, in nats a row. Half of BIC's, since every edge also pays a penalty of its own."""
    return float(0.25 * np.log(rows) / rows)


class NestedFit:
    """Least squares on the first ``k`` columns of a centred design, for any ``k``, from one factorisation."""

    def __init__(self, design: np.ndarray) -> None:
        self._design = design
        gram = design.T @ design
        gram[np.diag_indices_from(gram)] += _RIDGE * len(design)
        self._factor = cholesky(gram, lower=True, check_finite=False)

    def scores(self, target: np.ndarray) -> np.ndarray:
        """The target's coordinates along the orthonormalised columns."""
        return solve_triangular(self._factor, self._design.T @ target, lower=True, check_finite=False)

    def fitted(self, scores: np.ndarray, columns: int) -> tuple[np.ndarray, np.ndarray]:
        """The fitted values and the coefficients."""
        factor = self._factor[:columns, :columns]
        coefficients = solve_triangular(factor.T, scores[:columns], check_finite=False)
        return self._design[:, :columns] @ coefficients, coefficients


def numeric_entropy(target: np.ndarray, grain: np.ndarray, design: np.ndarray, sizes: list[int]) -> float:
    """The entropy of a standardised target's residual, under the best design of the first ``sizes`` columns.

    ``grain`` is a fixed draw that spreads rounded values over the interval that they stand for.
    """
    rows = len(target)
    if not design.shape[1]:
        return entropy(target + grain)
    fit, cost = NestedFit(design), parameter_cost(rows)
    scores = fit.scores(target)
    left = np.maximum(1 - np.cumsum(scores**2) / rows, _EXACT**2)
    # Twice the cost in choosing a design: a column that fits only noise gains half of one over the rows.
    size = min(sizes, key=lambda k: 0.5 * np.log(left[k - 1]) + 2 * cost * k)
    fitted, coefficients = fit.fitted(scores, size)
    residual = target - fitted + grain
    # With a floor tied to all the terms, an exact identity costs the same whichever of its variables is the effect.
    floor = _EXACT * np.sqrt(1 + min(float(np.sum(coefficients[: sizes[0]] ** 2)), 1e3))
    exact = float(np.log(floor * np.sqrt(2 * np.pi * np.e)))
    if residual.std() < floor:
        return exact + cost * size
    plain = entropy(residual)
    size_of_noise = np.log(np.abs(residual) + _TYPICAL_SPREAD * np.abs(residual).mean())
    log_scale = fit.fitted(fit.scores(size_of_noise - size_of_noise.mean()), size)[0]
    log_scale = np.clip(1.4 * log_scale, -2, 2)  # the offset inside the logarithm flattens the slope by about this
    scaled = entropy(residual * np.exp(-log_scale)) + log_scale.mean() + 2 * cost * size
    return max(exact, min(plain, float(scaled))) + cost * size


def class_entropy(levels: np.ndarray, design: np.ndarray, sizes: list[int]) -> float:
    """The log loss of predicting classes: linear discriminants, sharpened and shifted by a few Newton steps."""
    rows = len(levels)
    hits = np.eye(levels.max() + 1)[levels]
    shares = hits.mean(axis=0)
    unaided = float(-(shares * np.log(shares)).sum())
    if not design.shape[1] or len(shares) < 2:
        return unaided
    fit, cost = NestedFit(design), parameter_cost(rows) * (len(shares) - 1)
    scores = fit.scores(hits - shares)
    losses = []
    for size in sizes:
        means = scores[:size] / (rows * shares) * np.sqrt(rows)  # of each class, in whitened coordinates
        within = np.eye(size) * (1 + 1e-3) - (means * shares) @ means.T
        discriminants = fit.fitted(np.linalg.solve(within, means) * np.sqrt(rows), size)[0]
        losses.append(_sharpened_loss(discriminants / (discriminants.std() + 1e-12), hits, shares) + 2 * cost * size)
    return min(losses)


def _sharpened_loss(discriminants: np.ndarray, hits: np.ndarray, shares: np.ndarray) -> float:
    def evaluate(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        chances = softmax(parameters[0] * discriminants + parameters[1:], axis=1)
        return float(-np.log((chances * hits).sum(axis=1) + 1e-12).mean()), chances

    parameters = np.array([0.0, *np.log(shares)])
    loss, chances = evaluate(parameters)
    for _ in range(12):
        offsets = discriminants - (chances * discriminants).sum(axis=1, keepdims=True)
        gradient = np.array([((chances - hits) * discriminants).sum(), *(chances - hits).sum(axis=0)])
        cross = (chances * offsets).sum(axis=0)
        curvature = np.block(
            [
                [(chances * offsets**2).sum(), cross],
                [cross[:, None], np.diag(chances.sum(axis=0)) - chances.T @ chances],
            ]
        )
        step = np.linalg.solve(curvature + 1e-3 * np.eye(len(parameters)), gradient)
        trials = ((parameters - step / shrink, *evaluate(parameters - step / shrink)) for shrink in (1, 4, 16))
        better = next((trial for trial in trials if trial[1] < loss - 1e-4), None)
        if better is None:
            break
        parameters, loss, chances = better
    return loss
