"""The effect of a numeric cause: regress the outcome on it and the adjustment set, then average (the g-formula).

The regression's curves and products can miss how several variables act together. If cross-fitted learners predict the
cause or the outcome better, their predictions are held fixed too, as in double machine learning.
"""

from dataclasses import replace

import numpy as np

from ...stats import thinned
from ...stats.regression.fitting import Regression
from ...wording import listed
from ..context import QueryContext
from ..results import MechanismFit
from .inference import at_least
from .learners import WOBBLE_ROWS, CrossFit
from .response import Response
from .study import Estimate, Forms, Inestimable, Study

_MOST_AVERAGED = 20_000
_DETERMINED, _NEARLY_DETERMINED = 0.9999, 0.95
_FEW_EVENTS, _ROWS_A_TERM = 10, 5
_VARIABLES_FOR_LEARNERS, _ROWS_FOR_LEARNERS, _LEARNERS_MUST_WIN_BY = 3, 300, 0.02
_MOST_CURVED = 10
"""With more variables, the learners' predictions take their place."""


def outcome_regression(context: QueryContext, study: Study) -> Estimate:
    cause, outcome, x, y = study.contrast.cause.name, study.contrast.outcome, study.x, study.y
    if len(y) < 10 + len(study.names) or np.ptp(x) == 0:
        raise Inestimable(f"too few usable rows differ in {cause}")
    if study.names and (not study.forms or len(y) < _ROWS_A_TERM * len(study.forms.response.terms)):
        study = _with_forms(context, study)
    fitter, (columns, levelled), notes, warnings = context.fitter, _inputs(study), [], []
    if forms := study.forms:
        assignment, given = fitter.refit(forms.assignment, columns, levelled, x), listed(study.names)
        if assignment.explained >= _DETERMINED:
            raise Inestimable(f"{cause} is fixed by {given} in these rows, so their effects cannot be told apart")
        if assignment.explained >= _NEARLY_DETERMINED:
            notes.append(
                f"{cause} seldom varies among rows that are alike in {given}, so this leans on the fitted curve."
            )
        fit = fitter.refit(forms.response, [x, *columns], [False, *levelled], y)
        lever, left = assignment.errors, y - fitter.refit(forms.prognosis, columns, levelled, y).predict(columns)
    else:
        fit, lever, left = fitter.fit([x], [False], y, study.binary, eager=True), x - x.mean(), y - y.mean()
    linear = fit.family == "linear" and fit.straight and not study.scores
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
    ends = study.contrast.ends
    size = abs((ends[1] - ends[0]) / study.contrast.units) if ends else 1.0
    return Estimate(
        study,
        at_least(response.effect(), size * forms.remainder) if forms and forms.remainder else response.effect(),
        lambda rows: outcome_regression(context, study.taken(rows)).value,
        # Not the fit's own errors: it has taken out how the slope differs between rows, which suggests a segment.
        lever * (left - lever * (lever @ left) / (lever @ lever)) * (not fit.exact) / (lever @ lever),
        lever**2,
        response.curve,
        (MechanismFit(outcome.name, "flexible curve" if fit.form == "causes interact" else fit.form, fit.explained),),
        linear,
        notes=tuple(notes),
        warnings=tuple(warnings),
    )


def _inputs(study: Study) -> tuple[list[np.ndarray], list[bool]]:
    """In the order of the forms, which know nothing of the columns that were added since."""
    first, scores = study.replaced, study.scores
    last = first + study.forms.assignment.basis.size - len(scores) if study.forms else len(study.columns)
    columns = [*study.columns[first:last], *scores, *study.columns[last:]]
    return columns, [*study.levelled[first:last], *[False] * len(scores), *study.levelled[last:]]


def _with_forms(context: QueryContext, study: Study) -> Study:
    fitter, targets, count = context.fitter, (study.x, study.y), len(study.names)
    remainder, study = study.forms.remainder if study.forms else 0.0, replace(study, forms=None)
    learn = (
        not (study.quick or study.scores) and count >= _VARIABLES_FOR_LEARNERS and len(study.y) >= _ROWS_FOR_LEARNERS
    )
    curves = [] if learn and count > _MOST_CURVED else [fitter.fit(*_inputs(study), target) for target in targets]
    if learn and (learnt := _learnt(context, study, curves)):
        study, remainder = replace(study, scores=learnt[0], replaced=0 if curves else count), learnt[1]
        if curves:
            curves = [fitter.refit(fit, *_inputs(study), target) for fit, target in zip(curves, targets, strict=True)]
        else:
            curves = [fitter.fit(*_inputs(study), target) for target in targets]
    (assignment, prognosis), (columns, levelled) = curves, _inputs(study)
    # A term that predicts the cause can confound, even if its bearing on the outcome is hard to see.
    also = [tuple((place + 1, shape, at) for place, shape, at in term) for term in assignment.terms]
    response = fitter.fit([study.x, *columns], [False, *levelled], study.y, study.binary, eager=True, also=also)
    return replace(study, forms=Forms(assignment, prognosis, response, remainder))


def _learnt(
    context: QueryContext, study: Study, curves: list[Regression]
) -> tuple[tuple[np.ndarray, ...], float] | None:
    """The learners' predictions of the cause and the outcome, and their remainder; None if the curves do as well."""
    targets = study.x, study.y
    learners = [CrossFit(study.features, target, study.folds, False, context.watcher.checkpoint) for target in targets]
    scores = tuple(learner.predict() for learner in learners)
    left = [np.var(target - score) for target, score in zip(targets, scores, strict=True)]
    # The curves' terms were chosen on the rows that judge them, which flatters them by about this much.
    bar = (1 - _LEARNERS_MUST_WIN_BY) * (1 + 4 * len(study.names) / len(study.y))
    if curves and all(new >= bar * fit.errors.var() for new, fit in zip(left, curves, strict=True)):
        return None
    some = study.features.taken(thinned(np.arange(len(study.y)), WOBBLE_ROWS))
    return scores, float(np.mean(learners[0].wobble(some) * learners[1].wobble(some)) / left[0])
