"""The effect of one variable on another, on a series or a panel."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ...errors import InputError
from ...falsification import Falsifier
from ...graph import Graph
from ...stats.clock import duration
from ...wording import counted
from ..context import QueryContext
from ..effect import _naive, effect
from ..effects import wording
from ..effects.contrast import Contrast, contrast_of
from ..effects.inference import p_of_no_difference
from ..effects.routes import offered, with_edge_added
from ..effects.segments import _groups
from ..effects.study import Inestimable
from ..questions import EffectQuestion
from ..results import Answer, Chart, EffectEstimate, Segments, Value
from ..scales import scale_of
from .designs import estimate, study_of
from .holding import holding_for, leads_to
from .results import Point
from .study import Finding, Study
from .wording import node_name


def effect_over_time(context: QueryContext, asked: EffectQuestion, falsifier: Falsifier) -> Answer:
    contrast, graph = contrast_of(context, asked), context.graph
    cause, outcome = asked.cause, asked.outcome
    if leads_to(graph, cause, outcome):
        return _on_a_path(context, asked, contrast, falsifier)
    backwards = cause in graph.descendants(outcome)
    linked = graph.with_lagged(cause, outcome, 1) if backwards else graph.with_edge(cause, outcome)
    if set(context.rules.broken_by(linked)).difference(context.rules.broken_by(graph)):
        return effect(context, asked, falsifier) if not backwards else _ruled_out(asked, contrast)
    answer = _on_a_path(replace(context, graph=linked), asked, contrast, falsifier)
    assert answer.effect
    none = replace(_blank(contrast), estimate=0.0, interval=(0.0, 0.0), method="no_path", if_linked=answer.effect)
    opening = f"The graph has no path from {cause} to {outcome}, which is not proof of no effect."
    added = f"With {'a delayed' if backwards else 'the'} edge added:"
    return replace(answer, headline=f"{opening} {added} {answer.headline}", effect=none)


def _ruled_out(asked: EffectQuestion, contrast: Contrast) -> Answer:
    headline = f"The graph has no path from {asked.cause} to {asked.outcome}, and your rules exclude that edge."
    none = replace(_blank(contrast), estimate=0.0, interval=(0.0, 0.0), method="no_path")
    return Answer(asked, _question(asked, contrast), f"{headline} The data were not asked.", Chart.NONE, effect=none)


def _question(asked: EffectQuestion, contrast: Contrast) -> str:
    return f"What is the effect of {contrast.move} on {contrast.outcome.label}{f', by {asked.by}' * bool(asked.by)}?"


def _blank(contrast: Contrast) -> EffectEstimate:
    cause, outcome = contrast.cause, contrast.outcome
    start, end = map(cause.setting, contrast.ends) if contrast.ends and not contrast.per_unit else (None, None)
    return EffectEstimate(cause.name, outcome.name, start, end, None, None, outcome_level=outcome.level)


def _on_a_path(context: QueryContext, asked: EffectQuestion, contrast: Contrast, falsifier: Falsifier) -> Answer:
    graph, cause, outcome = context.graph, asked.cause, asked.outcome
    at_once, found = outcome in graph.descendants(cause), _blank(contrast)
    answer = Answer(asked, _question(asked, contrast), "", Chart.NONE, contrast.measure, rows=context.table.rows)
    if asked.adjust is not None:
        offered(context if at_once else replace(context, graph=_linked_at_once(context, asked)), asked)
    holding = holding_for(graph, cause, outcome, asked.adjust)
    if not holding and at_once and offered(context, asked)[:1] != () and not _by_adjusting(context, asked):
        within = "This is the effect within one period: what follows later cannot be told from the hidden cause."
        return effect(context, asked, falsifier).warning(within)
    try:
        if not holding:
            raise Inestimable(f"something unmeasured confounds {cause} and {outcome}, and nothing can stand in for it")
        study = study_of(context, contrast, holding, asked.horizon)
        finding = estimate(study)
    except Inestimable as why:
        headline = f"The effect cannot be identified: {why}."
        return replace(answer, headline=headline, effect=replace(found, method="not_identified"))

    naive, time, events = _naive(context, contrast), finding.time, finding.time.design == "difference_in_differences"
    found = replace(
        found,
        estimate=finding.value.value,
        interval=(finding.value.low, finding.value.high),
        adjusted_for=tuple(node_name(node, study.step) for node in finding.adjusted_for),
        linear=False,
        naive=naive,
        among="treated" if events else "all",
        checks=finding.checks,
        segments=_segments(study, asked.by) if asked.by else None,
    )
    values = [replace(finding.value, label="In the same period" if time.total else "Causal effect")]
    if total := time.total:
        values.append(Value(f"In all, up to {study.timeline.delay(total.lag)}", total.value, total.low, total.high))
    everyone = f"This is the effect for all rows: on a timeline, it is not given among the {asked.among} alone."
    answer = replace(
        answer,
        headline=headline_of(study, finding),
        chart=Chart.INTERVALS,
        values=(*values, *filter(None, [naive])),
        caveats=(
            *_meaning(study, finding),
            *finding.notes,
            *wording.levels_compared(contrast, asked),
            *contrast.outcome.notes,
        ),
        effect=found,
        rows=finding.rows,
        over_time=time,
    )
    return answer.warning(
        *finding.warnings,
        *[everyone] * (asked.among != "all" and not events),
        *wording.outside_the_data(context, contrast),
    )


def _linked_at_once(context: QueryContext, asked: EffectQuestion) -> Graph:
    return with_edge_added(context.graph, asked.cause, asked.outcome)


def _by_adjusting(context: QueryContext, asked: EffectQuestion) -> bool:
    """Within one period that may seem to do, though a hidden cause reaches across periods."""
    return offered(context, asked)[0].method == "backdoor"


def _clear(figure: Value | Point) -> bool:
    return figure.low > 0 or figure.high < 0


def headline_of(study: Study, finding: Finding) -> str:
    outcome, move, time = study.contrast.outcome, study.contrast.move, finding.time

    def said(figure: Value | Point, scope: str, subject: str) -> str:
        size = outcome.amount(abs(figure.value) if _clear(figure) else figure.value, not _clear(figure))
        verb = "changes" if not _clear(figure) else "raises" if figure.value > 0 else "lowers"
        return f"{subject} {verb} {outcome.label} by {size} {scope}".strip() + (
            f" ({outcome.interval(figure.low, figure.high)})."
        )

    def amount(figure: Point) -> str:
        return f"{outcome.amount(figure.value, True)} ({outcome.interval(figure.low, figure.high)})"

    first, total = said(finding.value, finding.scope, move), time.total
    if total:
        peak = max(time.one_period, key=lambda point: abs(point.value) * _clear(point))
        # One of many lags may stand out by chance, so it must do so by a wide margin.
        delayed = peak.lag and abs(peak.value) > (1 if _clear(total) else 1.4) * (peak.high - peak.value)
        when = study.timeline.delay(total.lag)
        if delayed:
            first = said(peak, study.timeline.delay(peak.lag), f"{move}, for {duration(1, study.step)} only,")
            return f"{first[0].upper()}{first[1:]} In all, up to {when}: {amount(total)}."
        first += f" In all, up to {when}: {amount(total)}."
    return (
        f"{first[0].upper()}{first[1:]}"
        if _clear(finding.value) or (total and _clear(total))
        else f"No clear effect: {first}"
    )


def _meaning(study: Study, finding: Finding) -> list[str]:
    time, step, (cause, outcome) = finding.time, study.step, study.pair
    notes = [f"Held fixed: {time.held}."]
    if total := time.total:
        notes.append(
            f"The total adds up what follows from changing {cause} for {duration(1, step)} and putting it back. If "
            f"the change is kept, {outcome} differs by that much in each period after {duration(total.lag, step)}."
        )
        if _clear(time.one_period[-1]):
            notes.append("The effect has not died away by then. Follow it for longer to see all of it.")
    if time.design != "before_and_after":
        notes.append(f"The intervals allow for rows that resemble each other, in {counted(time.clusters, 'cluster')}.")
    return notes


def _segments(study: Study, by: str) -> Segments:
    context, (cause, outcome) = study.context, study.pair
    if by in (cause, outcome) or (by in context.graph.nodes and leads_to(context.graph, cause, by)):
        raise InputError(f"The effect cannot be split by {by}: it is part of the question, or {cause} changes it.")
    variable, values = scale_of(context.table, by), []
    for label, rows in _groups(variable, variable.cells(context.table)).items():
        with suppress(Inestimable):
            value = estimate(replace(study, kept=rows, horizon=0)).value
            if np.isfinite(value.high):
                values.append(replace(value, label=label, note=counted(int(rows.sum()), "row")))
    if len(values) < 2:
        return Segments(by, tuple(values), None, f"The groups of {by} cannot be compared.")
    p_value = p_of_no_difference(values)
    verdict = "differs" if p_value <= 0.05 else "does not clearly differ"
    return Segments(by, tuple(values), p_value, f"The effect {verdict} by {by} (p = {max(p_value, 0.001):.2g}).")
