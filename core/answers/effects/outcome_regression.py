"""The effect of a numeric cause: regress the outcome on it and the adjustment set, then average (the g-formula)."""

import numpy as np

from ...stats import thinned
from ...wording import listed
from ..context import QueryContext
from ..results import MechanismFit
from .response import Response
from .study import Estimate, Inestimable, Study

_MOST_AVERAGED = 20_000
_DETERMINED, _NEARLY_DETERMINED = 0.9999, 0.95
_FEW_EVENTS = 10


def outcome_regression(context: QueryContext, study: Study) -> Estimate:
    cause, outcome, x, y = study.contrast.cause.name, study.contrast.outcome, study.x, study.y
    if len(y) < 10 + len(study.names) or np.ptp(x) == 0:
        raise Inestimable(f"too few usable rows differ in {cause}")
    lever, also, notes, warnings = x - x.mean(), [], [], []
    if study.names:
        # A term that predicts the cause can confound, even if its bearing on the outcome is hard to see.
        assignment = context.fitter.fit(study.columns, study.levelled, x)
        also = [tuple((place + 1, shape, at) for place, shape, at in term) for term in assignment.terms]
        lever, given = assignment.errors, listed(study.names)
        if assignment.explained >= _DETERMINED:
            raise Inestimable(f"{cause} is fixed by {given} in these rows, so their effects cannot be told apart")
        if assignment.explained >= _NEARLY_DETERMINED:
            notes.append(
                f"{cause} seldom varies among rows that are alike in {given}, so this leans on the fitted curve."
            )
    fit = context.fitter.fit([x, *study.columns], [False, *study.levelled], y, study.binary, eager=True, also=also)
    linear = fit.family == "linear" and fit.straight
    if study.contrast.ends is None and not linear:
        notes.append("The effect may differ from row to row. This is its average, each row starting from where it is.")
    if study.binary and min(y.sum(), len(y) - y.sum()) < _FEW_EVENTS:
        warnings.append(
            f"There are few events: {outcome.name} is “{outcome.level}” in {y.sum():,.0f} of {len(y):,} rows."
        )

    rows = thinned(np.arange(len(y)), _MOST_AVERAGED)
    others, influence = (
        [column[rows] for column in study.columns],
        lever * fit.errors * (not fit.exact) / (lever @ lever),
    )
    response = Response(
        study.contrast, x[rows], lambda at: fit.predictions([at, *others]), len(y), len(y) - len(fit.terms) - 1
    ).clustered(influence, lever, study.groups)
    # The fit has taken out how the slope differs between rows, which is what suggests a segment.
    left = (
        y - context.fitter.fit(study.columns, study.levelled, y).predict(study.columns) if study.names else y - y.mean()
    )
    return Estimate(
        study,
        response.effect(),
        lambda rows: outcome_regression(context, study.taken(rows)).value,
        lever * (left - lever * (lever @ left) / (lever @ lever)) * (not fit.exact) / (lever @ lever),
        lever**2,
        response.curve,
        (MechanismFit(outcome.name, "flexible curve" if fit.form == "causes interact" else fit.form, fit.explained),),
        linear,
        notes=tuple(notes),
        warnings=tuple(warnings),
    )
