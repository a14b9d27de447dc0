"""The functions of a conditioning set that are taken out of a variable before it is tested.

Whatever they miss in both variables looks like dependence, and each one costs a row's worth of power. So they grow
with the rows, most useful first: straight lines and levels, products, a free curve in each variable, then radial bumps
for what the variables do together. They stop growing at 2,000 rows: past that the effect floor covers what they miss.
"""

import itertools
import math
from collections.abc import Iterable, Iterator

import numpy as np
from scipy.linalg import blas

from ..stats import FEW_LEVELS, Background, Basis, Variable, cells, squash, waves

_MOST_CURVED = 120
_ROWS_PER_FUNCTION = 4
_FULL_SIZE_ROWS = 2000
_WAVES_ALONE, _WAVES_EACH, _BUMPS = 90, 18, 40
"""At full size. They shrink with the square root of the rows."""
_IN_A_SERIES = 0.3
"""Fine curves in a slow variable act like a level for each stretch of time, which biases a test between lags."""


def parameters(given: list[Variable]) -> int:
    """The size of the plainest fit on these variables."""
    return 1 + sum(variable.levels - 1 if variable.unordered else 1 for variable in given)


class ConditioningBasis(Basis):
    """Orthonormal functions of the conditioning variables, and lines in the ``past``, beyond the background."""

    def __init__(
        self, given: list[Variable], rows: int, background: Background | None = None, past: Iterable[Variable] = ()
    ) -> None:
        self.background, held = background, background.leverage if background else np.zeros(rows)
        size = _IN_A_SERIES if background and background.timeline.ordered else 1.0
        lines = (v.indicators(v.levels - 1) if v.unordered else [v.tamed, *[v.standard] * v.skewed] for v in past)
        functions = np.vstack([np.ones((1, rows)), *_blocks(given, rows, round(held.sum()), size), *lines])
        super().__init__(background.take_out(functions) if background else functions)
        self.functions = blas.dtrmm(1.0, self.whitening, self.functions.T, side=1, lower=1, trans_a=1, overwrite_b=1).T
        self.whitening = np.eye(len(self.functions))
        self.leverage = np.einsum("ij,ij->j", self.functions, self.functions) + held
        self._lines = self.functions[1 : parameters(given)]

    def take_out(self, values: np.ndarray) -> np.ndarray:
        """What the functions cannot explain, along the last axis. The argument may be overwritten."""
        if not values.size:
            return values
        values = self.background.take_out(values) if self.background else values
        flat, functions = values.reshape(-1, values.shape[-1]).T, self.functions.T
        weights = blas.dgemm(1.0, functions, flat, trans_a=1)
        return blas.dgemm(-1.0, functions, weights, 1.0, flat, overwrite_c=1).T.reshape(values.shape)

    def trend(self, values: np.ndarray) -> np.ndarray:
        """The standardised straight-line fit of each row."""
        weights = values @ self._lines.T
        weights /= np.linalg.norm(weights, axis=1, keepdims=True) / math.sqrt(values.shape[1]) + 1e-7
        return weights @ self._lines


def _blocks(given: list[Variable], rows: int, spent: int, size: float) -> list[np.ndarray]:
    if not given:
        return []
    lines = [v.indicators(v.levels - 1) if v.unordered else v.tamed[None] for v in given]
    blocks = list(lines)
    room = min((rows - spent) // _ROWS_PER_FUNCTION - parameters(given), _MOST_CURVED)
    smooth = [v for v in given if not v.unordered and v.levels > FEW_LEVELS]
    if not smooth:
        combinations = Variable("", cells(given, rows))
        if combinations.levels <= room:
            return [*blocks, combinations.indicators(combinations.levels - 1)]
    for block in _polynomials(given, lines, room):
        if len(block) <= room:
            blocks.append(block)
            room -= len(block)
    size, alone = size * math.sqrt(min(1, rows / _FULL_SIZE_ROWS)), len(given) == 1
    count = int(min(size * _WAVES_ALONE, room) if alone else min(size * _WAVES_EACH, 0.6 * room / max(len(smooth), 1)))
    for variable in smooth if count > 0 else ():
        few = variable.levels <= count
        blocks.append(variable.indicators(variable.levels - 2) if few else waves(squash(variable.tamed), count))
        room -= len(blocks[-1])
    if not alone and room > 0:
        blocks.append(_bumps(given, min(room, int(size * _BUMPS))))
    return blocks


def _polynomials(given: list[Variable], lines: list[np.ndarray], room: int) -> Iterator[np.ndarray]:
    """A skewed variable enters both tamed, for relations that multiply, and as it is, for those that add."""
    ordered = [v for v in given if not v.unordered and v.levels > 2]
    smooth = [v for v in ordered if v.levels > FEW_LEVELS]
    yield from (v.standard[None] for v in smooth if v.skewed)
    yield from (v.indicators(1) for v in smooth if v.tied)
    yield from (v.tamed[None] ** 2 for v in ordered)
    for a, b in sorted(itertools.combinations(lines, 2), key=lambda pair: len(pair[0]) * len(pair[1])):
        if len(a) * len(b) <= room:
            yield (a[:, None] * b).reshape(len(a) * len(b), -1)
    for u, v in itertools.combinations_with_replacement(ordered, 2):
        if u.skewed or v.skewed:
            yield (u.standard * v.standard)[None]
    yield from (v.indicators(v.levels - 3) for v in ordered if 3 < v.levels <= FEW_LEVELS)
    yield from ((v.tamed**2 * v.tamed)[None] for v in smooth)


def _bumps(given: list[Variable], count: int) -> np.ndarray:
    """Gaussian kernels centred on rows spaced evenly through the sorted data, so that no seed is needed."""
    points = np.vstack([1.5 * v.indicators(_MOST_CURVED) if v.unordered else v.tamed[None] for v in given])
    points /= math.sqrt(len(given))
    order = np.argsort(cells(given, points.shape[1]))
    centres = points[:, order[np.linspace(0, len(order) - 1, count).astype(int)]]
    left = np.vstack([2 * centres, -(centres**2).sum(0), -np.ones(count)])
    bumps = left.T @ np.vstack([points, np.ones(len(order)), (points**2).sum(0)])  # minus the squared distances
    return np.exp(bumps, out=bumps)
