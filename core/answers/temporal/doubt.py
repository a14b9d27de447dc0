"""Whether the doubt about the graph matters for an effect over time."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from ...errors import InputError
from ...falsification import Falsifier
from ...graph import CycleError, Graph, delayed_arrow, oriented
from ...wording import arrow, counted
from ..context import QueryContext
from ..doubt import _headline, _worth_reviewing
from ..effects.contrast import contrast_of
from ..effects.rivals import Rival
from ..effects.study import Inestimable
from ..questions import DoubtQuestion
from ..results import Answer, Chart, Value
from .designs import estimate, study_of
from .holding import Holding, holding_for, longest_delay

_MOST_ESTIMATES = 10


def doubt_over_time(
    context: QueryContext, asked: DoubtQuestion, falsifier: Falsifier, candidates: Sequence[Graph]
) -> Answer:
    """Graphs that hold the same things fixed give the same estimate, so only one of them is tried."""
    contrast, present, cause = contrast_of(context, asked.effect), context.graph, asked.effect.cause
    violations, tried = len(falsifier.check(present).violated_pairs), 0
    rivals: list[Rival] = []
    seen: set[Holding | None] = set()
    for label, graph in (("The present graph", present), *_alternatives(context, cause, asked.outcome, candidates)):
        context.watcher.checkpoint()
        if len(rivals) == _MOST_ESTIMATES:
            break
        holding, tried = holding_for(graph, cause, asked.outcome), tried + 1
        allowed = graph is present or not any(context.rules.broken_by(graph))
        if holding in seen or not allowed or len(falsifier.check(graph).violated_pairs) > violations:
            continue
        seen.add(holding)
        value = None
        with suppress(Inestimable):
            if holding:
                # The present graph sets the horizon, so that all the figures are of one thing.
                found = estimate(study_of(context, contrast, holding, asked.effect.horizon))
                last = found.time.total if longest_delay(present, cause, asked.outcome) else None
                value = Value(label, last.value, last.low, last.high) if last else replace(found.value, label=label)
        rivals.append(Rival(label, graph, value))
    edge, values = _worth_reviewing(rivals, context.rules), tuple(rival.value for rival in rivals if rival.value)
    what = "total over time" if longest_delay(present, cause, asked.outcome) else "effect"
    note = (
        f"{counted(tried - 1, 'other graph was', 'other graphs were')} tried. Those not shown give the same {what}, "
        "break a rule, or fit the data worse."
    )
    return Answer(
        asked,
        f"Does the doubt about the graph matter for the {what} of {contrast.move} on {contrast.outcome.label}?",
        _headline(contrast, rivals, edge),
        Chart.INTERVALS if values else Chart.NONE,
        contrast.measure,
        values,
        (note,),
        edge_to_review=edge,
        rows=context.table.rows,
    ).warning(f"A hidden cause of {cause} that moves over time could still change it, and no test can rule one out.")


def _alternatives(
    context: QueryContext, cause: str, outcome: str, candidates: Sequence[Graph]
) -> Iterator[tuple[str, Graph]]:
    graph = context.graph
    for number, candidate in enumerate(candidates if not graph.latent else (), 1):
        with suppress(InputError):
            kept = replace(candidate.among(graph.nodes), bidirected=graph.bidirected)
            yield f"Candidate {number} of the run", oriented(kept, outcome)[0]
    for edge in sorted(graph.edges, key=lambda edge: (cause not in edge, outcome not in edge)):
        with suppress(CycleError):
            yield f"Turned to {arrow(*edge[::-1])}", graph.with_edge(*edge[::-1])
        yield f"Without {arrow(*edge)}", graph.without_link(*edge)
    yield from ((f"Without {delayed_arrow(*edge)}", graph.without_lagged(*edge)) for edge in graph.lagged)
    for name in sorted(set(graph.nodes) - {cause, outcome, *graph.latent, *graph.descendants(cause)}):
        if not graph.adjacent(name, cause):
            yield f"With {arrow(name, cause)}", graph.with_edge(name, cause)
