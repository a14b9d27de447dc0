"""The paper's loop, with a scripted model."""

import itertools

import pytest

from core.discovery import Method, StopReason
from core.errors import InputError
from core.falsification import Verdict
from core.graph import Rules, Tier
from core.llm import UnusableModel
from tests.discovery.runs import CHAIN, best, case, run
from tests.scripted import ScriptedModel, in_turn, whole_graph

TRUE = list(itertools.pairwise(CHAIN))
GAPPED = [edge for edge in TRUE if edge != ("carts", "orders")]
PADDED = [*TRUE, ("ads", "revenue")]


def paper(*replies, **options):
    model = ScriptedModel(in_turn(*replies))
    return run(case("chain"), Method.PAPER, model, **options), model


def test_a_confident_contradicted_graph_does_not_end_the_run():
    discovery, _ = paper(whole_graph(GAPPED, 0.95), whole_graph(TRUE, 0.8))
    first, second = discovery.history
    assert first.report.verdict is Verdict.CONTRADICTED
    assert second.changes.added == (("carts", "orders"),)
    assert (discovery.result.stop_reason, discovery.result.best) == (StopReason.CONFIDENT, (2,))


def test_the_plain_rule_trusts_confidence_and_still_says_what_the_data_think():
    discovery, _ = paper(whole_graph(GAPPED, 0.95), whole_graph(TRUE, 0.8), guard=False)
    assert len(discovery.history) == 1
    assert "still contradict" in discovery.result.explanation


def test_the_limit_ends_a_run_and_says_that_the_guard_held():
    discovery, _ = paper(whole_graph(GAPPED, 0.95))
    assert (len(discovery.history), discovery.result.stop_reason) == (5, StopReason.LIMIT)
    assert "Confidence was high enough" in discovery.result.explanation


@pytest.mark.parametrize(("guard", "expected"), [(True, (4, 2, 3)), (False, (3, 4, 2))])
def test_the_best_distinct_graphs_are_returned(guard, expected):
    replies = [whole_graph(TRUE, 0.5), whole_graph(PADDED, 0.55), whole_graph(GAPPED, 0.7), whole_graph(TRUE, 0.6)]
    discovery, _ = paper(*replies, max_iterations=4, keep=5, guard=guard)
    assert discovery.result.best == expected


def test_the_prompt_holds_every_part_of_the_papers_and_no_rows():
    rules = Rules(forbidden=(("revenue", "ads"),), tiers=(Tier(("ads",)), Tier(("visits",))))
    _, model = paper(
        whole_graph([*GAPPED, ("ads", "carts")], 0.5),
        whole_graph(TRUE),
        knowledge="Adverts are booked a month ahead.",
        notes=("On ads and visits: seen in a trial",),
        rules=rules,
        permutations=20,
    )
    system, user = (message.content for message in model.requests[1].messages)
    for part in ("ROLE:", "Local Markov", "kernel test", "6. Removing", "booked a month ahead", "seen in a trial"):
        assert part in system
    for part in (
        "KNOWLEDGE BOUNDARIES",
        "CORRECT:",
        'CURRENT EDGES:\n("ads", "carts")',
        '"orders" and "carts" are dependent',
        "p < 0.0001",
        'Unnecessary edges:\n- ("ads", "carts"): p = ',
        "Falsifiable:",
        'FORBIDDEN: ("revenue", "ads")',
        'Tier 2, not caused by later tiers: "visits"',
        "REFINED EDGES:",
        "CONFIDENCE:",
    ):
        assert part in user
    assert "0.66382" not in system + user


def test_invented_variables_and_cycles_are_repaired_and_the_repairs_are_kept():
    discovery, _ = paper(whole_graph([("ads", "luck")]), whole_graph([*TRUE, ("revenue", "ads")]), whole_graph(TRUE))
    (iteration,) = discovery.history
    invented, cycle, none = (call.problem for call in iteration.calls)
    assert "luck" in invented and "cycle" in cycle and not none
    assert set(iteration.graph.edges) == set(TRUE)


def test_a_model_that_never_answers_is_an_error_but_one_that_stops_answering_keeps_its_iterations():
    with pytest.raises(UnusableModel):
        paper("Pardon?")
    discovery, _ = paper(whole_graph(TRUE, 0.4), "Pardon?")
    assert (discovery.result.stop_reason, discovery.result.best) == (StopReason.NO_USABLE_ANSWER, (1,))
    assert len(discovery.take_calls()) == 3


def test_a_model_that_ignores_the_rules_is_overruled_openly():
    rules = Rules(required=(("ads", "revenue"),), forbidden=(("visits", "carts"),))
    iteration = best(paper(whole_graph(TRUE), rules=rules, max_iterations=1)[0])
    assert rules.broken_by(iteration.graph) == []
    assert "Overruled, because visits → carts is forbidden." in iteration.steps


def test_long_knowledge_is_searched_and_the_run_says_so():
    knowledge = "The weather was mild.\n\n" * 2000 + "Only orders bring revenue."
    discovery, model = paper(whole_graph(TRUE), knowledge=knowledge)
    system = model.requests[0].messages[0].content
    assert "Only orders bring revenue." in system and len(system) < 15_000
    assert any("too long" in note for note in best(discovery).notes)


def test_the_method_needs_a_model():
    with pytest.raises(InputError, match="needs a language model"):
        run(case("chain"), Method.PAPER)
