"""What holds whichever method runs."""

import itertools
import random as global_generator

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from core.data import read_table
from core.discovery import Method
from core.errors import InputError
from core.graph import Rules, Tier
from tests.discovery.runs import CHAIN, best, case, links, run, table_of
from tests.scripted import ScriptedModel, believer, whole_graph
from tests.support import CASES

TIMELESS = [method for method in Method if method is not Method.VARLINGAM]
every_method = pytest.mark.parametrize("method", TIMELESS)


def found(table, method, order=CHAIN, **options):
    script = believer(list(order), analysis=whole_graph(itertools.pairwise(order)))
    return best(run(table, method, ScriptedModel(script), **options))


@every_method
def test_a_required_edge_is_kept_though_the_data_do_not_need_it(method):
    iteration = found(case("chain"), method, rules=Rules(required=(("ads", "revenue"),)))
    assert ("ads", "revenue") in iteration.graph.edges
    assert any("do not need ads → revenue" in note for note in iteration.notes)


@every_method
def test_a_collider_that_the_rules_force_is_reported_if_the_data_contradict_it(method):
    rules = Rules(required=(("ads", "visits"),), forbidden=(("visits", "carts"),))
    iteration = found(case("chain"), method, rules=rules)
    assert rules.broken_by(iteration.graph) == []
    collider = ("carts", "visits") in iteration.graph.edges and not iteration.graph.adjacent("ads", "carts")
    assert collider == any("collider" in note for note in iteration.notes)


@st.composite
def rule_sets(draw):
    name, order = st.sampled_from(CHAIN), draw(st.permutations(CHAIN))
    forward = st.sampled_from(list(itertools.combinations(order, 2)))
    try:
        return Rules(
            required=tuple(draw(st.lists(forward, max_size=2))),
            forbidden=tuple(draw(st.lists(st.sampled_from(list(itertools.permutations(CHAIN, 2))), max_size=3))),
            tiers=draw(st.sampled_from([(), (Tier(tuple(order[:2]), draw(st.booleans())), Tier(tuple(order[3:])))])),
            no_causes=tuple(draw(st.lists(name, max_size=1))),
            no_effects=tuple(draw(st.lists(name, max_size=1))),
        )
    except InputError:
        assume(False)


@every_method
@settings(max_examples=15)
@given(rules=rule_sets())
def test_no_method_breaks_a_rule(method, rules):
    script = believer(CHAIN, analysis=whole_graph(itertools.pairwise(CHAIN)))
    history = run(case("chain"), method, ScriptedModel(script), rules, max_iterations=3).history
    assert history
    for iteration in history:
        assert rules.broken_by(iteration.graph) == []


@every_method
def test_units_and_the_order_of_columns_and_rows_do_not_matter(method):
    frame = case("chain").frame
    other = (frame * [1e6, 1e-3, 1, 50, 7] + [0, 0, 3, 1e7, -40]).iloc[::-1, ::-1]
    assert found(table_of(**other), method).graph == found(case("chain"), method).graph


@pytest.mark.parametrize("method", [Method.DATA, Method.PC, Method.BOSS, Method.GES])
def test_an_untidy_file_gives_the_same_links_and_says_that_they_are_unoriented(method):
    iteration = found(case("chain_untidy"), method)
    assert links(iteration.graph) == {frozenset(edge) for edge in itertools.pairwise(CHAIN)}
    assert any("cannot orient" in note for note in iteration.notes)


@every_method
@pytest.mark.parametrize("everything", [False, True])
def test_identities_duplicates_and_constants_crash_nothing(method, everything):
    table = read_table(CASES / "identity.csv") if everything else case("identity")
    graph = found(table, method, order=table.names).graph
    assert any("total" in link for link in (*graph.edges, *graph.undirected))


@pytest.mark.parametrize("method", [method for method in TIMELESS if not method.uses_model])
def test_awkward_columns_crash_nothing(method):
    random = np.random.default_rng(0)
    base = random.normal(size=60)
    table = table_of(
        base=base,
        huge=(base + random.normal(size=60) / 3) * 1e150,
        rare=np.arange(60) == 7,
        spike=np.where(np.arange(60) < 7, random.normal(size=60), 0),
        outlier=np.append(random.normal(size=59), 1e9),
        levels=random.choice(list("abcdefghijklmno"), 60),
    )
    assert found(table, method).graph.adjacent("base", "huge")


@pytest.mark.parametrize("method", [Method.BOSS, Method.GES])
def test_score_searches_orient_a_collider_alone_and_turn_an_edge_that_a_rule_forbids(method):
    a, b, c, d = np.random.default_rng(0).normal(size=(4, 1000))
    table, state = table_of(a=a, b=b, c=a + b + c, d=a + d), global_generator.getstate()
    graph = best(run(table, method)).graph
    assert (graph.edges, graph.undirected) == ((("a", "c"), ("b", "c")), (("a", "d"),))
    assert global_generator.getstate() == state
    assert ("c", "b") in best(run(table, method, rules=Rules(forbidden=(("b", "c"),)))).graph.edges
