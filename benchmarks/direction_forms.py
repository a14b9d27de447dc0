"""`fused` on the Tübingen pairs with its form chosen in nested folds too: python -m benchmarks.direction_forms"""

import itertools
from collections.abc import Sequence
from functools import partial

from core.direction import Evaluation, ReliabilityWeights, shipped_scores
from core.direction.folds import INNER_FOLDS, Rule, best_temperature, loss_curve, out_of_fold
from core.direction.score_fusion import FusionPriors, ScoreFusion
from core.direction.scoreset import Evidence
from core.direction.variants import Variant

_PRIORS = ((1.0, 0.0), (0.0, 0.0), (0.2, 0.2))
_DATA_FORMS = [
    FusionPriors(*prior, spread, clear) for prior, spread, clear in itertools.product(_PRIORS, (0.1, 0.3, 1), (0, 1))
]
_MODEL_FORMS = [
    FusionPriors(clear=clear, most_undone=undone, doubt=doubt)
    for (clear, undone), doubt in itertools.product(((0, 0.7), (1, 0.7), (1, 100)), (0, 1.7))
]


def _fit(form: FusionPriors, with_model: bool, evidence: Evidence) -> Rule:
    if not with_model:
        return ScoreFusion(evidence, with_model=False, form=form).log_odds
    temperature = best_temperature(out_of_fold(partial(_fit, form, False), evidence, INNER_FOLDS))
    return ScoreFusion(evidence, temperature, form=form).log_odds


def _choosing(forms: Sequence[FusionPriors], with_model: bool, evidence: Evidence, _: ReliabilityWeights) -> Rule:
    def loss(form: FusionPriors) -> float:
        return float(loss_curve(out_of_fold(partial(_fit, form, with_model), evidence, INNER_FOLDS)).min())

    return _fit(min(forms, key=loss), with_model, evidence)


def main() -> None:
    print("| Variant | Forms | Accuracy | Weighted | DECE | DECE if calibrated | Brier |\n" + "| --- " * 7 + "|")
    for name, forms in (("fused_data", _DATA_FORMS), ("fused", _MODEL_FORMS)):
        variant = Variant(name, partial(_choosing, forms, name == "fused"), scaled=True)
        found = Evaluation(variant, shipped_scores().evidence, ReliabilityWeights()).predictions
        figures = "{accuracy:.3f} | {weighted_accuracy:.3f} | {ece:.3f}".format(**found.metrics())
        calibrated = "{:.3f} to {:.3f}".format(*found.calibrated_range(10, 0))
        print(f"| `{name}` | {len(forms)} | {figures} | {calibrated} | {found.metrics()['brier']:.3f} |", flush=True)


if __name__ == "__main__":
    main()
