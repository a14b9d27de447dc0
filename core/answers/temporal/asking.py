"""Which questions are answered over time, and by what."""

from collections.abc import Sequence
from dataclasses import replace

from ...errors import InputError
from ...falsification import Falsifier
from ...graph import Graph
from ...stats import constant_within
from ..context import QueryContext
from ..effects.study import Inestimable
from ..questions import (
    ChangeQuestion,
    DoubtQuestion,
    DriversQuestion,
    EffectQuestion,
    Question,
    UnusualQuestion,
    WhatIfQuestion,
)
from ..results import Answer, Chart
from .attribution import change_over_time, drivers_over_time, unusual_over_time
from .doubt import doubt_over_time
from .effect import effect_over_time
from .second_table import about_a_second_table
from .what_if import what_if_over_time


def about_time(context: QueryContext, question: Question) -> bool:
    """With a unit and no time, only an effect that can be measured within the units is."""
    timeline, asked = context.table.timeline, question.effect if isinstance(question, DoubtQuestion) else question
    if timeline and timeline.ordered:
        return True
    if context.graph.lagged or getattr(asked, "horizon", None):
        raise InputError("Delays need a time column. Name it on the Data page, or with --time.")
    if not timeline or not isinstance(asked, EffectQuestion) or asked.cause in context.rules.no_causes:
        return False
    return asked.among == "all" and not constant_within(
        context.variable(asked.cause).cells(context.table), timeline.units
    )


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

    def without_roles(asked: EffectQuestion) -> EffectQuestion:
        return replace(asked, adjust=asked.adjust and tuple(name for name in asked.adjust if name not in roles))

    try:
        match question:
            case DriversQuestion():
                return drivers_over_time(context, question)
            case ChangeQuestion(before=None, after=None) | UnusualQuestion(in_second=True):
                return about_a_second_table(context, question)
            case ChangeQuestion():
                return change_over_time(context, question)
            case UnusualQuestion():
                return unusual_over_time(context, question)
            case EffectQuestion():
                return replace(effect_over_time(context, without_roles(question), falsifier), asked=question)
            case WhatIfQuestion():
                return what_if_over_time(context, question, falsifier)
            case _:
                asked = DoubtQuestion(without_roles(question.effect))
                return replace(doubt_over_time(context, asked, falsifier, candidates), asked=question)
    except Inestimable as why:
        return Answer(question, f"About {question.outcome}", f"The data cannot answer this: {why}.", Chart.NONE)
