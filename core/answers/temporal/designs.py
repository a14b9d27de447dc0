"""Which estimator suits the way that the cause moves: never, once, or all the time."""

from contextlib import suppress

import numpy as np

from ...errors import InputError
from ...graph import Graph
from ...stats import Timeline, constant_within
from ..context import QueryContext
from ..effects.contrast import Contrast
from ..effects.study import Inestimable
from .holding import Holding, leads_to, longest_delay
from .interrupted import before_and_after
from .projections import local_projections
from .regression import Layout, shared_by_units
from .short_panels import between_units, within_units
from .staggered import adoption_of, difference_in_differences
from .study import Finding, Study

MOST_HORIZON = 60
SHORT_PANEL = 12
_USUAL_HORIZONS = {"day": 7, "working day": 5, "week": 4, "year": 2}


def horizon_of(timeline: Timeline, graph: Graph, causes: list[str], outcome: str, asked: int | None) -> int:
    """Unless asked for, a little beyond the graph's longest delay."""
    if asked is not None and not 0 <= asked <= MOST_HORIZON:
        raise InputError(f"An effect cannot be followed for {asked} periods. Give 0 to {MOST_HORIZON}.")
    delay = max(longest_delay(graph, cause, outcome) for cause in causes)
    usual = min(max(_USUAL_HORIZONS.get(timeline.step, 4), delay + 2), max(timeline.period_count // 6, delay, 2))
    return min(usual if asked is None else asked, timeline.period_count // 2)


def study_of(context: QueryContext, contrast: Contrast, holding: Holding, horizon: int | None) -> Study:
    timeline, graph, cause, outcome = context.table.timeline, context.graph, contrast.cause.name, contrast.outcome.name
    assert timeline
    followed, everyone = horizon_of(timeline, graph, [cause], outcome, horizon), np.ones(context.table.rows, bool)
    delayed = bool(horizon or longest_delay(graph, cause, outcome))
    return Study(context, timeline, contrast, holding, followed, everyone, delayed, leads_to(graph, outcome, cause))


def moves_freely(timeline: Timeline, x: np.ndarray) -> bool:
    """Whether it goes up and down within units, so that its past can stand in for what drives it."""
    return not constant_within(x, timeline.units) and not adoption_of(x, timeline.units, timeline.periods)


def estimate(study: Study) -> Finding:
    timeline, (cause, outcome), graph = study.timeline, study.pair, study.context.graph
    if not len(study.usable(study.x, study.y)):
        raise Inestimable(f"no row has both {cause} and {outcome} filled in")
    if constant_within(study.x, timeline.units):
        return between_units(study)
    if adoption := adoption_of(study.x, timeline.units, timeline.periods):
        held = [
            node for node in study.holding.nodes if node[0] not in study.pair and not leads_to(graph, cause, node[0])
        ]
        with suppress(Inestimable):
            return difference_in_differences(study, adoption, held)
        if len(adoption.dates) == 1:
            return before_and_after(study, adoption, held)
        raise Inestimable(f"{cause} changed once in a few {study.units}, with too few others to compare them with")
    layout = Layout(timeline, True, timeline.unit_count > 1 and not shared_by_units(timeline, study.x))
    short = timeline.unit_count > 1 and len(study.y) / timeline.unit_count < SHORT_PANEL
    return (
        within_units(study, layout)
        if short and (outcome, 0) not in study.holding.nodes
        else local_projections(study, layout)
    )
