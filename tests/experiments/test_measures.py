import itertools

import numpy as np
import pytest
from causallearn.graph.Dag import Dag
from causallearn.graph.GraphNode import GraphNode
from causallearn.graph.SHD import SHD
from sklearn.metrics import precision_score, recall_score

from core.discovery import Method
from core.experiments import tables
from core.experiments.accuracy import score
from core.experiments.depth import Depth, correlations
from core.experiments.plan import Contender
from core.graph import Graph, Rules
from core.llm import count_tokens
from tests.discovery.runs import CHAIN
from tests.experiments.making import TRUE, measured, named
from tests.scripted import believer, in_turn, whole_graph
from tests.support import graph_of


@pytest.mark.parametrize("seed", range(8))
def test_scores_agree_with_causal_learn_and_scikit_learn(seed):
    generator, names = np.random.default_rng(seed), list("abcdefg")
    nodes = {name: GraphNode(name) for name in names}

    def drawn():
        pairs = itertools.combinations(generator.permutation(names).tolist(), 2)
        graph = Graph(tuple(names), tuple(pair for pair in pairs if generator.random() < 0.4))
        dag = Dag(list(nodes.values()))
        for cause, effect in graph.edges:
            dag.add_directed_edge(nodes[cause], nodes[effect])
        return graph, dag, [pair in graph.edges for pair in itertools.permutations(names, 2)]

    (graph, dag, found), (truth, true_dag, true) = drawn(), drawn()
    ours = score(graph, truth)
    assert ours.shd == SHD(true_dag, dag).get_shd() == ours.missing + ours.extra + ours.reversed
    assert (ours.precision, ours.recall) == pytest.approx((precision_score(true, found), recall_score(true, found)))


def test_an_unoriented_link_is_an_error_but_a_true_link():
    found = score(Graph(edges=(("a", "b"),), undirected=(("b", "c"),)), graph_of("a -> b -> c"))
    assert (found.shd, found.unoriented, found.precision, found.link_precision) == (1, 1, 0.5, 1.0)


def test_accuracy_lists_every_method_and_the_models_first_iteration():
    graphs, questions = in_turn(whole_graph(TRUE[:1], 0.3), whole_graph(TRUE, 0.9)), believer(CHAIN)
    model = named("m", lambda text: graphs(text) if "REFINED EDGES" in text else questions(text))
    rows = {row.method: row for row in measured("accuracy", "pc lingam boss ges data paper fusion", [model]).accuracy}
    assert list(rows) == ["empty", "pc", "lingam", "boss", "ges", "data", "first", "paper", "fusion"]
    assert [rows[name].score.shd for name in ("empty", "pc", "first", "paper", "fusion")] == [4, 4, 3, 0, 0]
    assert (rows["empty"].score.precision, rows["first"].confidence) == (None, 0.3)
    assert {request.temperature for request in model.requests} == {0}
    assert len(model.requests) == 3  # two whole graphs and fusion's order, but no prose


def test_the_baselines_get_the_same_rules():
    results = measured("accuracy", "pc lingam", rules=Rules(required=(TRUE[0],), forbidden=(TRUE[3][::-1],)))
    assert (results.accuracy[0].title, results.accuracy[0].score.shd) == ("Required edges only", 3)
    for outcome in results.outcomes:
        assert TRUE[0] in outcome.returned.graph.edges and TRUE[3][::-1] not in outcome.returned.graph.edges


def test_unique_graphs_by_iteration_count_a_stopped_run_with_its_last_graph():
    first, detour = whole_graph(TRUE[:1], 0.1), whole_graph(TRUE[:2], 0.2)
    script = in_turn(whole_graph(TRUE), first, whole_graph(TRUE), first, whole_graph(TRUE), first, detour)
    (row,) = measured("reproducibility", "paper", [named("m", script)], runs=4, max_iterations=2).reproducibility
    assert [(it.reached, it.unique) for it in row.iterations] == [(4, 2), (3, 2)]
    assert (row.runs, row.unique, row.ratio, row.mean_shd) == (4, 2, pytest.approx(2 / 3), 0.5)
    assert {found.edge: found.share for found in row.edges} == dict(zip(TRUE, (1, 1, 0.75, 0.75), strict=True))


def test_repeated_runs_differ_in_seed_are_sampled_and_never_come_from_the_cache():
    model = named("m", lambda text: believer(CHAIN)(text) if "one letter" in text else "I can only compare pairs.")
    results = measured("accuracy reproducibility", "fusion", [model], seed=2**32 - 2)
    sent = {(request.seed, request.temperature) for request in model.requests}
    assert sent == {(2**32 - 2, 0), (2**32 - 1, 0.7), (0, 0.7), (1, 0.7)}
    assert len(model.requests) == sum(outcome.calls for outcome in results.outcomes)
    assert "takes no temperature" in results.warnings[0]  # it did not say that it had used one

    frozen = measured("accuracy reproducibility", "fusion", [model], temperature=0)
    assert [outcome.cached_calls > 0 for outcome in frozen.outcomes] == [True, False, False, False]


def test_runs_without_a_usable_answer_are_reported_and_left_out():
    script = in_turn(whole_graph(TRUE), "no", "no", "no", whole_graph(TRUE))
    results = measured("reproducibility", "paper", [named("m", script)])
    assert results.complete and results.reproducibility[0].runs == 2
    assert "no graph in 1 of 3 runs" in results.warnings[0]
    assert list(tables(results)["runs"]["Distance"]) == [0, None, 0]


def test_tokens_are_those_of_cl100k_base():
    # The older vocabularies give 14 for the second, and o200k_base 8.
    assert [count_tokens(text) for text in ("tiktoken is great!", "お誕生日おめでとう")] == [6, 9]
    assert count_tokens("<|endoftext|>") > 1


def test_the_correlations_of_the_papers_third_table():
    figures = ((118.4, 6.5, 0.23), (44.8, 17.5, 0.95), (64.9, 2.5, 0.94))
    rows = [Depth(Contender(Method.PAPER, str(row)), (), *row) for row in figures]
    assert [found.r for found in correlations(rows)] == pytest.approx([-0.51, -0.97], abs=0.006)
    assert not list(correlations(rows[:2]))


def test_three_models_give_a_correlation_unless_they_do_not_differ():
    models = [named(f"m{n}", in_turn(whole_graph(TRUE[:n], analysis="so " * 10 * n))) for n in (1, 2, 3)]
    results = measured("reproducibility depth", "paper", models, runs=2, max_iterations=1)
    assert [(row.tokens, row.distance) for row in results.depth] == [((10, 10), 3), ((20, 20), 2), ((30, 30), 1)]
    assert [(c.measure, c.r) for c in results.correlations] == [
        ("distance", pytest.approx(-1)),
        ("reproducibility", None),
    ]
