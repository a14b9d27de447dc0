"""Shapes that no smooth curve follows: the largest or smallest of several inputs, a threshold, and codes.

There are too many to try each, so those that a fit's residuals point to are picked out first.
"""

import itertools
from collections.abc import Iterator

import numpy as np

from ..variable import FEW_LEVELS
from .solving import Solution
from .terms import Columns, Term, TermBuilder, among, times

_FEWEST_ROWS = 5
_MOST_RIVALS, _MOST_SEARCHED = 6, 16
_MOST_CODES = 250
_WIDE_GAP = 0.15  # of an input's range
_SEARCH_PRICE = 10  # the best of many tries gains about this much by chance, on the scale of a chi-square


class Bends:
    def __init__(self, basis: TermBuilder, columns: Columns, strongest_first: list[int]) -> None:
        self._basis, self._columns, self._leading = basis, columns, strongest_first[:_MOST_RIVALS]
        places = [place for place in strongest_first if basis.curves(place)][:_MOST_SEARCHED]
        self._orders = {place: np.argsort(columns[place]) for place in places}
        self._extremes = list(self._contests(sorted(places[:_MOST_RIVALS])))
        self._values = np.array(list(basis.columns(self._extremes, columns))).reshape(-1, len(columns[0]))

    def promising(self, terms: list[Term], now: Solution, thresholds: bool) -> Iterator[tuple[list[Term], float]]:
        """Groups of terms, each with the price of having searched for it."""
        if self._extremes:
            weighted = self._values * now.root_weights
            sizes = np.einsum("ij,ij->i", weighted, weighted)
            left = sizes - ((weighted @ now.orthonormal) ** 2).sum(axis=1)
            gains = (weighted @ now.residuals) ** 2 / np.maximum(left, 1e-6 * sizes)
            yield [self._extremes[gains.argmax()]], _SEARCH_PRICE
        for place in self._orders:
            yield from self._steps(place, now, thresholds)
        steps = [term for term in terms if len(term) == 1 and term[0][1] == "step"]
        for step, other in itertools.product(steps if len(steps) <= 2 else (), self._leading):
            yield times([step], self._basis.main(other)), 0

    def _contests(self, places: list[int]) -> Iterator[Term]:
        """Only among inputs that each win in some rows: a maximum of values in unlike units is one of them."""
        groups = (group for size in {2, 3, max(len(places), 2)} for group in itertools.combinations(places, size))
        for group in groups:
            values = np.array([self._columns[place] for place in group])
            for shape, winners in (("largest", values.argmax(axis=0)), ("smallest", values.argmin(axis=0))):
                if np.bincount(winners, minlength=len(group)).min() >= _FEWEST_ROWS:
                    yield ((group[0], shape, among(group)),)

    def _steps(self, place: int, now: Solution, thresholds: bool) -> Iterator[tuple[list[Term], float]]:
        """A step between each two whole numbers, if they differ one by one; one in a gap; one where residuals jump."""
        order = self._orders[place]
        x, pulls, weights = self._columns[place][order], (now.residuals * now.root_weights)[order], now.root_weights**2
        lasts = np.flatnonzero(x[1:] > x[:-1])
        cuts, below, weight = (x[lasts] + x[lasts + 1]) / 2, pulls.cumsum()[lasts], weights[order].cumsum()[lasts]
        total, noise = weights.sum(), np.mean(now.residuals**2)
        if len(cuts) < min(_MOST_CODES, len(x) / _FEWEST_ROWS) and not (x % 1).any():
            scatter = np.sum(np.diff(below, prepend=0, append=0) ** 2 / np.diff(weight, prepend=0, append=total))
            if scatter > 2 * len(cuts) * noise:
                yield [((place, "step", float(cut)),) for cut in cuts[1:]], 0
        inside = (lasts >= _FEWEST_ROWS - 1) & (lasts < len(x) - _FEWEST_ROWS)
        gaps = inside * (x[lasts + 1] - x[lasts])
        if thresholds and len(cuts) > FEW_LEVELS and gaps.max() > _WIDE_GAP * np.ptp(x):  # which a line hides
            yield [((place, "step", float(cuts[gaps.argmax()])),)], _SEARCH_PRICE
        gains = inside * below**2 / np.maximum(weight * (1 - weight / total), 1e-9)
        if thresholds and len(cuts) and gains.max() > _SEARCH_PRICE / 2 * noise:
            yield [((place, "step", float(cuts[gains.argmax()])),)], _SEARCH_PRICE
