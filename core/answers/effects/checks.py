"""Trying to break an estimate, as DoWhy's refuters do, but with the estimator that gave it.

They can show that an estimate is unsound. None of them can show that nothing is confounded.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ...data import Kind
from ...errors import InputError
from ...stats import thinned
from ..context import QueryContext
from ..results import Check, Value
from ..scales import Scale
from ..shapley import Z95
from .inference import error_of, p_of_no_difference
from .instrument import WEAK
from .routes import Route
from .study import Estimate, Inestimable, Study

DRIVING_ROWS = "Rows that drive it"
_MOST_CELLS = 60_000
_BY_CHANCE, _Z = 0.005, 2.81
"""A sound estimate fails a check once in 200 times."""
_PARTS, _MOST_DRIVING = 4, 5
_BALANCED = 0.25


def checks_of(context: QueryContext, route: Route, estimate: Estimate) -> tuple[Check, ...]:
    """A check for which the rows are too few is left out."""
    study = estimate.study
    # Two checks fit everything again, so on a large table they take a sample, and no trees.
    sample = replace(study.taken(thinned(np.arange(len(study.y)), _MOST_CELLS // (len(study.names) + 2))), quick=True)
    found = [_strength(estimate), _balance(estimate)]
    for done, check in enumerate((_placebo, _random_cause, _subsets, _driving_rows)):
        context.watcher.status("Checking the estimate", 0.5 + done / 16)
        with suppress(Inestimable, InputError):
            found.append(check(context, route, estimate, sample))
    return tuple(check for check in found if check)


def _amount(estimate: Estimate, value: float) -> str:
    return estimate.study.contrast.outcome.amount(value, True)


def _again(route: Route, estimate: Estimate, study: Study) -> Value:
    return route.estimator(study).about(estimate.among).value


def _placebo(context: QueryContext, route: Route, estimate: Estimate, sample: Study) -> Check:
    shuffled = replace(sample, x=context.random.permutation(sample.x), groups=None)
    if route.estimand.method == "instrument":
        shuffled = replace(shuffled, columns=[shuffled.x, *sample.columns[1:]])
    value, cause = _again(route, estimate, shuffled), sample.contrast.cause.name
    reach = value.value - value.low if value.value > 0 else value.high - value.value
    passed = abs(value.value) <= _Z / Z95 * reach + 1e-9 * float(sample.y.std())
    verdict = "nothing beyond chance, as it should" if passed else "an effect where there can be none"
    return Check(
        "Placebo treatment", passed, f"With {cause} shuffled, it finds {verdict} ({_amount(estimate, value.value)})."
    )


def _random_cause(context: QueryContext, route: Route, estimate: Estimate, sample: Study) -> Check | None:
    if route.estimand.method == "frontdoor":
        return None
    noise = context.random.standard_normal(len(sample.y))
    before = _again(route, estimate, sample)
    shift = _again(route, estimate, sample.with_column(Scale("noise", Kind.CONTINUOUS), noise)).value - before.value
    passed = abs(shift) <= Z95 * error_of(before) + 1e-6 * abs(before.value)
    size = "well within its interval" if passed else "more than its interval allows"
    sentence = f"Adjusting for a column of random numbers moves it by {_amount(estimate, shift)}, {size}."
    return Check("Random common cause", passed, sentence)


def _subsets(context: QueryContext, route: Route, estimate: Estimate, sample: Study) -> Check:
    parts = estimate.study.dealt(_PARTS, context.random)
    values = [estimate.within(parts == part) for part in range(_PARTS)]
    passed = p_of_no_difference(values) > _BY_CHANCE
    low, high = (_amount(estimate, end(value.value for value in values)) for end in (min, max))
    spread = "no further apart than chance allows" if passed else "further apart than chance allows"
    return Check("Subsets", passed, f"Four random quarters of the rows give {low} to {high}, {spread}.")


def _driving_rows(context: QueryContext, route: Route, estimate: Estimate, sample: Study) -> Check:
    study, whole = estimate.study, estimate.value.value
    strongest = np.argsort(-np.abs(estimate.influence))[: min(_MOST_DRIVING, max(len(study.y) // 100, 1))]
    for count in sorted({1, len(strongest)}):
        without = estimate.within(~np.isin(np.arange(len(study.y)), strongest[:count]))
        slack = 1e-6 * abs(whole)
        if not (passed := without.low - slack <= whole <= without.high + slack):
            break
    named = context.rows_named(study.rows[strongest[:count]])
    figure = f"{_amount(estimate, without.value)} ({study.contrast.outcome.interval(without.low, without.high)})"
    if passed:
        return Check(DRIVING_ROWS, True, f"Without the most influential {named}, it is {figure}.")
    return Check(
        DRIVING_ROWS, False, f"It rests on {named}: without {'them' if count > 1 else 'that row'} it is {figure}."
    )


def _strength(estimate: Estimate) -> Check | None:
    if estimate.strength is None:
        return None
    study, passed = estimate.study, estimate.strength >= WEAK
    moves = f"{study.names[0]} moves {study.contrast.cause.name} {'strongly' if passed else 'only weakly'}"
    return Check("Instrument strength", passed, f"{moves}: F is {estimate.strength:,.0f}, and under {WEAK} is weak.")


def _balance(estimate: Estimate) -> Check | None:
    if not estimate.overlap:
        return None
    worst = max(estimate.overlap.balance, key=lambda gap: gap.after)
    passed = worst.after <= _BALANCED
    alike = "Weighted, the two groups are alike" if passed else "Even weighted, the two groups differ"
    return Check(
        "Balance", passed, f"{alike}: the largest gap is {worst.after:.2f} standard deviations, in {worst.variable}."
    )
