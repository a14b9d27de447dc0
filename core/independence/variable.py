"""One column on some rows, in forms that do not depend on its units."""

from functools import cached_property, lru_cache

import numpy as np
from scipy.special import ndtri

MIN_LEVEL_ROWS = 5
"""A level with fewer rows is too rare to test by itself."""
FEW_LEVELS = 8
"""A variable with no more values than this is fitted value by value."""
_WARP_GAIN = 0.03
_WARP_CENTRES = np.array([0, 3, 16, 32, 47, 60, 63])
_WARP_WIDTHS = np.geomspace(0.0005, 1, 12)


def _scored(ranks: np.ndarray) -> np.ndarray:
    """Like normal scores, but bounded. ``ranks`` run from -1 to 1."""
    return np.arctanh(0.95 * ranks)


@lru_cache(maxsize=8)
def _untied_scores(count: int) -> np.ndarray:
    return _scored(np.arange(1 - count, count, 2) / count)


def rank_scores(values: np.ndarray, tolerance: float) -> np.ndarray:
    """Each value's score by rank. Values no further apart than ``tolerance`` share their mean rank."""
    count, order = len(values), values.argsort()
    ordered, scores = values[order], np.empty(count)
    rises = ordered[1:] - ordered[:-1] > tolerance
    if rises.all():
        scores[order] = _untied_scores(count)
    else:
        bounds = np.concatenate(([0], np.flatnonzero(rises) + 1, [count]))
        scores[order] = np.repeat(_scored((bounds[:-1] + bounds[1:] - count) / count), np.diff(bounds))
    return scores


class Variable:
    """``values`` has no blanks. Those of a ``nominal`` variable stand for levels that have no order."""

    def __init__(self, name: str, values: np.ndarray, nominal: bool) -> None:
        self.name, self.values = name, values
        self.distinct, self.codes, self.counts = np.unique(values, return_inverse=True, return_counts=True)
        self.levels = len(self.distinct)
        self.nominal = nominal and self.levels > 2
        self.commonest = int(self.counts.max(initial=0))
        self.tied = self.commonest >= len(values) / 10
        """One value fills a tenth of the rows or more."""

    @cached_property
    def _centred(self) -> tuple[np.ndarray, float]:
        size = float(np.abs(self.distinct).max()) or 1.0  # squares of huge or tiny values would leave the range
        scaled = self.values / size
        centred = scaled - scaled.mean()
        spread = float(centred.std()) or 1.0
        return centred / spread, spread * size

    @property
    def standard(self) -> np.ndarray:
        return self._centred[0]

    @property
    def spread(self) -> float:
        """The standard deviation, in the column's units."""
        return self._centred[1]

    @cached_property
    def scores(self) -> np.ndarray:
        """By rank, with ties at their mean."""
        return _scored((2 * np.cumsum(self.counts) - self.counts) / len(self.values) - 1)[self.codes]

    @cached_property
    def _warp(self) -> tuple[np.ndarray, float] | None:
        if self.nominal or self.levels <= FEW_LEVELS:
            return None
        shares = (np.arange(64) + 0.5) / 64
        shares[[0, -1]] = 0.5 / len(self.values), 1 - 0.5 / len(self.values)
        quantiles, normal = np.sort(self.standard)[(shares * len(self.values)).astype(int)], ndtri(shares)
        centres = quantiles[_WARP_CENTRES].repeat(len(_WARP_WIDTHS))
        widths = np.tile(_WARP_WIDTHS * self.body, len(_WARP_CENTRES))
        tried = np.vstack([quantiles, np.arcsinh((quantiles - centres[:, None]) / widths[:, None])])
        tried -= tried.mean(1, keepdims=True)
        misfit = 1 - (tried @ normal) ** 2 / ((tried**2).sum(1) * (normal @ normal))
        best = int(misfit[1:].round(9).argmin())
        if misfit[0] - misfit[best + 1] < _WARP_GAIN:
            return None
        shifted = (self.standard - centres[best]) / widths[best]
        warped = np.arcsinh(shifted)
        spread = warped.std()
        return (warped - warped.mean()) / spread, float(np.exp(np.log1p(shifted**2).mean() / 2) * widths[best] * spread)

    @property
    def skewed(self) -> bool:
        """It is skewed or heavy-tailed enough for `tamed` to differ from `standard`."""
        return self._warp is not None

    @property
    def tamed(self) -> np.ndarray:
        """Standardised after the smooth, log-like transform (Johnson's asinh) that makes it most nearly normal."""
        return self._warp[0] if self._warp else self.standard

    @property
    def tamed_unit(self) -> float:
        """The typical size, in standard deviations, of one unit of `tamed`: the geometric mean of the Jacobian."""
        return self._warp[1] if self._warp else 1.0

    @cached_property
    def body(self) -> float:
        """The range of the middle three quarters of the distinct values, in standard deviations."""
        trimmed = self.levels // 8
        return max(float(self.distinct[-1 - trimmed] - self.distinct[trimmed]) / self.spread, 1e-12)

    def indicators(self, most: int, least_rows: int = 1) -> np.ndarray:
        """A row of zeros and ones for each of the ``most`` commonest levels that have ``least_rows``."""
        kept = np.argsort(-self.counts, kind="stable")[:most]
        return (self.codes == kept[self.counts[kept] >= least_rows, None]).astype(float)


def cells(variables: list[Variable], rows: int) -> np.ndarray:
    """For each row, the number of its combination of values, counted in sorted order."""
    codes = np.zeros(rows, dtype=np.intp)
    for index, variable in enumerate(variables):
        if index and codes.max(initial=0) == rows - 1:
            break  # every row already stands alone
        codes = np.unique(codes * variable.levels + variable.codes, return_inverse=True)[1] if index else variable.codes
    return codes
