"""A pair's rows, made fit for scoring. Each column is treated by itself, so neither order nor units can matter."""

import zlib
from dataclasses import dataclass

import numpy as np

from ..stats import Variable, complete_rows, ranks, standardised, thinned
from .pair import Pair

MOST_ROWS = 5000
FEWEST_ROWS = 30
_FEWEST_NUMBERS = 8
"""A column with fewer distinct values is discrete: noise cannot be added to it."""
_FARTHEST = 6.0
"""In standard deviations. Values beyond it are drawn in, so that one typing error cannot decide a direction."""


@dataclass(frozen=True, eq=False)
class Side:
    values: np.ndarray
    """Standardised. Rounded values are spread over the interval that they stand for."""
    exact: Variable
    """Standardised only."""

    @property
    def discrete(self) -> bool:
        return self.exact.nominal or self.exact.levels < _FEWEST_NUMBERS


def usable_rows(pair: Pair) -> np.ndarray:
    return complete_rows((pair.x.values, pair.y.values))


def chosen_rows(pair: Pair, seed: int) -> np.ndarray:
    return thinned(usable_rows(pair), MOST_ROWS, seed)


def sides(pair: Pair, rows: np.ndarray, seed: int) -> tuple[Side, Side]:
    return _side(pair.x, pair.y, rows, seed), _side(pair.y, pair.x, rows, seed)


def _side(variable: Variable, other: Variable, rows: np.ndarray, seed: int) -> Side:
    values = variable.values[rows]
    if variable.nominal:  # categories go in the order of the other column's mean
        codes = np.unique(values, return_inverse=True)[1]
        means = np.bincount(codes, _unit_free(other.values[rows])) / np.bincount(codes)
        values = ranks(means)[codes].astype(float)
    exact = Variable(variable.name, _unit_free(values), variable.nominal)
    step = np.median(np.diff(exact.distinct)) if exact.levels > 1 else 0.0
    # Each column has its own draw: a shared one would make the two look dependent.
    random = np.random.default_rng([seed, zlib.crc32(exact.codes.astype("<i8").tobytes())])
    spread = standardised(exact.values + step * random.uniform(-0.5, 0.5, len(rows))).clip(-_FARTHEST, _FARTHEST)
    return Side(standardised(spread), exact)


def _unit_free(values: np.ndarray) -> np.ndarray:
    """Rounding removes the last trace of a change of units."""
    return standardised(values).round(9)
