import networkx as nx
import pytest
from hypothesis import given, settings

from core.errors import InputError
from core.graph import Graph, Rules, Tier
from tests.graph.strategies import graphs, rule_sets
from tests.support import graph_of

AB = (("a", "b"),)
THREE_TIERS = (Tier(("a",), next_only=True), Tier(("b", "c"), unrelated=True), Tier(("d",)))
any_rules = rule_sets(tuple("abcdef"))


@pytest.mark.parametrize(
    ("rules", "conflict"),
    [
        ({"required": AB, "forbidden": AB}, "a → b is required, but a → b is forbidden"),
        ({"required": (("a", "b"), ("b", "c"), ("c", "a"))}, "a → b → c → a"),
        ({"required": AB, "no_causes": ("b",)}, "b has no causes"),
        ({"required": AB, "no_effects": ("a",)}, "a has no effects"),
        ({"required": (("b", "a"),), "tiers": THREE_TIERS}, "a is in an earlier tier than b"),
        ({"required": (("b", "c"),), "tiers": THREE_TIERS}, "share a tier"),
        ({"required": (("a", "d"),), "tiers": THREE_TIERS}, "next tier only"),
        ({"required": (("d", "x"), ("x", "a")), "tiers": THREE_TIERS}, "d → x → a is required"),
        ({"tiers": (Tier(("a",)), Tier(("a", "b")))}, "a cannot be in more than one tier"),
    ],
)
def test_a_contradiction_is_refused_and_named(rules, conflict):
    with pytest.raises(InputError, match=conflict):
        Rules(**rules)


def test_tiers_allow_only_what_they_say():
    rules = Rules(tiers=THREE_TIERS)
    assert {a + b for a in "abcd" for b in "abcd" if a != b and rules.allows(a, b)} == {"ab", "ac", "bd", "cd"}
    assert rules.allows("d", "untiered")


def test_a_chain_back_in_time_is_broken_though_each_edge_is_allowed():
    rules, graph = Rules(tiers=THREE_TIERS), graph_of("d -> x -> a")
    assert rules.broken_by(graph) == ["a is in an earlier tier than d"]
    assert len(rules.enforce(graph).edges) == 1


@settings(max_examples=200)
@given(any_rules, graphs())
def test_enforce_leaves_no_rule_broken(rules, graph):
    result = rules.enforce(graph)
    assert rules.broken_by(result) == []
    assert rules.enforce(result) == result
    assert set(graph.nodes) <= set(result.nodes)
    assert all(graph.adjacent(*edge) or edge in rules.required for edge in result.edges)

    # The same, judged without the rules' own code.
    assert set(rules.required) <= set(result.edges)
    assert not set(rules.forbidden) & set(result.edges)
    assert not any(a in rules.no_effects or b in rules.no_causes for a, b in result.edges)
    place = {name: index for index, tier in enumerate(rules.tiers) for name in tier.variables}
    reach = nx.transitive_closure(result.to_networkx()).edges
    assert all(place[a] <= place[b] for a, b in reach if a in place and b in place)


@given(any_rules, graphs(mixed=False))
def test_enforce_changes_a_graph_only_if_it_breaks_a_rule(rules, graph):
    assert (rules.enforce(graph) == graph) == (not rules.broken_by(graph))


def test_an_undirected_link_takes_the_one_direction_that_is_allowed():
    graph = Graph(undirected=(("a", "b"), ("b", "c"), ("c", "d")))
    result = Rules(forbidden=(("a", "b"), ("c", "d"), ("d", "c"))).enforce(graph)
    assert (result.edges, result.undirected) == ((("b", "a"),), (("b", "c"),))


@given(any_rules)
def test_some_causal_order_respects_the_precedence(rules):
    assert nx.is_directed_acyclic_graph(nx.DiGraph(rules.precedence()))


@given(any_rules)
def test_rules_among_fewer_variables_judge_those_alike(rules):
    fewer = rules.among("abc")
    assert fewer.variables <= set("abc")
    assert all(fewer.allows(a, b) == rules.allows(a, b) for a in "abc" for b in "abc")


def test_an_unknown_variable_is_refused_with_the_nearest_name():
    with pytest.raises(InputError, match=r"'vists'.*Did you mean 'visits'"):
        Rules(no_causes=("vists",)).refuse_unknown(["ads", "visits"])
