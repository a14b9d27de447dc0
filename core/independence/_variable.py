"""One column on some rows, in forms that do not depend on its units."""

from functools import cached_property

import numpy as np

MIN_LEVEL_ROWS = 5
"""A level with fewer rows is too rare to test by itself."""


def centred_ranks(rows: np.ndarray, tolerance: float = 0.0) -> np.ndarray:
    """The ranks along each row, from -1 to 1. Values no further apart than ``tolerance`` share their mean rank."""
    count = rows.shape[1]
    evenly = (2 * np.arange(count) + 1 - count) / count
    ranks = np.empty_like(rows)
    for row, out in zip(rows, ranks, strict=True):
        order = row.argsort()
        ordered = row[order]
        rises = ordered[1:] - ordered[:-1] > tolerance
        if rises.all():
            out[order] = evenly
        else:
            bounds = np.concatenate(([0], np.flatnonzero(rises) + 1, [count]))
            out[order] = np.repeat((bounds[:-1] + bounds[1:] - count) / count, np.diff(bounds))
    return ranks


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
    def ranks(self) -> np.ndarray:
        """From -1 to 1, with ties at their mean."""
        return ((2 * np.cumsum(self.counts) - self.counts) / len(self.values) - 1)[self.codes]

    @cached_property
    def step(self) -> float:
        """The smallest gap between two values, in standard deviations: a bound on how coarsely they were rounded."""
        return float(np.diff(self.distinct).min()) / self.spread

    def indicators(self, most: int, least_rows: int = 1) -> np.ndarray:
        """A row of zeros and ones for each of the ``most`` commonest levels that have ``least_rows``."""
        kept = np.argsort(-self.counts, kind="stable")[:most]
        return (self.codes == kept[self.counts[kept] >= least_rows, None]).astype(float)


def cells(variables: list[Variable], rows: int) -> np.ndarray:
    """For each row, the number of its combination of values, counted in sorted order."""
    codes = np.zeros(rows, dtype=np.intp)
    for index, variable in enumerate(variables):
        codes = np.unique(codes * variable.levels + variable.codes, return_inverse=True)[1] if index else variable.codes
    return codes
