"""The effect by way of an instrument, in the partly linear model: the controls may act in any shape."""

from dataclasses import replace

import numpy as np

from ...stats import thinned
from ...stats.regression.fitting import standard_draws
from ..context import QueryContext
from ..results import Value
from .inference import error_of, uncertainty_of
from .learners import CrossFit
from .response import Response
from .study import Estimate, Inestimable, Study

_TOO_WEAK, WEAK = 10, 20
_MOST_AVERAGED = 20_000


def instrumental(context: QueryContext, study: Study) -> Estimate:
    """The study's first column is the instrument, and the others are the controls."""
    contrast, instrument = study.contrast, study.names[0]
    cause, outcome = contrast.cause, contrast.outcome
    if len(cause.levels) > 2:
        raise Inestimable(f"one instrument cannot tell apart the {len(cause.levels)} levels of {cause.name}")
    controls = replace(study, variables=study.variables[1:], columns=study.columns[1:], levelled=study.levelled[1:])

    def left_of(values: np.ndarray) -> np.ndarray:
        if timeline := context.table.timeline:
            values = timeline.taken(study.rows).adjusted(values)
        if not controls.names:
            return values - values.mean()
        left = (
            values
            - CrossFit(
                controls.features, values, study.folds, False, context.watcher.checkpoint, not study.quick
            ).predict()
        )
        return left - left.mean()

    x, y, z = left_of(study.x), left_of(study.y), study.columns[0]
    if study.levelled[0] and len(np.unique(z)) > 2:
        z = _level_means(z, x)
    lever, every = left_of(z), np.ones(len(y), bool)
    size = (contrast.ends[1] - contrast.ends[0]) / contrast.units if contrast.ends else 1.0

    def solved(rows: np.ndarray) -> tuple[Value, float]:
        groups = None if study.groups is None else study.groups[rows]
        pulls, causes, outcomes = (part[rows] - part[rows].mean() for part in (lever, x, y))
        return _anderson_rubin(pulls, causes, outcomes, groups, instrument, cause.name)

    def scaled(slope: Value) -> Value:
        low, high = sorted((slope.low * size, slope.high * size))
        return Value("", slope.value * size, low, high)

    (slope, strength), rows = solved(every), thinned(np.arange(len(y)), _MOST_AVERAGED)
    slopes = slope.value + error_of(slope) * standard_draws(1, context.random)
    response = Response(
        contrast, study.x[rows], lambda at: study.y[rows, None] + (at - study.x[rows])[:, None] * slopes, len(y), len(y)
    )
    note = (
        f"A hidden common cause rules out adjusting, so {instrument} serves as an instrument. That holds only if it "
        f"reaches {outcome.name} through {cause.name} alone. It is the effect where it moves {cause.name}."
    )
    return Estimate(
        study,
        scaled(slope),
        lambda rows: scaled(solved(rows)[0]),
        size * lever * (y - slope.value * x) / (lever @ x),
        lever**2,
        response.curve,
        linear=not controls.names,
        strength=strength,
        notes=(note,),
        warnings=(f"{instrument} is a weak instrument (F = {strength:.0f}).",) * (strength < WEAK),
    )


def _level_means(levels: np.ndarray, x: np.ndarray) -> np.ndarray:
    """The cause's mean in the other rows of each row's level: with its own, many levels would bring the bias back."""
    codes = np.unique(levels, return_inverse=True)[1]
    return (np.bincount(codes, x)[codes] - x) / np.maximum(np.bincount(codes)[codes] - 1, 1)


def _anderson_rubin(
    lever: np.ndarray, x: np.ndarray, y: np.ndarray, groups: np.ndarray | None, instrument: str, cause: str
) -> tuple[Value, float]:
    """The slopes that leave the outcome unrelated to the instrument, which holds however weak that is; and its F."""
    first, second, total = lever @ x, lever @ y, lever @ lever or 1
    from_x, from_y = lever * (x - lever * first / total), lever * (y - lever * second / total)
    of_x, of_y, of_both = (uncertainty_of(part, lever, groups) for part in (from_x, from_y, from_x + from_y))
    strength, bar = min(first**2 / (of_x.variance + 1e-300), 1e6), of_y.quantile**2
    if strength < max(_TOO_WEAK, 1.5 * bar):
        raise Inestimable(f"{instrument} is a weak instrument: it moves {cause} too little (F = {strength:.1f})")
    covariance = (of_both.variance - of_x.variance - of_y.variance) / 2
    square, half, rest = (
        first**2 - bar * of_x.variance,
        first * second - bar * covariance,
        second**2 - bar * of_y.variance,
    )
    reach = np.sqrt(max(half**2 - square * rest, 0))
    return Value("", float(second / first), float((half - reach) / square), float((half + reach) / square)), float(
        strength
    )
