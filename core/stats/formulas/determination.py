"""Whether some variables determine another exactly, to rounding error.

Recognised: sums, products, ratios and powers, any curve that the basis can follow, a rising or falling function of one
variable (a threshold or a banding), and a lookup by repeated values.
"""

import numpy as np

from ..variable import Variable, cells

_PRECISION = 2e-5
"""What is lost by writing numbers to six significant digits, as a share of their spread."""
_COARSEST_ROUNDING = 0.01
_LOOKUP_REPEATS = 4


def determines(given: list[Variable], variable: Variable, unexplained: float) -> bool:
    """``unexplained`` is the root mean square of its standardised residual."""
    tolerance = max(_PRECISION * variable.body, min(0.7 * variable.step, _COARSEST_ROUNDING * variable.body))
    ordered = [other for other in given if not other.unordered]
    return (
        unexplained < tolerance
        or _is_lookup(variable, given)
        or any(_is_monotone(variable, other) for other in ordered)
        or _power_law_error(variable, ordered) < tolerance
    )


def _is_lookup(variable: Variable, given: list[Variable]) -> bool:
    rows = len(variable.values)
    combinations = cells(given, rows).max() + 1
    # A measurement that merely comes up twice marks a repeated row, in which everything else repeats too.
    repeats = 2 if all(other.nominal for other in given) else _LOOKUP_REPEATS
    return bool(combinations <= rows / repeats and cells([*given, variable], rows).max() + 1 == combinations)


def _is_monotone(variable: Variable, other: Variable) -> bool:
    """For a variable without order: each level takes one stretch of the other's values."""
    by_value = np.empty(other.levels, dtype=np.intp)
    by_value[other.codes] = variable.codes
    if (by_value[other.codes] != variable.codes).any():
        return False
    steps = np.diff(by_value)
    return bool(
        np.count_nonzero(steps) == variable.levels - 1 and (variable.unordered or steps.min() * steps.max() >= 0)
    )


def _power_law_error(variable: Variable, given: list[Variable]) -> float:
    """The standardised error of the best product of powers."""
    factors = [other.values for other in given if other.distinct[0] > 0]
    if not factors or variable.distinct[0] <= 0:
        return np.inf
    weights = variable.values / variable.spread  # turn errors in the logarithm back into errors in the value
    logs = np.log([*factors, variable.values])
    logs -= logs.mean(1, keepdims=True)
    design, target = np.vstack([weights, logs[:-1] * weights]).T, logs[-1] * weights
    return float(np.sqrt(np.mean((target - design @ np.linalg.lstsq(design, target)[0]) ** 2)))
