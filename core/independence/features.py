"""A few uncorrelated features of each variable, with the conditioning set taken out.

An ordered variable has four, made from the rank of its residual: its level, its square (for curves and for changes in
spread), its cube, and its level times the trend (for effects that vary with the conditioning set). Ranking the residual
keeps nearly deterministic relations from looking dependent. Where one value fills a tenth of the rows the residual is
mostly a function of the conditioning set, so the variable's own rank is used. A category has an indicator a level.
"""

from dataclasses import dataclass

import numpy as np

from ..stats import Variable, determines, rank_scores, squash, waves
from .conditioning import ConditioningBasis

MIN_LEVEL_ROWS = 5
"""A level with fewer rows is too rare to test by itself."""
WEIGHTS = np.array([1.0, 1.0, 0.4, 0.8])
"""How much each feature of an ordered variable counts."""

_MOST_LEVELS = 50
_TREND_WAVES = 4
_SUSPECT = 0.3
"""A variable with less than this share of its spread unexplained may be an exact formula."""
_CELLS_AT_ONCE = 16_000
"""Larger batches fall out of the processor's cache."""


@dataclass(frozen=True)
class ResidualFeatures:
    values: np.ndarray
    """Orthonormal rows, or zeros where a feature adds nothing."""
    alive: np.ndarray
    ordered: bool


def features(
    variables: list[Variable], given: list[Variable], basis: ConditioningBasis
) -> dict[str, ResidualFeatures | None]:
    """None for a variable that the given ones determine."""
    found = {variable.name: _of_levels(variable, given, basis) for variable in variables if variable.unordered}
    ordered = [variable for variable in variables if not variable.unordered]
    step = max(8, _CELLS_AT_ONCE // len(basis.leverage))
    for start in range(0, len(ordered), step):
        found |= _of_ordered(ordered[start : start + step], given, basis)
    return found


def _spread(rows: np.ndarray) -> np.ndarray:
    return np.sqrt(np.vecdot(rows, rows) / rows.shape[-1])


def _orthonormal(stacks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Gram-Schmidt within each stack of rows, and which rows had anything new."""
    ridge = 1e-9 * stacks.shape[-1]
    inverse = np.linalg.inv(np.linalg.cholesky(stacks @ stacks.mT + ridge * np.eye(stacks.shape[-2])))
    alive = ridge * (inverse**2).sum(-1) < 0.5  # a row's squared length is 1 minus this
    return (inverse * alive[..., None]) @ stacks, alive


def _of_levels(variable: Variable, given: list[Variable], basis: ConditioningBasis) -> ResidualFeatures | None:
    residuals = basis.take_out(variable.indicators(min(_MOST_LEVELS, variable.levels - 1), MIN_LEVEL_ROWS))
    values, alive = _orthonormal(residuals)
    if not alive.any() or (_spread(residuals).max() < _SUSPECT and given and determines(given, variable, np.inf)):
        return None
    return ResidualFeatures(values[alive], alive[alive], ordered=False)


def _of_ordered(
    variables: list[Variable], given: list[Variable], basis: ConditioningBasis
) -> dict[str, ResidualFeatures | None]:
    tamed = np.array([variable.tamed for variable in variables])
    residuals, exact = _residuals(variables, tamed, given, basis)
    trend, own = squash(basis.trend(tamed)), None
    if len(given) > 1:
        # A curve in a weighted sum of several variables is beyond the shared basis, so each variable gets its own.
        own = _orthonormal(basis.take_out(waves(trend, _TREND_WAVES)).transpose(1, 0, 2))[0]
        residuals -= (residuals[:, None] @ own.mT @ own)[:, 0]

    raw = np.empty((len(variables), len(WEIGHTS), tamed.shape[1]))
    for variable, residual, out in zip(variables, residuals, raw, strict=True):
        out[0] = variable.scores if variable.tied or not given else rank_scores(residual, 1e-9)
    level = raw[:, 0].copy()
    np.multiply(level, level, out=raw[:, 1])
    np.multiply(level, raw[:, 1], out=raw[:, 2])
    trend[[variable.tied for variable in variables]] = 0
    np.multiply(level, trend, out=raw[:, 3])

    raw = basis.take_out(raw)
    if own is not None:
        raw -= raw @ own.mT @ own
    values, alive = _orthonormal(raw)
    return {
        variable.name: ResidualFeatures(values[index], alive[index], True)
        if alive[index].any() and not exact[index]
        else None
        for index, variable in enumerate(variables)
    }


def _residuals(
    variables: list[Variable], tamed: np.ndarray, given: list[Variable], basis: ConditioningBasis
) -> tuple[np.ndarray, list[bool]]:
    """Each variable's residual on the scale, tamed or not, that fits it better; and whether the fit is exact."""
    skewed = [index for index, variable in enumerate(variables) if variable.skewed]
    both = basis.take_out(np.vstack([tamed, *(variables[index].standard for index in skewed)]))
    spreads = _spread(both)
    residuals, plain = both[: len(variables)], spreads[: len(variables)].copy()
    for row, index in enumerate(skewed, len(variables)):
        plain[index] = spreads[row]
        if spreads[row] < spreads[index] * variables[index].tamed_unit:
            residuals[index] = both[row]
    exact = [
        bool(given) and min(plain[index], spreads[index]) < _SUSPECT and determines(given, variable, plain[index])
        for index, variable in enumerate(variables)
    ]
    return residuals, exact
