"""Panels of few periods, and causes that never change within a unit."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ...graph import leads
from ...stats.clock import duration
from ...wording import counted
from ..effects.study import Inestimable
from ..results import Check
from .paths import Node
from .projections import Path, check_varies, curves, local_projections
from .regression import Fit, Layout, interval, p_value, regress
from .results import OverTime
from .study import Finding, Study
from .wording import at_once, clusters_in_words, few_clusters, figure, held_in_words

_CLEAR = 0.01
_FEWEST_FOR_FEEDBACK = 6


def within_units(study: Study, layout: Layout) -> Finding:
    """Unit and period effects. Each lag costs a period of every unit, so lags come in only where they show."""
    (cause, outcome), periods = study.pair, round(len(study.y) / study.timeline.unit_count)
    held = [node for node in study.route.nodes if node[0] not in study.pair]
    fit, weights, rows = _distributed_lags(study, layout, held, [0])
    value, freedom = weights[0] @ fit.coefficients[..., 0].T, fit.freedom(weights[0])
    scope = f"when comparing each {study.timeline.unit_column} with itself"
    time = OverTime("fixed_effects", study.step, clusters=clusters_in_words(layout, fit))
    time = replace(time, held=held_in_words(study.timeline, layout, held))
    found = Finding(
        interval(value, freedom),
        time,
        len(rows),
        tuple(held),
        scope,
        warnings=few_clusters(study, layout, fit, freedom),
    )
    if not study.timeline.ordered:
        return found
    lags = list(range(min(study.horizon, (periods - 2) // 2 if not study.delay else periods - 3) + 1))
    few = f"{duration(periods, study.step)} are too few to allow for that fully"
    if leads(study.context.graph, outcome, cause):
        if periods >= _FEWEST_FOR_FEEDBACK:
            found = local_projections(replace(study, horizon=min(study.horizon, max(study.delay, 1))), layout)
        elif lags[1:]:
            found = _with_delays(study, layout, held, lags, found)
        return replace(found, warnings=(f"{cause} responds to earlier {outcome}, and {few}.", *found.warnings))
    found = _with_delays(study, layout, held, lags, found) if lags[1:] else found
    responds = _responds(study, layout, held, min(periods // 2 - 1, max(study.delay, 1)))
    if responds is None:
        return found
    if not responds:
        sentence = f"The next period's {cause} says nothing clear about {outcome}, as it would if it responded to it."
        return replace(found, checks=(Check("Feedback", True, sentence),))
    sentence = f"{cause} seems to respond to earlier {outcome}, or to what moved it, which can bias this."
    if periods >= _FEWEST_FOR_FEEDBACK:
        with suppress(Inestimable):
            other, words = local_projections(replace(study, horizon=0), layout).value, study.contrast.outcome
            sentence += f" With the past held fixed, the effect {at_once(study.step)} is {figure(words, other)}."
    return replace(found, warnings=(sentence, *found.warnings), checks=(Check("Feedback", False, sentence),))


def _with_delays(study: Study, layout: Layout, held: list[Node], lags: list[int], found: Finding) -> Finding:
    try:
        fit, weights, rows = _distributed_lags(study, layout, held, lags)
    except Inestimable:
        return found
    effects, freedom = weights @ fit.coefficients[..., 0].T, fit.freedom(weights[0])
    if (
        study.delay
        or study.limit
        or min(p_value(part, freedom) for part in (effects[1], effects[1:].sum(axis=0))) < _CLEAR
    ):
        held = [*held, *((study.pair[0], lag) for lag in lags[1:])]
        time = curves(study, layout, Path(effects, freedom, fit, held), "fixed_effects")
        scope = at_once(study.step)
        value = interval(effects[0], freedom)
        return replace(found, value=value, time=time, rows=len(rows), adjusted_for=tuple(held), scope=scope)
    outcome, later = study.contrast.outcome, interval(effects[1:].sum(axis=0), freedom)
    note = (
        f"No delayed effect is beyond doubt, so none is allowed for. Over the next {duration(lags[-1], study.step)} it "
        f"would add {figure(outcome, later)}."
    )
    return replace(found, notes=(note,))


def _responds(study: Study, layout: Layout, held: list[Node], delay: int) -> bool | None:
    """Wooldridge's test of strict exogeneity: the cause's next value must add nothing. None if it cannot be run."""
    try:
        fit, weights, _ = _distributed_lags(study, layout, held, list(range(-1, max(delay, 0) + 1)))
    except Inestimable:
        return None
    return p_value(weights[0] @ fit.coefficients[..., 0].T, fit.freedom(weights[0])) < _CLEAR


def _distributed_lags(
    study: Study, layout: Layout, held: list[Node], lags: list[int]
) -> tuple[Fit, np.ndarray, np.ndarray]:
    """The fit, the weights that give the effect at each lag, and the rows."""
    shapes = study.shapes(study.pair[0])
    terms = np.hstack([shapes.columns(study.timeline.lagged(study.x, lag)) for lag in lags])
    room = np.count_nonzero(study.kept) if layout.unit_effects else study.timeline.unit_count
    controls = study.design(held, held if room > 30 * len(held) else ())
    rows = study.usable(terms, controls, study.y)
    fit = regress(layout, rows, terms, controls, study.y[rows, None])
    weights = np.kron(np.eye(len(lags)), study.weights(rows))
    for each in weights:
        check_varies(study, fit, each, terms[rows], rows)
    return fit, weights, rows


def between_units(study: Study) -> Finding:
    layout, (cause, _) = Layout(study.timeline, False, True), study.pair
    held = [node for node in study.route.nodes if node[0] not in study.pair]
    fit, (weights,), rows = _distributed_lags(study, layout, held, [0])
    count, freedom = len(np.unique(study.timeline.units[rows])), fit.freedom(weights)
    groups = np.unique(study.x[rows])
    if len(groups) == 2 and min(len(np.unique(study.timeline.units[rows][study.x[rows] == g])) for g in groups) < 2:
        raise Inestimable(f"{cause} sets a single {study.timeline.unit_column} apart, as anything about it could")
    warning = (
        f"{cause} never changes within a {study.timeline.unit_column}, so this compares "
        f"{counted(count, 'unit')} with each other, and any other lasting difference between them could be behind it."
    )
    if cause in study.context.rules.no_causes:
        warning = f"{cause} was given to whole {study.units}, so the interval counts {count:,} of those, not rows."
    return Finding(
        interval(weights @ fit.coefficients[..., 0].T, freedom),
        OverTime(
            "between_units",
            study.step,
            clusters=clusters_in_words(layout, fit),
            held=held_in_words(study.timeline, layout, held),
        ),
        len(rows),
        tuple(held),
        warnings=(warning,),
    )
