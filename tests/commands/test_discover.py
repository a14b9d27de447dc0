import itertools

import pytest

from core.graph import read_graph
from core.llm import ModelChoice, save_choice
from tests.discovery.runs import CHAIN
from tests.scripted import ScriptedServer, Served, believer, in_turn, whole_graph
from tests.support import CASES, command

TABLE, TRUTH = CASES / "chain.csv", CASES / "chain.graph.csv"
TRUE = list(itertools.pairwise(CHAIN))


def with_server(script, *arguments):
    with ScriptedServer(script) as server:
        flags = ("--model", "openai/scripted", "--api-base", server.url, "--truth", TRUTH, "--json")
        return command("discover", TABLE, *flags, *arguments), server


def test_without_a_model_the_result_is_labelled_and_has_every_promised_key(tmp_path):
    ran = command("discover", TABLE, "--truth", TRUTH, "--out", tmp_path / "graph.dot", "--json")
    data = ran.json
    assert (data["method"], data["model"], data["confidence_source"]) == ("data", None, "evidence")
    assert {"edges", "confidence", "stop_reason", "shd"} <= data.keys()
    assert {{"edges", "rationale", "confidence", "verdict"} <= it.keys() for it in data["iterations"]} == {True}
    assert [list(edge) for edge in read_graph(tmp_path / "graph.dot").graph.edges] == data["edges"]
    assert "Iteration 1" in ran.err
    assert "no language model" in command("discover", TABLE).out


def test_pc_reports_undirected_links_and_each_counts_as_an_error():
    data = command("discover", TABLE, "--method", "pc", "--truth", TRUTH, "--json").json
    assert (data["edges"], len(data["undirected"]), data["shd"], data["confidence"]) == ([], 4, 4, None)


def test_fusion_through_litellm(tmp_path):
    (tmp_path / "knowledge.md").write_text("Adverts come first.")
    ran, server = with_server(believer(CHAIN, "It is a funnel."), "--knowledge", tmp_path / "knowledge.md")
    assert ran.json["shd"] == 0
    assert {(it["rationale"], it["rationale_source"]) for it in ran.json["iterations"]} == {
        ("It is a funnel.", "model")
    }
    assert all("Adverts come first." in request["messages"][0]["content"] for request in server.requests)


def test_the_papers_method_through_litellm_with_a_repair():
    ran, _ = with_server(in_turn(whole_graph([("ads", "luck")]), whole_graph(TRUE, 0.85)), "--method", "paper")
    assert (ran.json["shd"], ran.json["confidence"], ran.json["stop_reason"]) == (0, 0.85, "confident")
    assert "luck" in ran.json["iterations"][0]["repairs"][0]


def test_the_saved_choice_is_the_default():
    with ScriptedServer(believer(CHAIN)) as server:
        save_choice(ModelChoice("openai/scripted", server.url))
        assert command("discover", TABLE, "--json").json["method"] == "fusion"
        assert command("discover", TABLE, "--model", "none", "--json").json["method"] == "data"


@pytest.mark.parametrize("method", ["fusion", "paper"])
@pytest.mark.parametrize("reply", ["Pardon?", Served("no", 401)])
def test_a_model_that_gives_nothing_usable_exits_with_3(method, reply):
    ran, _ = with_server(in_turn(reply), "--method", method)
    assert (ran.code, ran.out) == (3, "")
    assert ran.err.splitlines()[-1].startswith("causalfusion: openai/scripted")


def test_rules_come_from_flags_and_from_a_file(tmp_path):
    (tmp_path / "rules.txt").write_text("/knowledge\naddtemporal\n1 ads\n2 visits\n3 carts\n4 orders\n5 revenue\n")
    flags = ("--rules", tmp_path / "rules.txt", "--require", "ads", "revenue", "--json")
    assert set(map(tuple, command("discover", TABLE, *flags).json["edges"])) == {*TRUE, ("ads", "revenue")}


def test_columns_that_are_set_aside_are_named():
    data = command("discover", CASES / "identity.csv", "--json").json
    for name in ("currency", "year", "total_copy"):
        assert any(name in note for note in data["notes"])
        assert name not in itertools.chain(*data["edges"])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--require ads visits --require visits carts --require carts ads", "ads → visits → carts → ads"),
        ("--require ads visits --forbid ads visits", "is required, but"),
        ("--forbid vists ads", "Did you mean 'visits'?"),
        ("--require ads carts --columns ads visits", "not analysed"),
        ("--method paper", "needs a language model"),
        ("--knowledge missing.md", "missing.md"),
        ("--out graph.xyz", "names no graph format"),
        ("--out no/such/folder/graph.csv", "no/such/folder"),
        ("--confidence 2", "from 0 to 1"),
        (f"--truth {CASES.name}", "cases"),
    ],
)
def test_bad_input_exits_with_2_and_one_line(arguments, words):
    ran = command("discover", TABLE, *arguments.split())
    assert (ran.code, ran.out, len(ran.err.splitlines())) == (2, "", 1)
    assert words in ran.err


def test_the_best_graphs_come_with_their_disagreements_and_each_edge_with_its_stability():
    found = command("discover", CASES / "chain.csv", "--keep", 3, "--resamples", 4, "--json").json
    graphs = [{tuple(edge) for edge in graph["edges"]} for graph in (*found["candidates"], *found["rivals"])]
    assert len({frozenset(graph) for graph in graphs}) == 3
    listed = {tuple(edge) for each in found["disagreements"] for edge in each["edges"] if edge}
    assert listed == set.union(*graphs) - set.intersection(*graphs)
    assert set() < {evidence["stability"] for evidence in found["edge_evidence"]} <= {0, 0.25, 0.5, 0.75, 1}
