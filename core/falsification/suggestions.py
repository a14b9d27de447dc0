"""Single changes to a graph that the data favour."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from ..graph import CycleError, Edge, Graph, Rules
from ..wording import listed
from .results import Change, HiddenCause, MarkovTest, Report, Suggestion, Verdict, violated_pairs
from .verdict import change, verdict_of

_PAIRS = 6
"""The strongest violations, around which changes are tried."""
_REVERSALS = 12
_REMOVALS = 8

Action = Literal["add", "remove", "reverse"]


class RetestedChange(NamedTuple):
    suggestion: Suggestion
    change: Change
    relief: float
    """How far the squared effects of the violations fell."""

    @property
    def helps(self) -> bool:
        return self.suggestion.mended > self.suggestion.broken

    @property
    def advisable(self) -> bool:
        return self.helps or (self.suggestion.action == "remove" and not self.suggestion.broken)


def _ideas(report: Report) -> Iterator[tuple[Action, Edge]]:
    graph, pairs = report.graph, list(violated_pairs(report.tests))[:_PAIRS]
    for a, b in pairs:
        yield "add", (a, b)
        yield "add", (b, a)
    nearby = dict.fromkeys(edge for pair in pairs for edge in graph.edges if edge[0] in pair or edge[1] in pair)
    for edge in list(nearby)[:_REVERSALS]:
        yield "reverse", edge
    idle = sorted((test for test in report.edge_tests if test.needed is False), key=lambda test: test.effect)
    for test in idle[:_REMOVALS]:
        yield "remove", test.edge


def candidates(report: Report, rules: Rules) -> list[tuple[Action, Edge, Graph]]:
    """The changes worth a retest that make no cycle and break no rule."""
    graph, found = report.graph, []
    already_broken = set(rules.broken_by(graph))
    for action, edge in _ideas(report):
        pointed = edge[::-1] if action == "reverse" else edge
        if action != "remove" and not rules.allows(*pointed):
            continue
        try:
            changed = graph.without_link(*edge) if action == "remove" else graph.with_edge(*pointed)
        except CycleError:
            continue
        if already_broken.issuperset(rules.broken_by(changed)):
            found.append((action, edge, changed))
    return found


def _burden(tests: Sequence[MarkovTest]) -> float:
    return sum(test.effect**2 for test in violated_pairs(tests).values())


def try_changes(
    report: Report, changes: list[tuple[Action, Edge, Graph]], retest: Callable[[Graph], tuple[MarkovTest, ...]]
) -> list[RetestedChange]:
    """Each change retested, best first."""
    trials, burden = [], _burden(report.tests)
    for action, edge, graph in changes:
        tests = retest(graph)
        did = change(report.tests, tests)
        suggestion = Suggestion(action, edge, graph, len(did.mended), len(did.broken), verdict_of(tests))
        trials.append(RetestedChange(suggestion, did, round(burden - _burden(tests), 3)))
    return sorted(trials, key=_merit)


def _merit(trial: RetestedChange) -> tuple[int, bool, float, int]:
    suggestion = trial.suggestion
    untestable = suggestion.verdict is Verdict.UNTESTABLE
    return suggestion.broken - suggestion.mended, untestable, -trial.relief, len(suggestion.graph.edges)


def hidden_cause(report: Report, trials: list[RetestedChange], rules: Rules) -> HiddenCause | None:
    mended = {test.pair for trial in trials if trial.helps for test in trial.change.mended}
    left = tuple(test for test in list(violated_pairs(report.tests).values())[:_PAIRS] if test.pair not in mended)
    if not left:
        return None
    relations = listed((f"between {test.pair[0]} and {test.pair[1]}" for test in left), 4)
    ruled = any(not rules.allows(*edge) for test in left for edge in (test.pair, test.pair[::-1]))
    return HiddenCause(
        left,
        f"No single change to an edge {'that the rules allow ' * ruled}accounts for the relation {relations}. "
        "A hidden common cause may be at work: something that affects both but is not in the graph.",
    )
