"""One column on some rows, in forms that do not depend on its units."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from scipy.special import ndtri

FEW_LEVELS = 8
"""A variable with no more values than this is fitted value by value."""
_WARP_GAIN = 0.03
_WARP_CENTRES = np.array([0, 3, 16, 32, 47, 60, 63])
_WARP_WIDTHS = np.geomspace(0.0005, 1, 12)


def standardised(values: np.ndarray) -> np.ndarray:
    """With mean 0 and standard deviation 1, whatever the size of the numbers. Missing cells stay NaN."""
    gaps = np.isnan(values)
    present = values[~gaps] if gaps.any() else values
    if not len(present) or not (size := max(present.max(), -present.min())):
        return values * 0.0
    scores = present / size
    scores -= scores.mean()
    scores /= np.sqrt(np.einsum("i,i", scores, scores) / len(scores)) or 1.0
    if present is values:
        return scores
    result = np.full(len(values), np.nan)
    result[~gaps] = scores
    return result


def ranks(values: np.ndarray) -> np.ndarray:
    """0, 1, 2, ... from the smallest value up."""
    places = np.empty(len(values), int)
    places[np.argsort(values)] = np.arange(len(values))
    return places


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


@dataclass(frozen=True, eq=False)
class Variable:
    """Every form below needs `values` to have no blank, so take the complete rows first."""

    name: str
    values: np.ndarray
    """Floats, with NaN for a blank. Levels are 0, 1, 2, ..."""
    nominal: bool = False
    """The values stand for levels that have no order."""
    labels: tuple[str, ...] = ()
    """Of the levels."""
    unit: str = ""

    def taken(self, rows: np.ndarray) -> "Variable":
        return replace(self, values=self.values[rows])

    @cached_property
    def has_blanks(self) -> bool:
        return not np.isfinite(self.values).all()

    @cached_property
    def distinct(self) -> np.ndarray:
        return np.unique(self.values)

    @cached_property
    def codes(self) -> np.ndarray:
        """Each row's place among the `distinct` values."""
        return np.searchsorted(self.distinct, self.values)

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes)

    @cached_property
    def commonest(self) -> int:
        return int(self.counts.max(initial=0))

    @property
    def levels(self) -> int:
        return len(self.distinct)

    @property
    def unordered(self) -> bool:
        """Two levels can be treated as ordered, either way round."""
        return self.nominal and self.levels > 2

    @property
    def tied(self) -> bool:
        """One value fills a tenth of the rows or more."""
        return self.commonest >= len(self.values) / 10

    @cached_property
    def standard(self) -> np.ndarray:
        return standardised(self.values)

    @cached_property
    def spread(self) -> float:
        """The standard deviation, in the column's units."""
        size = float(np.abs(self.distinct).max()) or 1.0  # squares of huge or tiny values would leave the range
        return (float((self.values / size).std()) or 1.0) * size

    @cached_property
    def skewness(self) -> float:
        return float(self.standard**2 @ self.standard) / len(self.values)

    @cached_property
    def gaps(self) -> np.ndarray:
        """The smallest distances between values, in standard deviations. Floating-point error makes none."""
        gaps = np.sort(np.diff(self.distinct))
        gaps = gaps[gaps > 1e-12 * np.abs(self.distinct).max()][:30]
        return gaps / self.spread if len(gaps) else np.ones(1)

    @cached_property
    def step(self) -> float:
        """The step to which the values were rounded, in standard deviations; 0 if there is no sign of one."""
        steps = self.gaps[0] / np.arange(1, 50)
        multiples = self.gaps / steps[:, None]
        fits = np.abs(multiples - multiples.round()).max(1) < 0.01
        return float(steps[fits.argmax()]) if fits.any() else 0.0

    @cached_property
    def scores(self) -> np.ndarray:
        """By rank, with ties at their mean."""
        return _scored((2 * np.cumsum(self.counts) - self.counts) / len(self.values) - 1)[self.codes]

    @cached_property
    def _warp(self) -> tuple[np.ndarray, float] | None:
        if self.unordered or self.levels <= FEW_LEVELS:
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
