"""Words that the answers over time share."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from ...stats import Timeline
from ...stats.clock import duration
from ...wording import counted, listed
from ..results import Value
from ..scales import Outcome
from .paths import Node
from .regression import MOST_CLUSTERS, Fit, Layout
from .results import Point

if TYPE_CHECKING:
    from .study import Study

FEW_CLUSTERS = 20
_FEW_STRETCHES = 6


def node_name(node: Node, step: str) -> str:
    return f"{node[0]} {duration(node[1], step)} earlier" if node[1] else node[0]


def at_once(step: str) -> str:
    return f"in the same {step}" if step[0].isalpha() else "at once"


def figure(outcome: Outcome, value: Value | Point) -> str:
    return f"{outcome.amount(value.value, True)} ({outcome.interval(value.low, value.high)})"


def sentence_case(text: str) -> str:
    return text[0].upper() + text[1:]


def cut_short(timeline: Timeline, delay: int, followed: int) -> tuple[str, ...]:
    """A warning, if part of what the graph draws lies beyond the periods that were followed."""
    takes = f"In the graph the effect takes up to {duration(delay, timeline.step)}"
    reach = f"what comes more than {timeline.delay(followed)}" if followed else "all that comes later"
    return (f"{takes}, but this leaves out {reach}.",) * (followed < delay)


def held_in_words(timeline: Timeline, layout: Layout, nodes: Iterable[Node]) -> str:
    now, past = ([*dict.fromkeys(name for name, lag in nodes if bool(lag) == earlier)] for earlier in (False, True))
    parts = [f"each {timeline.unit_column}'s own level"] * (layout.unit_effects and timeline.unit_count > 1)
    if timeline.ordered and layout.period_effects:
        parts.append("what all units share in each period")
    elif timeline.ordered:
        parts += ["the trend", *["the seasons"] * bool(timeline.seasons)]
    return "; ".join(filter(None, [listed(now, 12), *parts, f"earlier values of {listed(past, 5)}" * bool(past)]))


def clusters_in_words(layout: Layout, fit: Fit) -> str:
    count, timeline = len(np.unique(fit.clusters)), layout.timeline
    if not layout.by_unit:
        return f"{count} stretches of time"
    return f"{count:,} {'groups' if count == MOST_CLUSTERS else 'units'} of {timeline.unit_column}"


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
