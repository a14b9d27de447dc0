"""Trying to break an estimate, as DoWhy's refuters do, but with the estimator that gave it.

They can show that an estimate is unsound. None of them can show that nothing is confounded.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ...data import Kind
from ...errors import InputError
from ...stats import predictors_of, thinned
from ...wording import listed
from ..context import QueryContext
from ..results import Check, Value
from ..scales import Scale, scale_of
from ..shapley import Z95
from .inference import error_of, p_of_no_difference
from .instrument import WEAK
from .routes import Route
from .study import Estimate, Inestimable, Study
from .wording import LABELS

_PLACEBO, _SUBSETS, _DRIVING_ROWS = "Placebo treatment", "Subsets", "Rows that drive it"
_RANDOMISATION, _LEFT_OUT = "Randomisation", "Columns left out"
_MOST_CELLS = 60_000
_BY_CHANCE, _Z = 0.005, 2.81
"""A sound estimate fails a check once in 200 times."""
_PARTS, _MOST_DRIVING = 4, 5
_BALANCED, _LEAST_TOLD = 0.25, 0.004
_THE_OUTCOME_AGAIN = 0.95


def checks_of(context: QueryContext, route: Route, estimate: Estimate) -> tuple[Check, ...]:
    """A check for which the rows are too few is left out."""
    study = estimate.study
    # Two checks fit everything again, so on a large table they take a sample, and no trees.
    sample = replace(study.taken(thinned(np.arange(len(study.y)), _MOST_CELLS // (len(study.names) + 2))), quick=True)
    found = [_strength(estimate), _balance(estimate)]
    for done, check in enumerate((_randomisation, _left_out, _placebo, _random_cause, _subsets, _driving_rows)):
        context.watcher.status("Checking the estimate", 0.5 + done / 20)
        with suppress(Inestimable, InputError):
            found.append(check(context, route, estimate, sample))
    return tuple(check for check in found if check)


def warnings_of(checks: tuple[Check, ...]) -> list[str]:
    """The failures that belong in the headline."""
    openings = dict.fromkeys((_RANDOMISATION, _LEFT_OUT, _DRIVING_ROWS), "")
    openings |= dict.fromkeys((_PLACEBO, _SUBSETS), "It fails a check. ")
    return [openings[check.name] + check.sentence for check in checks if not check.passed and check.name in openings]


def _amount(estimate: Estimate, value: float) -> str:
    return estimate.study.contrast.outcome.amount(value, True)


def _again(route: Route, estimate: Estimate, study: Study) -> Value:
    return route.estimator(study).about(estimate.among).value


def _telling(context: QueryContext, sample: Study, names: Iterable[str], given: Iterable[str] = ()) -> tuple[str, ...]:
    """Which of these columns tell the rows that had more of the cause from the others."""
    ends, levelled = sample.contrast.ends, sample.contrast.cause.levels
    more = sample.x == ends[1] if ends and levelled else sample.x > np.median(sample.x)
    tried, held = ([context.table.variable(name).taken(sample.rows) for name in some] for some in (names, given))
    return predictors_of(more, [variable for variable in tried if not variable.has_blanks], held, _LEAST_TOLD)


def _randomisation(context: QueryContext, route: Route, estimate: Estimate, sample: Study) -> Check | None:
    cause = sample.contrast.cause.name
    if cause not in context.rules.no_causes or not sample.names or sample.groups is not None:
        return None
    if found := _telling(context, sample, sample.names):
        sentence = f"{cause} depends on {listed(found)}, so it was not assigned at random, and more may confound it."
        return Check(_RANDOMISATION, False, sentence)
    return Check(_RANDOMISATION, True, f"{cause} is unrelated to {listed(sample.names, 3)}, as it should be.")


def _left_out(context: QueryContext, route: Route, estimate: Estimate, sample: Study) -> Check | None:
    """The table's other columns may be confounders. They may as well be mediators, which only the user can tell."""
    cause = sample.contrast.cause.name
    others = [name for name in context.table.usable if name not in context.graph.nodes]
    if route.estimand.method != "backdoor" or not others:
        return None
    likeness = (np.corrcoef(context.table.values(name)[sample.rows], sample.y)[0, 1] for name in others)
    others = [name for name, alike in zip(others, likeness, strict=True) if abs(alike) < _THE_OUTCOME_AGAIN]
    if not (found := _telling(context, sample, others, sample.names)):
        return None
    wider = sample
    for name in found:
        variable = scale_of(context.table, name)
        wider = wider.with_column(variable, variable.cells(context.table)[sample.rows])
    held, own = route.estimator(wider), estimate.value
    if held.unanswerable and held.instead:
        held = held.instead
    shown = held.about(estimate.among).value.value
    it, whom = "them" if found[1:] else "it", "" if held.among == estimate.among else f" {LABELS[held.among].lower()}"
    sentence = f"Holding {listed(found)} fixed too gives {_amount(estimate, shown)}{whom}"
    if own.low <= shown <= own.high or abs(shown - _again(route, estimate, sample).value) <= Z95 * error_of(own):
        return Check(_LEFT_OUT, True, f"{sentence}, which is much the same.")
    return Check(_LEFT_OUT, False, f"{sentence}. Unless {cause} changes {it}, add {it} to the graph.")


def _placebo(context: QueryContext, route: Route, estimate: Estimate, sample: Study) -> Check:
    shuffled = replace(sample, x=context.random.permutation(sample.x), groups=None)
    if route.estimand.method == "instrument":
        shuffled = replace(shuffled, columns=[shuffled.x, *sample.columns[1:]])
    value, cause = _again(route, estimate, shuffled), sample.contrast.cause.name
    reach = value.value - value.low if value.value > 0 else value.high - value.value
    passed = abs(value.value) <= _Z / Z95 * reach + 1e-9 * float(sample.y.std())
    verdict = "nothing beyond chance, as it should" if passed else "an effect where there can be none"
    return Check(_PLACEBO, passed, f"With {cause} shuffled, it finds {verdict} ({_amount(estimate, value.value)}).")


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
    return Check(_SUBSETS, passed, f"Four random quarters of the rows give {low} to {high}, {spread}.")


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
        return Check(_DRIVING_ROWS, True, f"Without the most influential {named}, it is {figure}.")
    return Check(
        _DRIVING_ROWS, False, f"It rests on {named}: without {'them' if count > 1 else 'that row'} it is {figure}."
    )


def _strength(estimate: Estimate) -> Check | None:
    if estimate.strength is None:
        return None
    study, passed = estimate.study, estimate.strength >= WEAK
    moves = f"{study.names[0]} moves {study.contrast.cause.name} {'strongly' if passed else 'only weakly'}"
    return Check("Instrument strength", passed, f"{moves}: F is {estimate.strength:,.0f} (under {WEAK} is weak).")


def _balance(estimate: Estimate) -> Check | None:
    if not estimate.overlap:
        return None
    worst = max(estimate.overlap.balance, key=lambda gap: gap.after)
    passed = worst.after <= _BALANCED
    alike = "Weighted, the two groups are alike" if passed else "Even weighted, the two groups differ"
    return Check(
        "Balance", passed, f"{alike}: the largest gap is {worst.after:.2f} standard deviations, in {worst.variable}."
    )
