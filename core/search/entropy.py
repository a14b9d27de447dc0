"""How unpredictable a variable is, in nats a row, given some predictors.

Summed over a graph's variables this is minus the graph's log-likelihood. Variance alone would be the same for a pair's
two directions; entropy also sees the residual's shape, and the true direction leaves the more orderly residual.

A search makes these fits tens of thousands of times, so they avoid numpy's slower conveniences, such as ``mean``.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial.legendre import legvander
from scipy.special import digamma

from ..stats import Basis, ranks

_EXACT = 2e-3
"""A residual smaller than this share of the terms that it balances is rounding error."""
_NARROWEST_SPIKE = 0.12
"""No density is credited beyond one over this many standard deviations, so that ties cannot decide a graph."""
_TYPICAL_SPREAD = 0.15


class Noise(NamedTuple):
    entropy: float
    values: np.ndarray | None = None
    """None where nothing was fitted, or nothing is left."""
    basis: Basis | None = None

    @property
    def dependence(self) -> float | None:
        """How much the predictors still tell about the noise's level and shape, beyond chance, in nats a row."""
        if self.values is None or self.basis is None:
            return None
        rows = len(self.values)
        shapes = legvander((2 * ranks(self.values) + 1) / rows - 1, 4)[:, 1:] * np.sqrt([3, 5, 7, 9])
        coordinates = self.basis.coordinates(shapes)
        return max(0.0, (np.vdot(coordinates, coordinates) - coordinates.size) / (2 * rows))


@lru_cache(maxsize=32)
def _windows(rows: int) -> tuple[int, np.ndarray, np.ndarray, float]:
    """How far each spacing reaches, what turns it into a width, weights for the spread, and the estimate's bias."""
    step, place = min(max(2, int(math.sqrt(rows) / 2)), rows // 2), np.arange(rows)
    spans = np.minimum(place + step, rows - 1) - np.maximum(place - step, 0)
    about_median = np.sign(place - rows // 2) / rows
    about_median[rows // 2] = -about_median.sum()
    return step, rows / spans, _NARROWEST_SPIKE * about_median, math.log(2 * step) - digamma(2 * step)


def entropy(values: np.ndarray) -> float:
    """Differential entropy from the spacings of the sorted values."""
    step, scale, spike, bias = _windows(len(values))
    padded = np.empty(len(values) + 2 * step)
    ordered = padded[step:-step]
    ordered[:] = values
    ordered.sort()
    padded[:step], padded[-step:] = ordered[0], ordered[-1]
    widths = padded[2 * step :] - padded[: -2 * step]
    widths *= scale
    np.maximum(widths, abs(spike @ ordered) + 1e-300, out=widths)
    return float(np.log(widths, out=widths).sum()) / len(values) + bias


def parameter_cost(rows: int) -> float:
    """What one fitted number costs, in nats a row. Half of BIC's, since every edge also pays a penalty of its own."""
    return 0.25 * math.log(rows) / rows


def numeric_noise(target: np.ndarray, grain: np.ndarray, basis: Basis | None, sizes: list[int]) -> Noise:
    """What is left of a standardised target, under the best fit on the first ``sizes`` centred functions."""
    if basis is None:
        return Noise(entropy(target + grain))
    rows, cost, coordinates = len(target), parameter_cost(len(target)), basis.coordinates(target)
    left = 1 - (coordinates * coordinates).cumsum() / rows
    # Twice the cost in choosing a size: a function that fits only noise gains half of one over the rows.
    size = min(sizes, key=lambda k: 0.5 * math.log(max(left[k - 1], _EXACT**2)) + 2 * cost * k)
    coefficients = basis.coefficients(coordinates[:size])
    residual = target + grain - coefficients @ basis.functions[:size]
    # With a floor tied to all the terms, an exact identity costs the same whichever of its variables is the effect.
    floor = _EXACT * math.sqrt(1 + min(coefficients[: sizes[0]] @ coefficients[: sizes[0]], 1e3))
    exact = math.log(floor * math.sqrt(2 * math.pi * math.e))
    if residual @ residual < rows * floor**2:
        return Noise(exact + cost * size)
    noise = np.abs(residual)
    noise += _TYPICAL_SPREAD * noise.sum() / rows
    # The offset inside the logarithm flattens the slope by about 1.4.
    shrink = (-1.4 * basis.fitted(np.log(noise, out=noise), size)).clip(-2, 2)
    evened = residual * np.exp(shrink)
    plain, scaled = entropy(residual), entropy(evened) - shrink.sum() / rows + 2 * cost * size
    return Noise(max(exact, min(plain, scaled)) + cost * size, residual if plain <= scaled else evened, basis)


def class_entropy(counts: np.ndarray, functions: np.ndarray, sizes: list[int]) -> float:
    """The log loss of predicting classes: by a table of chances, or by linear discriminants, sharpened and shifted.

    ``counts`` has a row for each class. Each of its columns stands for the rows that share that of the ``functions``.
    """
    weights, totals = counts.sum(axis=0), counts.sum(axis=1)
    rows = round(totals.sum())
    shares = totals / rows
    unaided = float(-shares @ np.log(shares))
    if not sizes or len(shares) < 2:
        return unaided
    # Where the cells are few, each can have chances of its own, however the causes interact.
    cost, seen = parameter_cost(rows) * (len(shares) - 1), counts[counts > 0]
    by_cell = float(weights @ np.log(weights) - seen @ np.log(seen)) / rows
    losses = [by_cell + 2 * cost * (len(weights) - 1)]
    if len(weights) - 1 <= sizes[0]:  # no other fit is plainer
        return losses[0]
    basis = Basis(functions * np.sqrt(weights))
    means = basis.whitening @ (functions @ counts.T) * (math.sqrt(rows) / totals)  # of each class, whitened
    within = np.eye(len(means)) * (1 + 1e-3) - (means * shares) @ means.T
    for size in sizes:
        directions = np.linalg.solve(within[:size, :size], means[:size])
        discriminants = basis.coefficients(directions * math.sqrt(rows)).T @ functions[:size]
        start = np.append(1.0, np.log(shares) - (directions * means[:size]).sum(axis=0) / 2)
        losses.append(_sharpened_loss(discriminants, counts / rows, start, unaided) + 2 * cost * size)
    return min(losses)


def _sharpened_loss(discriminants: np.ndarray, hits: np.ndarray, start: np.ndarray, unaided: float) -> float:
    """Fits one slope, and an intercept for each class. ``hits`` sum to one."""
    weights, seen = hits.sum(axis=0), np.append(np.vdot(hits, discriminants), hits.sum(axis=1))

    def evaluate(parameters: np.ndarray) -> tuple[np.ndarray, float, np.ndarray]:
        logits = parameters[0] * discriminants + parameters[1:, None]
        highest = logits.max(axis=0)
        chances = np.exp(logits - highest)
        total = chances.sum(axis=0)
        return parameters, float(weights @ (np.log(total) + highest) - parameters @ seen), chances / total

    parameters, loss, chances = evaluate(start)
    if loss > unaided:  # nearly separate classes make the discriminants far too sure
        parameters, loss, chances = evaluate(np.append(0.0, np.log(seen[1:])))
    curvature = np.empty((len(start), len(start)))
    for _ in range(12):
        weighted, typical = chances * weights, (chances * discriminants).sum(axis=0)
        offsets, expected = discriminants - typical, weighted.sum(axis=1)
        pulls = weighted * offsets
        curvature[0, 0], curvature[1:, 1:] = np.vdot(pulls, offsets), np.diag(expected) - weighted @ chances.T
        curvature[0, 1:] = curvature[1:, 0] = pulls.sum(axis=1)
        curvature.flat[:: len(start) + 1] += 1e-6
        gradient = np.append(weights @ typical, expected) - seen
        step = np.linalg.solve(curvature, gradient)
        if (promised := gradient @ step / 2) < 1e-3:  # so close that the parabola is as good as a fit
            return loss - promised
        trials = (evaluate(parameters - step / shrink) for shrink in (1, 4, 16))
        if (better := next((trial for trial in trials if trial[1] < loss - 1e-4), None)) is None:
            break
        parameters, loss, chances = better
    return loss
