"""A pair's rows, made fit for scoring. Each column is treated by itself, so neither order nor units can matter."""

import zlib
from dataclasses import dataclass

import numpy as np

from .pair import Pair, Variable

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
    exact: np.ndarray
    """Standardised only."""
    distinct: int
    commonest: float
    """The share of the rows that hold the commonest value."""
    nominal: bool

    @property
    def discrete(self) -> bool:
        return self.nominal or self.distinct < _FEWEST_NUMBERS


def standardised(values: np.ndarray) -> np.ndarray:
    centred = values - values.mean()
    return centred / (centred.std() or 1.0)


def ranks(values: np.ndarray) -> np.ndarray:
    """0, 1, 2, ... from the smallest value up."""
    places = np.empty(len(values), int)
    places[np.argsort(values)] = np.arange(len(values))
    return places


def complete_rows(pair: Pair) -> np.ndarray:
    return np.flatnonzero(np.isfinite(pair.x.values) & np.isfinite(pair.y.values))


def chosen_rows(pair: Pair, seed: int, most: int = MOST_ROWS) -> np.ndarray:
    """The complete rows, or a random sample of them."""
    rows = complete_rows(pair)
    return rows if len(rows) <= most else np.sort(np.random.default_rng(seed).choice(rows, most, replace=False))


def sides(pair: Pair, rows: np.ndarray, seed: int) -> tuple[Side, Side]:
    return _side(pair.x, pair.y, rows, seed), _side(pair.y, pair.x, rows, seed)


def _side(variable: Variable, other: Variable, rows: np.ndarray, seed: int) -> Side:
    values = variable.values[rows]
    if variable.nominal:  # categories go in the order of the other column's mean
        codes = np.unique(values, return_inverse=True)[1]
        means = np.bincount(codes, _unit_free(other.values[rows])) / np.bincount(codes)
        values = ranks(means)[codes].astype(float)
    levels, codes, counts = np.unique(_unit_free(values), return_inverse=True, return_counts=True)
    step = np.median(np.diff(levels)) if len(levels) > 1 else 0.0
    # Each column has its own draw: a shared one would make the two look dependent.
    grain = np.random.default_rng([seed, zlib.crc32(codes.astype("<i8").tobytes())]).uniform(-0.5, 0.5, len(rows))
    spread = standardised(levels[codes] + step * grain).clip(-_FARTHEST, _FARTHEST)
    return Side(standardised(spread), levels[codes], len(levels), float(counts.max() / len(rows)), variable.nominal)


def _unit_free(values: np.ndarray) -> np.ndarray:
    """Rounding removes the last trace of a change of units."""
    return standardised(values / (np.abs(values).max() or 1.0)).round(9)
