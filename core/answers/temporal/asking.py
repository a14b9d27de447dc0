"""Which questions are answered over time, and by what."""

from collections.abc import Sequence
from dataclasses import replace

from ...errors import InputError
from ...falsification import Falsifier
from ...graph import Graph, estimands
from ..change import change
from ..context import QueryContext
from ..doubt import doubt
from ..effects.study import Inestimable
from ..questions import ChangeQuestion, DriversQuestion, EffectQuestion, Question, UnusualQuestion, WhatIfQuestion
from ..results import Answer, Chart
from ..unusual import unusual
from .attribution import change_over_time, drivers_over_time, unusual_over_time
from .doubt import doubt_over_time
from .effect import effect_over_time
from .what_if import what_if_over_time

_NO_TIMELINE = "A second file has no place on the timeline, so trend, season and delays are credited to the variables."


def about_time(context: QueryContext, question: Question) -> bool:
    timeline = context.table.timeline
    if timeline and timeline.ordered:
        return True
    if context.graph.lagged or getattr(question, "horizon", None):
        raise InputError("Delays need a time column. Name it on the Data page, or with --time.")
    return False


def answer_over_time(
    context: QueryContext, question: Question, falsifier: Falsifier, candidates: Sequence[Graph]
) -> Answer:
    assert context.table.timeline
    roles = set(context.table.timeline.columns)
    inner = getattr(question, "effect", question)
    named = {question.outcome, getattr(inner, "cause", ""), *(c.variable for c in getattr(question, "changes", ()))}
    for name in sorted(roles & named):
        raise InputError(f"{name} is the time or the unit column, which is always held fixed. Choose another variable.")
    graph = context.graph.among(set(context.graph.nodes) - roles)
    context = replace(context, graph=graph, rules=context.rules.among(graph.nodes))
    try:
        match question:
            case DriversQuestion():
                return drivers_over_time(context, question)
            case ChangeQuestion(before=None) | ChangeQuestion(after=None):
                return change(context, question).warning(_NO_TIMELINE, "Put both in one table to separate them.")
            case ChangeQuestion():
                return change_over_time(context, question)
            case UnusualQuestion(in_second=True):
                return unusual(context, question).warning(_NO_TIMELINE)
            case UnusualQuestion():
                return unusual_over_time(context, question)
            case EffectQuestion():
                adjust = question.adjust and tuple(name for name in question.adjust if name not in roles)
                return replace(effect_over_time(context, replace(question, adjust=adjust), falsifier), asked=question)
            case WhatIfQuestion():
                return what_if_over_time(context, question, falsifier)
            case _:
                context.variable(question.effect.cause), context.variable(question.outcome)
                routes = estimands(graph, question.effect.cause, question.outcome)
                if routes and routes[0].method in ("frontdoor", "instrument"):
                    return doubt(context, question, falsifier, candidates)
                return doubt_over_time(context, question, falsifier, candidates)
    except Inestimable as why:
        return Answer(question, f"About {question.outcome}", f"The data cannot answer this: {why}.", Chart.NONE)
