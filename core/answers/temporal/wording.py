"""Words that the answers over time share."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from ...stats import Timeline
from ...stats.clock import duration
from ...wording import counted, listed
from .holding import Node
from .regression import Fit, Layout

if TYPE_CHECKING:
    from .study import Study

FEW_CLUSTERS = 20
_FEW_STRETCHES = 6


def node_name(node: Node, step: str) -> str:
    return f"{node[0]} {duration(node[1], step)} earlier" if node[1] else node[0]


def held_in_words(timeline: Timeline, layout: Layout, nodes: Iterable[Node]) -> str:
    now, past = ([*dict.fromkeys(name for name, lag in nodes if bool(lag) == earlier)] for earlier in (False, True))
    parts = [f"each {timeline.unit_column}'s own level"] * (layout.unit_effects and timeline.unit_count > 1)
    if layout.period_effects:
        parts.append("what all units share in each period")
    else:
        parts += ["the trend", *["the seasons"] * bool(timeline.seasons)]
    return listed([*now, *parts, *[f"earlier values of {listed(past, 5)}"] * bool(past)], 12)


def few_clusters(study: "Study", layout: Layout, fit: Fit, freedom: float) -> tuple[str, ...]:
    count, cause = len(np.unique(fit.clusters)), study.pair[0]
    if layout.by_unit and count < FEW_CLUSTERS:
        return (f"There are only {count} {study.units}, which widens the interval.",)
    if freedom + 1 >= _FEW_STRETCHES:
        return ()
    where = counted(
        max(round(freedom + 1), 1), *(("unit",) if layout.by_unit else ("stretch of time", "stretches of time"))
    )
    return (f"Most of what is known about {cause} comes from about {where}, which widens the interval.",)
