"""The effect over time, by local projections (Jordà, 2005).

The outcome some periods ahead is regressed on the cause now, with the past held fixed. That follows a push to the
cause that lingers as its pushes usually do. The same regression of the cause itself says how long that is, and dividing
the one response by the other leaves the effect of a change that lasts one period. This holds with feedback too.
"""

from dataclasses import dataclass

import numpy as np

from ...data import Kind
from ..effects.study import Inestimable
from .paths import Node
from .regression import Fit, Layout, interval, regress
from .results import Design, OverTime
from .study import Finding, Study, points
from .wording import at_once, clusters_in_words, few_clusters, held_in_words

_ROWS_A_COLUMN = 8
_KEPT_SHARE = 0.7
_LONG_MEMORY = 12
_SELDOM_CHANGES = 0.1


@dataclass(frozen=True, eq=False)
class Path:
    effects: np.ndarray
    """Of a change for one period: lags by replicates."""
    freedom: float
    fit: Fit
    """That of the first period."""
    held: list[Node]


def local_projections(study: Study, layout: Layout) -> Finding:
    return finding_of(study, layout, projected(study, layout))


def projected(study: Study, layout: Layout) -> Path:
    terms, (controls, held) = study.shapes(study.pair[0]).columns(study.x), controls_for(study)
    rows = study.usable(terms, controls, study.y)
    both = np.column_stack([study.y, _amount(study)])
    first = regress(layout, rows, terms, controls, both[rows], past=True)
    weights = study.weights(rows)
    check_varies(study, first, weights, terms[rows], rows)
    of_outcome, of_cause = responses_to(study, layout, terms, controls, both, first, weights)
    if (study.pair[1], 0) in held:
        if len(of_outcome) == 1:
            raise Inestimable(f"{study.pair[1]} comes first within a period, and no later period can be followed")
        of_outcome[0] = 0
    return Path(deconvolved(of_outcome, np.nan_to_num(of_cause / of_cause[0])), first.freedom(weights), first, held)


def responses_to(
    study: Study,
    layout: Layout,
    terms: np.ndarray,
    controls: np.ndarray,
    both: np.ndarray,
    first: Fit,
    weights: np.ndarray,
) -> np.ndarray:
    """For each of ``both``, lags by replicates. They end where half of the rows would be lost."""
    responses = [weights @ first.coefficients]
    for ahead in range(1, study.horizon * study.route.later + 1):
        study.context.watcher.status("Following the effect over time", ahead / (study.horizon + 1))
        study.context.watcher.checkpoint()
        later = study.timeline.lagged(both, -ahead)
        known = study.usable(terms, controls, later)
        if len(known) < len(first.clusters) / 2:
            break
        try:
            responses.append(weights @ regress(layout, known, terms, controls, later[known], past=True).coefficients)
        except Inestimable:
            break
    return np.array(responses).transpose(2, 0, 1)


def finding_of(study: Study, layout: Layout, path: Path) -> Finding:
    unseen = f"A hidden cause gets in the way of following {study.pair[1]} into later periods."
    return Finding(
        interval(path.effects[0], path.freedom),
        curves(study, layout, path, "local_projections"),
        len(path.fit.clusters),
        tuple(path.held),
        at_once(study.step) * layout.unit_effects,
        notes=(unseen,) * (not study.route.later),
        warnings=few_clusters(study, layout, path.fit, path.freedom),
    )


def curves(study: Study, layout: Layout, path: Path, design: Design) -> OverTime:
    effects = path.effects
    once, kept = (points(interval(lag, path.freedom) for lag in each) for each in (effects, effects.cumsum(axis=0)))
    count, words = clusters_in_words(layout, path.fit), held_in_words(study.timeline, layout, path.held)
    return OverTime(design, study.step, once, kept, kept[-1] if kept[1:] else None, count, words)


def check_varies(study: Study, fit: Fit, weights: np.ndarray, terms: np.ndarray, rows: np.ndarray) -> None:
    """What is held fixed must leave the cause some movement of its own, between the very values that are compared."""
    cause = study.contrast.cause
    for code in study.contrast.ends if cause.levels and study.contrast.ends else ():
        if not (study.x[rows] == code).any():
            raise Inestimable(f"no usable row has {cause.name} {cause.written(code)}")
    reproduced = weights @ fit.levers.T @ terms
    if not fit.levers.any() or np.abs(reproduced - weights).max() > 0.05 * np.abs(weights).max():
        raise Inestimable(f"{cause.name} has no movement of its own beyond the calendar and what is held fixed")


def _amount(study: Study) -> np.ndarray:
    """The cause as one number that grows along the change asked about."""
    contrast, x = study.contrast, study.x
    if contrast.cause.kind is not Kind.CATEGORICAL or not contrast.ends:
        return x
    return np.where(np.isnan(x), np.nan, 1.0 * (x == contrast.ends[1]) - (x == contrast.ends[0]))


def deconvolved(response: np.ndarray, lingering: np.ndarray) -> np.ndarray:
    effects = response.copy()
    for lag in range(1, len(effects)):
        effects[lag] -= (effects[:lag] * lingering[lag:0:-1]).sum(axis=0)
    return effects


def controls_for(study: Study) -> tuple[np.ndarray, list[Node]]:
    """What the graph asks for; then, while the rows allow, more of the past and curves in place of lines."""
    pair, timeline, asked = study.pair, study.timeline, study.route.nodes
    straight = list(dict.fromkeys([*asked, *((name, 1) for name in pair)]))
    known = np.zeros(len(study.y), bool)
    known[study.usable(study.design(straight), study.x, study.y)] = True
    rows, periods = int(known.sum()), len(study.y) / timeline.unit_count
    depth = int(min(max(timeline.max_lag, 2), max(periods // 10, 1)))
    others = [(name, lag) for name, lag in asked if name not in pair and _changes_often(study, name)]
    wishes: list[tuple[Node, bool]] = [(node, True) for node in asked if not node[1] and node[0] not in pair]
    wishes += [((name, back), False) for name, lag in others for back in range(1, lag + 2)]
    wishes += [((name, 2), False) for name in pair if depth > 1]
    wishes += [(node, True) for node in (*asked, *((name, 1) for name in pair), *((n, lag + 1) for n, lag in others))]
    wishes += [((name, back), False) for back in range(3, depth + 1) for name in pair]
    room = rows / _ROWS_A_COLUMN - sum(len(study.shapes(name).straight) for name, _ in straight)
    bent: list[Node] = []
    source, delay = study.route.instrument or ("", 0)
    wishes = [((name, lag), curved) for (name, lag), curved in wishes if name != source or lag > delay]
    for (name, lag), curved in dict.fromkeys(wishes):
        shapes, chosen = study.shapes(name), bent if curved else straight
        cost, still = len(shapes.bends if curved else shapes.straight), known.copy()
        still &= np.isfinite(timeline.lagged(study.values(name), lag))
        if (name, lag) not in chosen and cost <= room and still.sum() >= _KEPT_SHARE * rows:
            chosen.append((name, lag))
            room, known = room - cost, still
    averages = [_recent_average(study, values) for values in (study.x, study.y) if periods > 5 * _LONG_MEMORY]
    return np.column_stack([study.design(straight, bent), *averages]), straight


def _changes_often(study: Study, name: str) -> bool:
    """The past of a variable such as the month says nothing that its present does not."""
    values = study.values(name)
    return np.mean(np.abs(values - study.timeline.lagged(values, 1)) > 0) > _SELDOM_CHANGES


def _recent_average(study: Study, values: np.ndarray) -> np.ndarray:
    """It follows a slow drift that the last few noisy values would not."""
    earlier = np.array([study.timeline.lagged(values, lag) for lag in range(1, _LONG_MEMORY + 1)])
    return np.nansum(earlier, axis=0) / np.isfinite(earlier).sum(axis=0)
