"""The p-values of other tests: DoWhy's kernel test, Fisher's z and chi-square."""

import math
import random
import threading

import numpy as np
import scipy

from ..stats import Variable, cells, one_blas_thread
from ..wording import listed
from .conditioning import ConditioningBasis

DOWHY_ROWS = 2000
_CHI_SQUARE_LEVELS = 20
_global_generators = threading.Lock()


class Unsuited(Exception):
    """The test cannot be used on these variables. The message says why."""


def innovations(x: Variable, y: Variable, basis: ConditioningBasis, test: str) -> tuple[Variable, Variable]:
    """These tests know nothing of time or units, so they are given what the basis leaves of each variable."""
    if test == "chisq" or x.unordered or y.unordered:
        raise Unsuited("Only the fast test can allow for time and units in a test of categories.")
    first, second = basis.take_out(np.array([x.tamed, y.tamed]))
    return Variable(x.name, first), Variable(y.name, second)


def fisher_z(x: Variable, y: Variable, given: list[Variable], seed: int) -> float:
    """Partial correlation. A category in the conditioning set enters as indicators."""
    for variable in (x, y):
        if variable.unordered:
            raise Unsuited(f"Fisher's z needs ordered values, and the levels of {variable.name} have no order.")
    rows = len(x.values)
    design = np.vstack([np.ones(rows), *(v.indicators(v.levels - 1) if v.unordered else v.standard for v in given)]).T
    pair = np.column_stack([x.standard, y.standard])
    fit, _, rank, _ = np.linalg.lstsq(design, pair)
    correlation = min(abs(np.corrcoef((pair - design @ fit).T)[0, 1]), 1 - 1e-15)
    return math.erfc(math.atanh(correlation) * math.sqrt((rows - rank - 2) / 2))


def chi_square(x: Variable, y: Variable, given: list[Variable], seed: int) -> float:
    """Pearson's statistic, summed over the combinations of the conditioning values."""
    if wide := [v.name for v in (x, y, *given) if not v.unordered and v.levels > _CHI_SQUARE_LEVELS]:
        raise Unsuited(f"Chi-square needs categories, and there are too many different values in {listed(wide)}.")
    strata = cells(given, len(x.values))
    statistic, freedom = 0.0, 0
    for rows in np.split(np.argsort(strata), np.cumsum(np.bincount(strata))[:-1]):
        test = scipy.stats.chi2_contingency(
            scipy.stats.contingency.crosstab(x.codes[rows], y.codes[rows]).count, correction=False
        )
        statistic, freedom = statistic + test.statistic, freedom + test.dof
    if not freedom:
        raise Unsuited(f"{x.name} and {y.name} never both vary among rows that agree on the rest.")
    return float(scipy.stats.chi2.sf(statistic, freedom))


def dowhy_kernel(x: Variable, y: Variable, given: list[Variable], seed: int) -> float:
    """`dowhy.gcm.kernel_based` on standardised columns and sorted rows, leaving the global generators as they were."""
    from dowhy.gcm.independence_test import kernel_based

    order = np.argsort(cells([x, y, *given], len(x.values)))

    def matrix(variables: list[Variable]) -> np.ndarray:
        kind = object if any(variable.unordered for variable in variables) else float
        columns = [(v.codes.astype(str) if v.unordered else v.standard).astype(kind) for v in variables]
        return np.column_stack(columns)[order]

    with _global_generators, one_blas_thread():
        states = np.random.get_state(), random.getstate()  # noqa: NPY002
        try:
            np.random.seed(seed)  # noqa: NPY002
            p_value = kernel_based(matrix([x]), matrix([y]), matrix(given) if given else None, bootstrap_n_jobs=1)
        except (ValueError, np.linalg.LinAlgError):
            p_value = math.nan
        finally:
            np.random.set_state(states[0])  # noqa: NPY002
            random.setstate(states[1])
    if math.isnan(p_value):
        raise Unsuited("DoWhy's kernel test gave no p-value.")
    return float(p_value)
