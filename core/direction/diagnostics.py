"""What lies behind a judgement: the fit in each direction, and whether other rows would have said the same."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ..progress import Watcher
from ..stats import Variable, block_halves, halves, one_blas_thread
from ..stats.regression.smoother import Smoother
from .dependence import hsic
from .evaluation import evaluate
from .pair import Pair
from .sample import FEWEST_ROWS, MOST_ROWS, Side, chosen_rows, sides, usable_rows
from .score_fusion import ScoreFusion
from .scores import scores_on
from .scoreset import ScoreSet, score_row
from .variants import FUSED_DATA

_SHOWN_ROWS = 700
_HALVES = 30


@dataclass(frozen=True, eq=False)
class DirectionFit:
    """A sample of the rows in their own units, in the order of the cause."""

    cause: Variable
    effect: Variable
    mean: np.ndarray | None = None
    """None where the effect is a set of categories, which has no mean."""
    p_value: float | None = None
    """Against the independence of the cause and the residuals."""
    p_value_scaled: float | None = None
    """The same, where the spread may change with the cause."""


def fits(pair: Pair, seed: int = 0) -> tuple[DirectionFit, DirectionFit] | None:
    """X → Y, then Y → X. None if there is nothing to fit."""
    rows = chosen_rows(pair, seed)
    if len(rows) < FEWEST_ROWS:
        return None
    x, y = sides(pair, rows, seed)
    if min(x.exact.levels, y.exact.levels) < 2:
        return None
    shown = np.random.default_rng(seed).permutation(len(rows))[:_SHOWN_ROWS]
    with one_blas_thread():
        return _fit(pair, x, y, rows, shown), _fit(pair.swapped(), y, x, rows, shown)


def _fit(pair: Pair, cause: Side, effect: Side, rows: np.ndarray, shown: np.ndarray) -> DirectionFit:
    shown = shown[np.argsort(pair.x.values[rows][shown], kind="stable")]
    points = pair.x.taken(rows[shown]), pair.y.taken(rows[shown])
    if effect.exact.unordered:
        return DirectionFit(*points)
    smoother, target = Smoother(cause.values), pair.y.values[rows]
    mean = smoother.fit(target - target.mean()).fitted + target.mean()
    if cause.discrete:
        codes = np.unique(pair.x.values[rows], return_inverse=True)[1]
        mean = (np.bincount(codes, target) / np.bincount(codes))[codes]
    if effect.discrete:
        return DirectionFit(*points, mean[shown])
    curve = smoother.fit(effect.values)
    noises = curve.residuals, smoother.location_scale(effect.values, curve).noise
    return DirectionFit(*points, mean[shown], *(hsic(cause.values, noise).p_value for noise in noises))


def stability(pair: Pair, known: ScoreSet, seed: int = 0, watcher: Watcher | None = None) -> np.ndarray:
    """The data's probability of X → Y on random halves of the rows; empty if a half is too few."""
    watcher, rows, scores = watcher or Watcher(), usable_rows(pair), []
    if len(rows) < 2 * FEWEST_ROWS:
        return np.array([])
    drawn = halves(rows, _HALVES, MOST_ROWS, seed)
    if pair.dependent:
        drawn = (rows[half] for half in block_halves(pair.dependent.blocks[rows], _HALVES, seed))
    for number, half in enumerate(drawn):
        watcher.checkpoint()
        watcher.status("Scoring random halves of the rows", number / _HALVES)
        scores.append(score_row(scores_on(pair, half, seed, False).values))
    if not scores:
        return np.array([])
    return expit(
        ScoreFusion(known.evidence, with_model=False).log_odds(np.array(scores))
        * pair.data_weight
        / evaluate(known, FUSED_DATA).temperature
    )
