"""The one way in: any question, answered on a graph and stamped with that graph's verdict."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..data import Table
from ..errors import InputError
from ..falsification import Falsifier, Verdict
from ..graph import Graph, Rules, oriented
from ..progress import Watcher
from ..stats import one_blas_thread
from ..wording import arrow, listed
from .change import change
from .context import QueryContext
from .doubt import doubt
from .drivers import drivers
from .effect import effect
from .questions import ChangeQuestion, DriversQuestion, EffectQuestion, Question, UnusualQuestion, WhatIfQuestion
from .results import Answer
from .unusual import unusual
from .what_if import what_if


def ask(
    question: Question,
    falsifier: Falsifier,
    graph: Graph,
    second: Table | None = None,
    rules: Rules | None = None,
    candidates: Sequence[Graph] = (),
    seed: int = 0,
    watcher: Watcher | None = None,
) -> Answer:
    """Answer from the falsifier's table. ``rules`` and ``candidates`` say which other graphs are still in play."""
    watcher = watcher or Watcher()
    watcher.status("Testing the graph")
    report = falsifier.check(graph)
    context = QueryContext(falsifier.table, oriented(graph, question.outcome)[0], second, seed, watcher)
    with one_blas_thread(), np.errstate(all="ignore"):
        match question:
            case DriversQuestion():
                answer = drivers(context, question)
            case ChangeQuestion():
                answer = change(context, question)
            case UnusualQuestion():
                answer = unusual(context, question)
            case EffectQuestion():
                answer = effect(context, question)
            case WhatIfQuestion():
                answer = what_if(context, question)
            case _:
                answer = doubt(context, question, falsifier, rules or Rules(), candidates)
    for frame in answer.tables().values():
        if not np.isfinite(frame.select_dtypes("number").to_numpy()).all():
            raise InputError("The figures are too large to compute with. Use smaller values, or rescale the columns.")

    caveats = []
    if report.verdict is Verdict.CONTRADICTED:
        caveats.append("The data contradict this graph, so the answer may be wrong. Mend the graph first.")
    if guessed := [arrow(*edge) for edge in context.graph.edges if edge not in graph.edges]:
        caveats.append(f"Some links have no direction yet. This answer assumes {listed(guessed, 5)}.")
    return replace(
        answer,
        caveats=(*caveats, *answer.caveats),
        graph=graph,
        verdict=report.verdict,
        verdict_sentence=report.headline,
        seed=seed,
    )
