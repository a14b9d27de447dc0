"""Single changes to a graph that the data favour."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from ..graph import CycleError, Edge, Graph, Rules, split_lag
from ..wording import listed
from .results import Change, HiddenCause, MarkovTest, Report, Suggestion, Verdict, violated_pairs
from .verdict import change, verdict_of

_PAIRS = 6
"""The strongest violations, around which changes are tried."""
_DELAYS_A_PAIR = 2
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


def _strongest(report: Report) -> list[MarkovTest]:
    """A missing edge shows at the delays around its own too, so each pair of variables gets only its worst few."""
    found, seen = [], Counter[Edge]()
    for test in violated_pairs(report.tests).values():
        seen[test.variables] += 1
        if seen[test.variables] <= _DELAYS_A_PAIR:
            found.append(test)
    return found[:_PAIRS]


def _ideas(report: Report) -> Iterator[tuple[Action, Edge, int]]:
    graph, strongest = report.graph, _strongest(report)
    for test in strongest:
        cause, lag = split_lag(test.y)
        for edge in [(cause, test.x)] if lag else [test.pair, test.pair[::-1]]:
            yield "add", edge, lag
    nearby = dict.fromkeys(edge for test in strongest for edge in graph.edges if {*edge} & {*test.variables})
    for edge in list(nearby)[:_REVERSALS]:
        yield "reverse", edge, 0
    idle = sorted((test for test in report.edge_tests if test.needed is False), key=lambda test: test.effect)
    for each in idle[:_REMOVALS]:
        yield "remove", each.edge, each.lag


def candidates(report: Report, rules: Rules) -> list[Suggestion]:
    """The changes worth a retest that make no cycle and break no rule. Their counts are yet to be filled in."""
    graph, found = report.graph, []
    already_broken = set(rules.broken_by(graph))
    for action, edge, lag in _ideas(report):
        pointed = edge[::-1] if action == "reverse" else edge
        if action != "remove" and not rules.allows_lagged(*pointed, lag):
            continue
        try:
            if lag:
                changed = (graph.without_lagged if action == "remove" else graph.with_lagged)(*edge, lag)
            else:
                changed = graph.without_link(*edge) if action == "remove" else graph.with_edge(*pointed)
        except CycleError:
            continue
        if already_broken.issuperset(rules.broken_by(changed)):
            found.append(Suggestion(action, edge, changed, 0, 0, report.verdict, lag))
    return found


def _burden(tests: Sequence[MarkovTest]) -> float:
    return sum(test.effect**2 for test in violated_pairs(tests).values())


def try_changes(
    report: Report, changes: list[Suggestion], retest: Callable[[Graph], tuple[MarkovTest, ...]]
) -> list[RetestedChange]:
    """Each change retested, best first."""
    trials, burden = [], _burden(report.tests)
    for idea in changes:
        tests = retest(idea.graph)
        did = change(report.tests, tests)
        suggestion = replace(idea, mended=len(did.mended), broken=len(did.broken), verdict=verdict_of(tests))
        trials.append(RetestedChange(suggestion, did, round(burden - _burden(tests), 3)))
    return sorted(trials, key=_merit)


def _merit(trial: RetestedChange) -> tuple[int, bool, float, int]:
    suggestion = trial.suggestion
    untestable = suggestion.verdict is Verdict.UNTESTABLE
    return suggestion.broken - suggestion.mended, untestable, -trial.relief, len(suggestion.graph.edges)


def hidden_cause(report: Report, trials: list[RetestedChange], rules: Rules) -> HiddenCause | None:
    mended = {test.pair for trial in trials if trial.helps for test in trial.change.mended}
    left = tuple(test for test in _strongest(report) if test.pair not in mended)
    if not left:
        return None
    relations = listed((f"between {test.pair[0]} and {test.pair[1]}" for test in left), 4)
    ruled = any(not rules.allows(*edge) for test in left for edge in (test.variables, test.variables[::-1]))
    return HiddenCause(
        left,
        f"No single change to an edge {'that the rules allow ' * ruled}accounts for the relation {relations}. "
        "A hidden common cause may be at work: something that affects both but is not in the graph.",
    )
