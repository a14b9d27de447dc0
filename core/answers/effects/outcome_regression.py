"""The effect of a numeric cause: regress the outcome on it and the adjustment set, then average (the g-formula).

The regression's curves and products can miss how several variables act together. If cross-fitted learners predict the
cause or the outcome better, their predictions are held fixed too, as in double machine learning.
"""

from dataclasses import replace

import numpy as np

from ...stats import thinned
from ...wording import listed
from ..context import QueryContext
from ..results import MechanismFit
from .inference import at_least
from .learners import WOBBLE_ROWS, CrossFit
from .response import Response
from .study import Estimate, Inestimable, Study

_MOST_AVERAGED = 20_000
_DETERMINED, _NEARLY_DETERMINED = 0.9999, 0.95
_FEW_EVENTS = 10
_VARIABLES_FOR_LEARNERS, _ROWS_FOR_LEARNERS, _LEARNERS_MUST_WIN_BY = 3, 300, 0.02
_MOST_CURVED = 10
"""With more variables, the learners' predictions take their place."""


def outcome_regression(context: QueryContext, study: Study) -> Estimate:
    count = len(study.names)
    if study.quick or study.scores or count < _VARIABLES_FOR_LEARNERS or len(study.y) < _ROWS_FOR_LEARNERS:
        return _regressed(context, study)[0]
    checkpoint, targets = context.watcher.checkpoint, (study.x, study.y)
    learners = [CrossFit(study.features, target, study.folds, False, checkpoint) for target in targets]
    scores = tuple(learner.predict() for learner in learners)
    left = [np.var(target - score) for target, score in zip(targets, scores, strict=True)]
    if count <= _MOST_CURVED:
        estimate, *misfits = _regressed(context, study)
        # The curves were judged on the rows that they were fitted to, which flatters them by about this much.
        flattery = 1 + 4 * count / len(study.y)
        if all(new >= (1 - _LEARNERS_MUST_WIN_BY) * flattery * old for new, old in zip(left, misfits, strict=True)):
            return estimate
    estimate = _regressed(context, replace(study, scores=scores, replaced=count * (count > _MOST_CURVED)))[0]
    contrast = study.contrast
    some = study.features.taken(thinned(np.arange(len(study.y)), WOBBLE_ROWS))
    size = abs((contrast.ends[1] - contrast.ends[0]) / contrast.units) if contrast.ends else 1.0
    remainder = size * np.mean(learners[0].wobble(some) * learners[1].wobble(some)) / left[0]
    value, within = at_least(estimate.value, float(remainder)), estimate.within
    return replace(estimate, value=value, within=lambda rows: at_least(within(rows), float(remainder)), linear=False)


def _regressed(context: QueryContext, study: Study) -> tuple[Estimate, float, float]:
    """With the variance of the cause and of the outcome that the other columns leave."""
    columns = [*study.columns[study.replaced :], *study.scores]
    levelled = [*study.levelled[study.replaced :], *[False] * len(study.scores)]
    cause, outcome, x, y = study.contrast.cause.name, study.contrast.outcome, study.x, study.y
    if len(y) < 10 + len(study.names) or np.ptp(x) == 0:
        raise Inestimable(f"too few usable rows differ in {cause}")
    lever, also, notes, warnings = x - x.mean(), [], [], []
    if study.names:
        # A term that predicts the cause can confound, even if its bearing on the outcome is hard to see.
        assignment = context.fitter.fit(columns, levelled, x)
        also = [tuple((place + 1, shape, at) for place, shape, at in term) for term in assignment.terms]
        lever, given = assignment.errors, listed(study.names)
        if assignment.explained >= _DETERMINED:
            raise Inestimable(f"{cause} is fixed by {given} in these rows, so their effects cannot be told apart")
        if assignment.explained >= _NEARLY_DETERMINED:
            notes.append(
                f"{cause} seldom varies among rows that are alike in {given}, so this leans on the fitted curve."
            )
    fit = context.fitter.fit([x, *columns], [False, *levelled], y, study.binary, eager=True, also=also)
    linear = fit.family == "linear" and fit.straight
    if study.contrast.ends is None and not linear:
        notes.append("The effect may differ from row to row. This is its average, each row starting from where it is.")
    if study.binary and min(y.sum(), len(y) - y.sum()) < _FEW_EVENTS:
        warnings.append(
            f"There are few events: {outcome.name} is “{outcome.level}” in {y.sum():,.0f} of {len(y):,} rows."
        )

    rows = thinned(np.arange(len(y)), _MOST_AVERAGED)
    others, influence = (
        [column[rows] for column in columns],
        lever * fit.errors * (not fit.exact) / (lever @ lever),
    )
    response = Response(
        study.contrast, x[rows], lambda at: fit.predictions([at, *others]), len(y), len(y) - len(fit.terms) - 1
    ).clustered(influence, lever, study.groups)
    # The fit has taken out how the slope differs between rows, which is what suggests a segment.
    left = y - context.fitter.fit(columns, levelled, y).predict(columns) if study.names else y - y.mean()
    estimate = Estimate(
        study,
        response.effect(),
        lambda rows: _regressed(context, study.taken(rows))[0].value,
        lever * (left - lever * (lever @ left) / (lever @ lever)) * (not fit.exact) / (lever @ lever),
        lever**2,
        response.curve,
        (MechanismFit(outcome.name, "flexible curve" if fit.form == "causes interact" else fit.form, fit.explained),),
        linear,
        notes=tuple(notes),
        warnings=tuple(warnings),
    )
    return estimate, float(lever.var()), float(left.var())
