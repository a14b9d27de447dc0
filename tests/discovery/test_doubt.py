"""How sure a run is: the stability of edges, rival graphs, and trust in the model."""

import networkx as nx
import numpy as np
import pytest

from core.discovery import Discovery, Method, Settings, Task, estimate_cost
from core.examples import load_example
from core.falsification import Falsifier
from core.graph import Rules
from core.progress import Watcher
from core.search import stability
from tests.discovery.runs import CHAIN, best, case, links, run, table_of
from tests.scripted import ScriptedModel, believer


@pytest.fixture(scope="module")
def mixed():
    """Two links that the data orient, and a linear Gaussian pair that they cannot."""
    random = np.random.default_rng(1)
    a, left = random.uniform(-2, 2, 800), random.normal(size=800)
    b = a**2 + a + random.uniform(-1, 1, 800)
    return table_of(
        load=a, heat=b, wear=b + random.exponential(2, 800), left=left, right=left + random.normal(size=800)
    )


def test_a_clear_edge_is_stable_and_a_direction_that_is_a_guess_is_not(mixed):
    shares = {frozenset(item.edge): item.stability for item in best(run(mixed, resamples=12)).evidence}
    assert shares[frozenset(("load", "heat"))] == shares[frozenset(("heat", "wear"))] == 1
    assert shares[frozenset(("left", "right"))] < 0.9


def test_stability_is_the_same_with_a_second_process_and_can_be_switched_off(mixed, monkeypatch):
    alone = best(run(mixed, resamples=8)).evidence
    monkeypatch.setattr(stability, "_WORTH_A_PROCESS", 0)
    monkeypatch.setattr(stability, "effective_n_jobs", lambda _: 2)
    assert best(run(mixed, resamples=8)).evidence == alone
    assert {item.stability for item in best(run(mixed, resamples=0)).evidence} == {None}


def test_a_sketch_comes_before_the_first_iteration_and_stability_after_the_result(mixed):
    watcher, sketches = Watcher(), []
    watcher.sketch = sketches.append
    discovery = Discovery(Task(mixed, settings=Settings(resamples=2)), Falsifier(mixed), watcher=watcher)
    first = next(iterations := discovery.iterations())
    assert {frozenset(link) for link in sketches[-1]} == links(first.graph)
    list(iterations)
    assert (discovery.best.report.benchmark, discovery.best.evidence[0].stability) == (None, None)
    assert discovery.follow_up().report.benchmark and discovery.best.evidence[0].stability is not None


def test_stability_survives_a_level_or_a_value_that_one_half_lacks():
    random = np.random.default_rng(0)
    plan = np.array(["free"] * 57 + ["paid"] * 2 + ["staff"])
    table = table_of(plan=plan, fee=np.append(np.zeros(53), random.uniform(1, 9, 7)), use=random.normal(size=60))
    assert {0 <= item.stability <= 1 for item in best(run(table, resamples=10)).evidence} == {True}


def test_the_candidates_are_distinct_lawful_and_differ_first_where_the_data_are_unsure(mixed):
    discovery = run(mixed, keep=4, rules=Rules(required=(("heat", "wear"),)))
    first, *rivals = discovery.result.candidates
    assert first == best(discovery).graph and len({first, *rivals}) == 4
    assert all(("heat", "wear") in graph.edges for graph in rivals)
    assert set(first.edges) ^ set(rivals[0].edges) == {("left", "right"), ("right", "left")}


def test_a_model_that_has_the_domain_backwards_is_set_aside():
    example = load_example("delivery")
    backwards = list(nx.topological_sort(example.truth.to_networkx()))[::-1]
    misled = run(example.table, Method.FUSION, ScriptedModel(believer(backwards)))
    assert best(misled).graph == best(run(example.table)).graph
    assert any("set aside" in step for step in misled.history[0].steps)


def test_wrong_votes_cannot_undo_a_collider_at_the_price_of_an_extra_edge():
    a, b, *noise = np.random.default_rng(2).normal(size=(5, 250))
    c = 0.5 * (a + b) + noise[0]
    table = table_of(heat=a, load=b, wear=c, faults=(d := 0.6 * c + noise[1]), cost=0.6 * d + noise[2])
    misled = run(table, Method.FUSION, ScriptedModel(believer(["cost", "faults", "wear", "load", "heat"])))
    assert {("heat", "wear"), ("load", "wear")} <= set(best(misled).graph.edges)
    assert len(best(misled).graph.edges) == 4


def test_the_model_is_not_asked_about_placeholder_names():
    table = table_of(**{f"X{place}": case("chain").values(name) for place, name in enumerate(CHAIN)})
    model = ScriptedModel(lambda _: "Nothing can be said.")
    assert best(run(table, Method.FUSION, model)).graph == best(run(table)).graph
    assert not any(request.letters for request in model.requests)


def test_a_rerun_after_an_edit_asks_only_what_is_new():
    model = ScriptedModel(believer(CHAIN))
    model.terse = True
    run(case("chain"), Method.FUSION, model, analysis=False)
    model.requests.clear()
    run(case("chain"), Method.FUSION, model, Rules(required=(("ads", "visits"),)), analysis=False)
    assert model.requests == []


@pytest.mark.parametrize("terse", [False, True])
def test_the_estimate_shows_a_request_that_the_run_really_sends(terse):
    table, model = case("chain").select(["ads", "visits"]), ScriptedModel(believer(CHAIN))
    model.terse = terse
    expected = estimate_cost(Task(table, settings=Settings(analysis=False)), model)
    assert model.requests == [] and bool(expected.closed_questions) == terse
    run(table, Method.FUSION, model, analysis=False)
    assert expected.requests[0] in model.requests
