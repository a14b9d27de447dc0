"""The fast test: are the features of two variables correlated?

The correlations fall into four blocks: level with level, the level of either with the shape of the other, and shape
with shape. Each block's sum of squares is referred to a gamma that matches three moments of its null distribution,
estimated from the rows' own products so that noise may vary with the conditioning set. The smallest p-value, weighted
by Šidák's rule, is the test's: one plain dependence is not diluted by the many that are absent.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy.special import gammaincc

from .blocks import Blocks
from .conditioning import ConditioningBasis
from .features import WEIGHTS, ResidualFeatures
from .results import IndependenceResult

_SHARES = np.array([[0.46, 0.22], [0.22, 0.10]])
"""Of the significance level: rows are the level and the shape of one variable, columns those of the other."""
_MOST_PRODUCTS = 400
_ENTRIES_AT_ONCE = 1_000_000

_Shape = tuple[int, bool]
"""The number of features, and whether the variable is ordered."""


def compare(
    pairs: list[tuple[ResidualFeatures, ResidualFeatures]], basis: ConditioningBasis
) -> list[IndependenceResult]:
    alike: dict[tuple[_Shape, _Shape], list[int]] = defaultdict(list)
    for index, (a, b) in enumerate(pairs):
        width_a, width_b = len(a.values), len(b.values)
        if width_a * width_b > _MOST_PRODUCTS:  # two categories with many levels: keep the commonest
            most = max(int(_MOST_PRODUCTS**0.5), _MOST_PRODUCTS // min(width_a, width_b))
            width_a, width_b = min(width_a, most), min(width_b, most)
        alike[(width_a, a.ordered), (width_b, b.ordered)].append(index)
    outcomes: dict[int, IndependenceResult] = {}
    for shapes, indices in alike.items():
        step = max(1, _ENTRIES_AT_ONCE // (shapes[0][0] * shapes[1][0]) ** 2)
        for start in range(0, len(indices), step):
            part = indices[start : start + step]
            outcomes.update(zip(part, _compare_alike([pairs[i] for i in part], *shapes, basis), strict=True))
    return [outcomes[index] for index in range(len(pairs))]


def _compare_alike(
    pairs: list[tuple[ResidualFeatures, ResidualFeatures]], x: _Shape, y: _Shape, basis: ConditioningBasis
) -> Iterator[IndependenceResult]:
    rows, size = len(basis.leverage), x[0] * y[0]
    # Fitting shrinks the residuals of the rows that it leans on; undo that in the estimate of the variance.
    inflation = 1 / np.sqrt(np.maximum(1 - basis.leverage, 0.05))
    cross, covariance = np.empty((len(pairs), x[0], y[0])), np.empty((len(pairs), size, size))
    alive = np.empty(cross.shape, dtype=bool)
    products, widening = np.empty((size, rows)), np.ones((len(pairs), size))
    blocks = basis.background and Blocks(basis.background.timeline)
    for index, (a, b) in enumerate(pairs):
        first, second = a.values[: x[0]], b.values[: y[0]]
        cross[index], alive[index] = first @ second.T, a.alive[: x[0], None] & b.alive[: y[0]]
        np.multiply((first * inflation)[:, None], second, out=products.reshape(x[0], y[0], rows))
        covariance[index] = products @ products.T
        if blocks:
            widening[index] = blocks.widening(products)

    # Rare events that never happen to coincide would show almost no variance: allow at least that of independent rows.
    diagonal = np.arange(size)
    least = alive.reshape(-1, size) / (rows - basis.leverage.sum())
    covariance[:, diagonal, diagonal] = np.maximum(covariance[:, diagonal, diagonal], least)

    p_values = _p_values(cross.reshape(-1, size) / widening, covariance, x, y)
    effects = np.minimum(np.linalg.svd(cross, compute_uv=False)[:, 0], 1)
    slopes = np.clip(cross[:, 0, 0], -1, 1)
    for p_value, effect, slope in zip(p_values.tolist(), effects.tolist(), slopes.tolist(), strict=True):
        yield IndependenceResult(p_value, effect, rows, slope if x[1] and y[1] else None)


def _parts(shape: _Shape) -> tuple[np.ndarray, np.ndarray]:
    """For each feature, 0 if it is a level and 1 if a shape; and its weight."""
    width, ordered = shape
    return (np.minimum(np.arange(width), 1), WEIGHTS) if ordered else (np.zeros(width, dtype=int), np.ones(width))


def _p_values(cross: np.ndarray, covariance: np.ndarray, x: _Shape, y: _Shape) -> np.ndarray:
    (part_x, weights_x), (part_y, weights_y) = _parts(x), _parts(y)
    members = (2 * part_x[:, None] + part_y).ravel() == np.arange(4)[:, None]
    weights = np.outer(weights_x, weights_y).ravel()
    covariance = covariance * (np.outer(weights, weights) * (members.T @ members))
    powers = (
        covariance.diagonal(axis1=1, axis2=2),
        (covariance**2).sum(2),
        (covariance @ covariance * covariance).sum(2),
    )
    mean, second, third = (power @ members.T for power in powers)
    present = mean > 0
    second, third = np.where(present, second, 1), np.where(present, third, 1)

    # Hall, Buckley and Eagleson's approximation to a weighted sum of chi-squares.
    shape = second**3 / third**2 / 2
    excess = ((cross * weights) ** 2 @ members.T - mean) * np.sqrt(shape / (2 * second))
    blocks = np.minimum(gammaincc(shape, np.maximum(shape + excess, 0)), 1 - 1e-12)

    shares = _SHARES.ravel() / (present @ _SHARES.ravel())[:, None]
    return -np.expm1(np.where(present, np.log1p(-blocks) / shares, -np.inf).max(1))
