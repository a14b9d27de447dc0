"""Every way of turning scores into log-odds: the rows of the paper's table, the further scores, and the default."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..errors import InputError
from ..wording import did_you_mean
from .folds import INNER_FOLDS, Rule, best_temperature, out_of_fold
from .pool import Pool, ReliabilityWeights, Sizes, majority
from .score_fusion import ScoreFusion
from .scores import MODEL, PAPER_SCORES, SOURCES
from .scoreset import Evidence

Fitter = Callable[[Evidence, ReliabilityWeights], Rule]
FUSED, FUSED_DATA, FULL_ENSEMBLE = "fused", "fused_data", "temperature_scaling"


@dataclass(frozen=True)
class Variant:
    title: str
    fit: Fitter
    paper: tuple[float, float, float] | None = None
    """The accuracy, DECE and Brier score that the paper reports, on its own 68 or 72 pairs."""
    scaled: bool = False
    """Whether its log-odds are divided by a fitted temperature."""
    weighted: bool = False
    """Whether the reliability weights matter to it."""
    needs_model: bool = False


def _data_rule(evidence: Evidence) -> Rule:
    return ScoreFusion(evidence, with_model=False).log_odds


def _fused(evidence: Evidence, _: ReliabilityWeights) -> Rule:
    """The data's part is calibrated first, so that the model's part is fitted beside what the data are worth."""
    return ScoreFusion(evidence, best_temperature(out_of_fold(_data_rule, evidence, INNER_FOLDS))).log_odds


def _alone(source: str) -> Fitter:
    return lambda evidence, _: partial(Sizes(evidence).log_odds, source=source)


def _pooled(combine: Callable[..., np.ndarray], weighted: bool) -> Fitter:
    return lambda evidence, weights: partial(combine, Pool(evidence, weights), weighted=weighted)


_PAPER_ALONE = (
    (0.588, 0.271, 0.259),
    (0.618, 0.248, 0.247),
    (0.618, 0.248, 0.247),
    (0.515, 0.235, 0.241),
    (0.500, 0.280, 0.273),
    (0.515, 0.279, 0.250),
)
_WEIGHTED_POOL = _pooled(Pool.consensus, weighted=True)
VARIANTS = {
    FUSED: Variant("Fused (the default)", _fused, scaled=True),
    FUSED_DATA: Variant("Fused, data only", lambda evidence, _: _data_rule(evidence), scaled=True),
    "description_only": Variant("Description only", _alone(MODEL), (0.931, 0.100, 0.087), needs_model=True),
    **{
        name: Variant(SOURCES[name][0], _alone(name), paper)
        for name, paper in zip(PAPER_SCORES, _PAPER_ALONE, strict=True)
    },
    "simple_average": Variant("Simple average", _pooled(Pool.average, False), (0.647, 0.198, 0.221)),
    "weighted_average": Variant("Weighted average", _pooled(Pool.average, True), (0.706, 0.167, 0.189), weighted=True),
    "majority_voting": Variant("Majority voting", lambda *_: majority, (0.691, 0.183, 0.201)),
    "basic_ensemble": Variant("Basic ensemble", _pooled(Pool.consensus, False), (0.936, 0.081, 0.094)),
    "reliability_weighting": Variant("Ensemble + reliability", _WEIGHTED_POOL, (0.940, 0.052, 0.089), weighted=True),
    FULL_ENSEMBLE: Variant(
        "Full ensemble (+ temperature)", _WEIGHTED_POOL, (0.944, 0.041, 0.082), scaled=True, weighted=True
    ),
    **{name: Variant(SOURCES[name][0], _alone(name)) for name in SOURCES if name not in (MODEL, *PAPER_SCORES)},
}


def variant(name: str) -> Variant:
    if name not in VARIANTS:
        raise InputError(f"There is no variant '{name}'. {did_you_mean(name, VARIANTS)}")
    return VARIANTS[name]
