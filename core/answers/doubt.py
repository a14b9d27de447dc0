"""Whether the doubt about the graph matters: one effect, estimated on every graph that is still in play.

Those are the run's candidates, and the graph with one undecided edge turned or taken out. A graph is out of play if it
breaks a rule, or if the tests find more against it than against the present one.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from ..errors import InputError
from ..falsification import Falsifier
from ..graph import CycleError, Edge, Estimand, Graph, Rules, estimands, oriented, unordered
from ..wording import arrow, counted, listed
from .context import QueryContext
from .effect import Contrast, contrast_of, respond
from .estimators import Inestimable
from .questions import DoubtQuestion
from .results import Answer, Chart, Value

_MOST_SHOWN = 10


@dataclass(frozen=True)
class _Rival:
    label: str
    graph: Graph
    value: Value | None
    """None if the effect is not identified on it."""


def doubt(
    context: QueryContext, asked: DoubtQuestion, falsifier: Falsifier, rules: Rules, candidates: Sequence[Graph]
) -> Answer:
    contrast, present = contrast_of(context, asked.effect), context.graph
    if falsifier.settings.test == "dowhy":  # which would take minutes for each graph
        falsifier = Falsifier(falsifier.table, replace(falsifier.settings, test="fast"))
    rules, violations = rules.among(present.nodes), len(falsifier.check(present).violated_pairs)
    graphs = {present: "The present graph"}
    for graph, label in _alternatives(present, asked.outcome, rules, candidates):
        if not any(rules.broken_by(graph)):
            graphs.setdefault(graph, label)

    usual = estimands(present, contrast.cause.name, asked.outcome)
    estimates: dict[tuple[Estimand, ...], Value | None] = {}
    rivals, refuted = [], 0
    for done, (graph, label) in enumerate(graphs.items()):
        context.watcher.status(f"Trying graph {done + 1} of {len(graphs)}", done / len(graphs))
        context.watcher.checkpoint()
        offered = estimands(graph, contrast.cause.name, asked.outcome)
        if graph != present and offered == usual:
            continue
        if len(falsifier.check(graph).violated_pairs) > violations:
            refuted += 1
            continue
        if offered not in estimates:
            estimates[offered] = _estimate(replace(context, graph=graph), contrast, offered)
        rivals.append(_Rival(label, graph, estimates[offered]))

    edge = _worth_reviewing(rivals, rules)
    own = rivals[0].value.value if rivals[0].value else 0.0
    values = [replace(rival.value, label=rival.label) for rival in rivals if rival.value]
    values.sort(key=lambda value: (value.label != graphs[present], -abs(value.value - own)))
    same = len(graphs) - len(rivals) - refuted
    caveats = [
        f"{counted(len(graphs) - 1, 'other graph was', 'other graphs were')} tried: the data speak against "
        f"{refuted or 'none'}, and {same or 'none'} would give the same estimate anyway. "
        "Links that no graph has were not tried."
    ]
    if lost := [rival.label for rival in rivals if not rival.value]:
        caveats.insert(0, f"The effect cannot be identified on these: {listed(lost, 4)}.")
    if len(values) > _MOST_SHOWN:
        caveats.append(f"The {_MOST_SHOWN - 1} graphs that move the estimate most are shown, of {len(values) - 1}.")
    return Answer(
        asked,
        f"Does the doubt about the graph matter for the effect of {contrast.move} on {contrast.outcome.label}?",
        _headline(contrast, rivals, edge),
        Chart.INTERVALS if values else Chart.NONE,
        contrast.measure,
        tuple(values[:_MOST_SHOWN]),
        tuple(caveats),
        edge_to_review=edge,
        rows=context.table.rows,
    )


def _alternatives(graph: Graph, outcome: str, rules: Rules, candidates: Sequence[Graph]) -> Iterator[tuple[Graph, str]]:
    for edge in graph.edges:
        if edge in rules.required:
            continue
        yield graph.without_link(*edge), f"Without {arrow(*edge)}"
        with suppress(CycleError):
            yield graph.with_edge(*edge[::-1]), f"Turned to {arrow(*edge[::-1])}"
        with suppress(CycleError):
            turned = _turned_with(graph, edge)
            edges = tuple(other[::-1] if other in turned else other for other in graph.edges)
            yield replace(graph, edges=edges), f"Turned to {arrow(*edge[::-1])}, with {len(turned) - 1} more"
    for number, candidate in enumerate(candidates, 1):
        with suppress(InputError):
            kept = replace(candidate.among(graph.nodes), bidirected=graph.bidirected, latent=graph.latent)
            hidden = tuple(edge for edge in graph.edges if set(edge) & set(graph.latent))
            kept = rules.enforce(replace(kept, edges=(*kept.edges, *hidden)))
            yield oriented(kept, outcome)[0], f"Candidate {number} of the run"


def _turned_with(graph: Graph, edge: Edge) -> set[Edge]:
    """The edge, and those that must turn with it if no new collider is to arise."""
    turned, waiting = {edge}, [edge]
    while waiting:
        cause, effect = waiting.pop()
        more = {(parent, cause) for parent in graph.parents(cause) if not graph.adjacent(parent, effect)} - turned
        turned |= more
        waiting += more
    return turned


def _estimate(context: QueryContext, contrast: Contrast, offered: tuple[Estimand, ...]) -> Value | None:
    if offered == (Estimand("no_path"),):
        return Value("", 0.0, 0.0, 0.0, "No path")
    try:
        estimand, response = respond(context, contrast, offered)
    except (Inestimable, InputError):
        return None
    return replace(contrast.of(response, ""), note=f"Adjusted for {listed(estimand.adjusted_for) or 'nothing'}")


def _worth_reviewing(rivals: Sequence[_Rival], rules: Rules) -> Edge | None:
    """The link that, once decided, leaves the narrowest range at worst; then the least scatter."""
    present = rivals[0].graph
    links = {unordered(*edge): edge for rival in reversed(rivals) for edge in rival.graph.edges}

    def left_open(pair: Edge) -> tuple[float, float, int, int] | None:
        groups: dict[tuple[bool, bool], list[Value | None]] = {}
        for rival in rivals:
            groups.setdefault((pair in rival.graph.edges, pair[::-1] in rival.graph.edges), []).append(rival.value)
        if len(groups) < 2:
            return None
        figures = [np.array([value.value for value in group if value]) for group in groups.values() if any(group)]
        mixed = sum(any(group) and not all(group) for group in groups.values())
        scatter = sum(float(group.var()) * len(group) for group in figures)
        return max(map(np.ptp, figures), default=0.0), scatter, mixed, links[pair] not in present.edges

    scored = [
        (score, links[pair]) for pair in links if links[pair] not in rules.required and (score := left_open(pair))
    ]
    return min(scored)[1] if scored else None


def _headline(contrast: Contrast, rivals: Sequence[_Rival], edge: Edge | None) -> str:
    own, figures = rivals[0].value, [rival.value.value for rival in rivals if rival.value]
    advice = f" Reviewing {arrow(*edge)} would narrow that most." if edge else ""
    if not figures:
        return "The effect cannot be identified on any of the graphs in play."
    low, high = (contrast.outcome.amount(end, True) for end in (min(figures), max(figures)))
    span = f"is {low}" if low == high else f"ranges from {low} to {high}"
    if len(figures) < len(rivals) or not own:
        return f"Yes. On some graphs in play the effect cannot be identified; on the others it {span}.{advice}"
    if low == high:
        return f"No. The effect {span} on every graph that is still in play."
    if own.low <= min(figures) and max(figures) <= own.high:
        return f"Hardly. Across the graphs in play the effect {span}, within its own interval.{advice}"
    return f"Yes. Across the graphs in play the effect {span}.{advice}"
