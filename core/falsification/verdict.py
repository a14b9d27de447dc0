"""From p-values and effects to violations and a verdict."""

from collections.abc import Collection, Sequence
from itertools import accumulate

from ..graph import Claim, split_lag
from ..independence import IndependenceResult, IndependenceTester
from ..wording import counted, listed
from .results import Change, EdgeTest, MarkovTest, Report, Verdict, violated_pairs
from .settings import CheckSettings


def outcomes_of(claims: dict[Claim, str], independence: IndependenceTester) -> dict[Claim, IndependenceResult]:
    """Test each claim, unless it comes with a reason why that cannot be done."""
    testable = [claim for claim, obstacle in claims.items() if not obstacle]
    tested = dict(zip(testable, independence.test_all(testable), strict=True))
    return {
        claim: tested.get(claim) or IndependenceResult(None, untestable=obstacle) for claim, obstacle in claims.items()
    }


def judge(outcomes: dict[Claim, IndependenceResult], settings: CheckSettings) -> tuple[MarkovTest, ...]:
    """A claim is violated if Holm's procedure rejects it and its effect reaches the floor."""
    ranked = sorted((outcome.p_value, claim) for claim, outcome in outcomes.items() if outcome.p_value is not None)
    # Not statsmodels' `multipletests`: its Holm collects all garbage on each call, and one edit takes dozens of calls.
    rising = accumulate((min(1.0, p * (len(ranked) - rank)) for rank, (p, _) in enumerate(ranked)), max)
    adjusted = {claim: p_value for (_, claim), p_value in zip(ranked, rising, strict=True)}
    return tuple(
        MarkovTest(
            *claim,
            outcome.p_value,
            outcome.effect,
            outcome.rows,
            adjusted.get(claim, 1.0) <= settings.alpha and outcome.effect >= settings.effect_floor,
            outcome.untestable,
            adjusted.get(claim),
        )
        for claim, outcome in outcomes.items()
    )


def judge_edges(
    outcomes: dict[Claim, IndependenceResult], rare: Collection[str], settings: CheckSettings
) -> tuple[EdgeTest, ...]:
    """Finding no dependence tells against an edge only if neither of its ends is ``rare``."""
    tests = []
    for (effect, earlier, given), found in outcomes.items():
        cause, lag = split_lag(earlier)
        needed, reason = None if found.p_value is None else found.p_value <= settings.alpha, found.untestable
        if needed is False and (ends := [name for name in (cause, effect) if name in rare]):
            needed, reason = None, f"There are too few events in {listed(ends)} to judge."
        tests.append(
            EdgeTest((cause, effect), given, found.p_value, found.effect, found.rows, needed, found.slope, reason, lag)
        )
    return tuple(tests)


def verdict_of(tests: Sequence[MarkovTest]) -> Verdict:
    if any(test.violated for test in tests):
        return Verdict.CONTRADICTED
    return Verdict.CONSISTENT if any(test.p_value is not None for test in tests) else Verdict.UNTESTABLE


def headline(tests: Sequence[MarkovTest], rare: Collection[str]) -> str:
    tested, failed = sum(test.p_value is not None for test in tests), sum(test.violated for test in tests)
    if not tests:
        return "This graph cannot be tested: it claims no independence, so any data would fit it."
    if not tested:
        return "This graph cannot be tested: these data can check none of its claims."
    claims = (
        "its one testable claim" if tested == 1 else f"{failed or 'none'} of its {counted(tested, 'testable claim')}"
    )
    if failed:
        return f"The data contradict this graph: {claims} {'fails' if failed == 1 else 'fail'}."
    doubt = f", but there are too few events in {listed(rare, 4)} to judge" if rare else ""
    return f"The data do not contradict this graph: {claims} {'does not fail' if tested == 1 else 'fails'}{doubt}."


def change(before: Sequence[MarkovTest], after: Sequence[MarkovTest]) -> Change:
    old, new = violated_pairs(before), violated_pairs(after)
    unknown = {test.pair for test in after if test.p_value is None}
    if unknown:
        unknown -= {test.pair for test in after if test.p_value is not None}
    return Change(
        mended=tuple(test for pair, test in old.items() if pair not in new and pair not in unknown),
        broken=tuple(test for pair, test in new.items() if pair not in old),
    )


def compare(before: Report, after: Report) -> Change:
    """The violations that an edit mended and broke. One that merely became untestable is not mended."""
    return change(before.tests, after.tests)
