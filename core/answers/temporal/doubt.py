"""Whether the doubt about the graph matters for an effect over time."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from ...errors import InputError
from ...falsification import Falsifier
from ...graph import Graph, delayed_arrow, leads, oriented
from ...wording import arrow, counted
from ..context import QueryContext
from ..doubt import _headline, _worth_reviewing
from ..effects.contrast import contrast_of
from ..effects.rivals import Rival
from ..effects.study import Inestimable
from ..questions import DoubtQuestion
from ..results import Answer, Chart, Value
from .designs import estimate, study_of
from .identification import routes_for
from .rivals import RivalsOverTime

_MOST_ESTIMATES = 9


def doubt_over_time(
    context: QueryContext, asked: DoubtQuestion, falsifier: Falsifier, candidates: Sequence[Graph]
) -> Answer:
    contrast, present = contrast_of(context, asked.effect), context.graph
    study, own, route = study_of(context, contrast, asked.effect.horizon).only_the_figure(), None, None
    if leads(present, *study.pair):
        with suppress(Inestimable):
            study, finding = estimate(study, routes_for(present, *study.pair, asked.effect.adjust))
            own, route = finding.figure(study), study.route
    else:
        own = Value("", 0.0, 0.0, 0.0, "No path")
    tried = RivalsOverTime(study, route, falsifier)
    others = tried.estimated(_alternatives(tried, candidates), _MOST_ESTIMATES)
    count = len(others) + tried.same + tried.refuted
    if own and own.low * own.high > 0:  # the estimate itself speaks against a graph that only lacks the path
        others = [r for r in others if leads(r.graph, *study.pair) or set(r.graph.arrows) - set(present.arrows)]
    rivals = [Rival("The present graph", present, own), *others]
    values = tuple(replace(rival.value, label=rival.label) for rival in rivals if rival.value)
    edge = _worth_reviewing(rivals, context.rules)
    note = (
        f"{counted(count, 'other graph was', 'other graphs were')} tried. Those not "
        "shown give the same estimate, or fit the data worse."
    )
    what = "total effect" if study.delay else "effect"
    return Answer(
        asked,
        f"Does the doubt about the graph matter for the {what} of {contrast.move} on {contrast.outcome.label}?",
        _headline(contrast, rivals, edge),
        Chart.INTERVALS if values else Chart.NONE,
        contrast.measure,
        values[: _MOST_ESTIMATES + 1],
        (note, *[f"Another {tried.untried:,} were left untried."] * bool(tried.untried)),
        edge_to_review=edge,
        rows=context.table.rows,
    ).warning(f"A hidden cause of {study.pair[0]} that moves over time could still change it; no test rules one out.")


def _alternatives(rivals: RivalsOverTime, candidates: Sequence[Graph]) -> Iterator[Rival]:
    """The likeliest first, since only so many are estimated."""
    graph, unsure, (cause, outcome) = rivals.study.context.graph, rivals.study.context.unsure, rivals.study.pair
    for number, candidate in enumerate(candidates if not graph.latent else (), 1):
        with suppress(InputError):
            kept = replace(candidate.among(graph.nodes), bidirected=graph.bidirected)
            yield Rival(f"Candidate {number} of the run", oriented(kept, outcome)[0])
    yield from rivals.mended()
    yield from rivals.added([(cause, outcome)])
    edges = sorted(graph.edges, key=lambda edge: (edge not in unsure, cause not in edge, outcome not in edge))
    yield from rivals.turned(edges)
    yield from (Rival(f"Without {arrow(*edge)}", graph.without_link(*edge)) for edge in edges)
    for lagged in (edge for edge in graph.lagged if edge[0] != edge[1]):
        yield Rival(f"Without {delayed_arrow(*lagged)}", graph.without_lagged(*lagged))
    yield from rivals.added((name, cause) for name in graph.nodes if name not in (cause, outcome, *graph.latent))
