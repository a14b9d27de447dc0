"""A level for each unit and for each period, fitted without a column for either."""

import numpy as np
import scipy

_DENSE_ENOUGH = 0.05
_ROWS_AT_ONCE = 4_096
_RIDGE = 1e-10  # the two sets of levels share a constant, which this splits


def sums_by(codes: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """The sum of the rows with each code."""
    rows = len(codes)
    return scipy.sparse.csc_array((np.ones(rows), codes, np.arange(rows + 1)), (count, rows)) @ values


def two_way_effects(
    first: np.ndarray, second: np.ndarray, values: np.ndarray, counts: tuple[int, int]
) -> tuple[np.ndarray, np.ndarray]:
    """Least squares for ``values = a[first] + b[second]``, column by column. A code with no row gets 0."""
    if counts[1] > counts[0]:  # the equations that are left are as many as the second has codes
        return two_way_effects(second, first, values, counts[::-1])[::-1]
    sizes = np.maximum(np.bincount(first, minlength=counts[0]), 1)[:, None]
    means = sums_by(first, values, counts[0]) / sizes
    visits = scipy.sparse.coo_array((np.ones(len(first)), (first, second)), counts)
    visits = visits.toarray() if len(first) > _DENSE_ENOUGH * counts[0] * counts[1] else visits.tocsr()
    totals = np.bincount(second, minlength=counts[1])
    gram = np.diag(totals + _RIDGE * (totals.max() + 1)) - visits.T @ (visits / sizes)
    shared = np.linalg.solve(gram, sums_by(second, values, counts[1]) - visits.T @ means)
    return means - visits @ shared / sizes, shared


def without_effects(first: np.ndarray, second: np.ndarray, values: np.ndarray) -> np.ndarray:
    a, b = two_way_effects(first, second, values, (first.max() + 1, second.max() + 1))
    left = np.empty(values.shape)
    for start in range(0, len(left), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        left[rows] = values[rows] - a[first[rows]] - b[second[rows]]
    return left
