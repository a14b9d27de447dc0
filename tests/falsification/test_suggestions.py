import numpy as np
import pytest

from benchmarks.falsification_systems import system, table_of
from core.falsification import CheckSettings, Falsifier, Verdict, compare
from core.graph import Rules, Tier
from tests.support import graph_of


def linear(text, rows=600, hidden="", test="fast"):
    """Data from a graph whose edges run forwards through the alphabet."""
    graph, rng, cells = graph_of(text), np.random.default_rng(0), {}
    for node in graph.nodes:
        cells[node] = rng.normal(size=rows) + sum(cells[parent] for parent in graph.parents(node))
    return Falsifier(table_of({name: cells[name] for name in cells if name != hidden}), CheckSettings(test))


@pytest.mark.parametrize(
    ("truth", "drawn", "action", "edge"),
    [
        ("a -> b -> c -> d", "a -> b; c -> d", "add", ("b", "c")),
        ("a -> c; b -> c -> d", "a -> c -> b; c -> d", "reverse", ("c", "b")),
        ("a -> b -> c -> d", "a -> b -> c -> d; a -> d", "remove", ("a", "d")),
    ],
)
def test_the_first_suggestion_restores_the_truth(truth, drawn, action, edge):
    falsifier = linear(truth)
    first = falsifier.suggest(graph_of(drawn))[0]
    assert (first.action, first.edge, first.graph) == (action, edge, graph_of(truth))
    assert first.verdict is Verdict.CONSISTENT
    assert falsifier.hidden_cause(graph_of(drawn)) is None
    assert falsifier.suggest(graph_of(truth)) == ()


def test_a_slow_test_still_retests_its_suggestions():
    falsifier, drawn = linear("a -> b -> c", 150, test="dowhy"), graph_of("a -> b; c")
    assert falsifier.suggest(drawn)[0].edge == ("b", "c")
    assert falsifier.hidden_cause(drawn) is None


@pytest.mark.parametrize("seed", range(5))
def test_suggestions_are_what_a_retest_finds_and_obey_the_rules(seed):
    table, truth = system(np.random.default_rng(seed), 7, 300)
    drawn = truth.without_link(*truth.edges[0]).without_link(*truth.edges[1])
    rules = Rules(required=drawn.edges[:2], forbidden=truth.edges[:1])
    suggestions, fresh = Falsifier(table).suggest(drawn, rules, limit=20), Falsifier(table)
    assert suggestions
    for suggestion in suggestions:
        after = fresh.check(suggestion.graph)
        change = compare(fresh.check(drawn), after)
        assert (suggestion.mended, suggestion.broken) == (len(change.mended), len(change.broken))
        assert suggestion.verdict is after.verdict
        assert not rules.broken_by(suggestion.graph)
    gains = [suggestion.mended - suggestion.broken for suggestion in suggestions]
    assert gains == sorted(gains, reverse=True)


def test_no_suggestion_opens_a_path_back_in_time_or_drops_a_required_edge():
    falsifier, drawn = linear("a -> b -> c"), graph_of("a -> b; c")
    tiers = Rules(tiers=(Tier(("c",)), Tier(("a",))))
    assert not any(tiers.broken_by(suggestion.graph) for suggestion in falsifier.suggest(drawn, tiers))
    assert falsifier.suggest(graph_of("a -> b -> c; a -> c"), Rules(required=(("a", "c"),))) == ()


def test_where_no_edge_helps_a_hidden_cause_is_named():
    falsifier, drawn = linear("a -> x; b -> y; u -> x; u -> y", 2000, hidden="u"), graph_of("a -> x; b -> y")
    hidden = falsifier.hidden_cause(drawn)
    assert falsifier.suggest(drawn) == ()
    assert [test.pair for test in hidden.violations] == [("x", "y")]
    assert "between x and y. A hidden common cause may be at work" in hidden.sentence


def test_a_violation_that_only_a_rule_keeps_from_being_mended_says_so():
    rules = Rules(forbidden=(("a", "b"), ("b", "a")))
    assert "that the rules allow" in linear("a -> b").hidden_cause(graph_of("a; b"), rules).sentence
