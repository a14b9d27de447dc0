import json
import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import causalfusion
from tests.answers.test_treatments import treated
from tests.discovery.runs import CHAIN
from tests.scripted import ScriptedServer, believer
from tests.support import CASES, ROOT, command


def shop(seed=0, price_rise=0.0, rows=1500):
    """Season confounds price and sales. A unit of price costs 2 sales."""
    noise = np.random.default_rng(seed).uniform(-1, 1, (4, rows))
    price = noise[0] + noise[1] + price_rise
    sales = 3 * noise[0] - 2 * price + noise[2]
    return pd.DataFrame({"season": noise[0], "price": price, "sales": sales, "tax": sales + noise[3]})


TRUE = nx.DiGraph([("season", "price"), ("season", "sales"), ("price", "sales"), ("sales", "tax")])


def test_discover_agrees_with_the_command_and_carries_its_evidence(capsys):
    frame = pd.read_csv(CASES / "chain.csv")
    before, graph = frame.copy(), causalfusion.discover(frame)
    assert frame.equals(before) and capsys.readouterr() == ("", "")
    printed = command("discover", CASES / "chain.csv", "--json").json
    assert sorted(map(list, graph.edges)) == printed["edges"] and list(graph) == list(frame)
    assert all(graph.graph[key] == printed[key] for key in ("verdict", "method", "confidence"))
    assert {"origin", "reason", "link", "direction", "stability", "quote", "p_value", "strength", "needed"} <= set(
        nx.to_pandas_edgelist(graph).columns[2:]
    )
    assert graph.edges and all(edge["needed"] and edge["reason"] for edge in graph.edges.values())
    assert json.dumps(nx.node_link_data(graph, edges="edges"), allow_nan=False)


def test_the_nodes_are_the_frames_own_labels_and_the_rules_hold():
    frame = shop().set_axis([0, " price ", ("sales", "eu"), 3], axis="columns").assign(same=1)
    graph = causalfusion.discover(frame, require=[(3, 0)], forbid=[(" price ", ("sales", "eu"))])
    assert list(graph) == list(frame)[:4] and any("same is set aside" in note for note in graph.graph["notes"])
    assert graph.edges[3, 0]["origin"] == "rule" and not graph.has_edge(" price ", ("sales", "eu"))


def test_a_model_is_given_the_knowledge_and_writes_the_rationale(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test")
    (notes := tmp_path / "shop.md").write_text("The shop sells gooseberries.")
    with ScriptedServer(believer(CHAIN, "Adverts start it all.")) as server:
        frame = pd.read_csv(CASES / "chain.csv")
        graph = causalfusion.discover(frame, notes, model="openai/scripted", api_base=server.url)
    assert set(graph.edges) == set(nx.path_graph(CHAIN, nx.DiGraph).edges)
    assert graph.graph["rationale"] == "Adverts start it all." and "gooseberries" in str(server.requests)


def test_check_finds_a_missing_edge_and_leaves_the_given_graph_alone():
    assert causalfusion.check(shop(), TRUE).graph["verdict"] == "consistent" and not TRUE.graph
    checked = causalfusion.check(shop(), nx.DiGraph(set(TRUE.edges) - {("season", "sales")}))
    worst = checked.graph["violations"][0]
    assert checked.graph["verdict"] == "contradicted" and {worst["x"], worst["y"]} == {"season", "sales"}


def test_links_that_pc_leaves_open_survive_a_check():
    frame = pd.read_csv(CASES / "chain.csv")
    graph = causalfusion.discover(frame, method="pc")
    assert graph.graph["undirected"] and causalfusion.check(frame, graph).graph["verdict"] == "consistent"


def test_an_effect_is_adjusted_and_is_withheld_when_the_confounder_is_not_measured():
    found = causalfusion.effect(shop(), TRUE, "price", "sales")
    assert found.estimate == pytest.approx(-2, abs=0.1) and found.adjusted_for == ("season",)
    assert found.interval[0] < found.estimate < found.interval[1]
    assert causalfusion.effect(shop(), TRUE, "price", "sales", start=0, end=0.5).estimate == pytest.approx(-1, abs=0.1)
    (hidden := TRUE.copy()).nodes["season"]["latent"] = True
    assert causalfusion.effect(shop().drop(columns="season"), hidden, "price", "sales").estimate is None


def test_explain_names_the_main_driver_and_the_cause_of_a_change():
    assert causalfusion.explain(shop(), TRUE, "sales").index[0] == "price"
    parts = causalfusion.explain(shop(), TRUE, "sales", changed=shop(1, price_rise=0.5))
    assert parts.index[0] == "price" and parts.value.iloc[0] == pytest.approx(-1, abs=0.15)
    assert parts.attrs["verdict"] == "consistent"


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: causalfusion.discover("shop.csv"), "pandas DataFrame, not str"),
        (lambda: causalfusion.discover(shop()[["price", "price"]]), "Two columns"),
        (lambda: causalfusion.discover(shop().iloc[:0]), "no rows"),
        (lambda: causalfusion.discover(shop(), "notes.md"), "Path('notes.md')"),
        (lambda: causalfusion.discover(shop(), method="fuson"), "Did you mean 'fusion'"),
        (lambda: causalfusion.discover(shop(), method="paper"), "needs a language model"),
        (lambda: causalfusion.discover(shop(), require=("price", "sales")), "(cause, effect) pairs"),
        (lambda: causalfusion.discover(shop(), forbid=[("prize", "sales")]), "Did you mean 'price'"),
        (lambda: causalfusion.discover(shop().assign(same=1), require=[("same", "tax")]), "set aside"),
        (lambda: causalfusion.check(shop(), nx.Graph(TRUE)), "DiGraph, not Graph"),
        (lambda: causalfusion.check(shop(), nx.DiGraph([("price", "sales"), ("sales", "price")])), "cycle"),
        (lambda: causalfusion.effect(shop(), TRUE, "price", "profit"), "'profit' is not a column"),
    ],
)
def test_bad_input_is_refused_in_words(call, words):
    with pytest.raises(causalfusion.InputError, match=re.escape(words)):
        call()


def test_the_example_in_the_manual_runs(capsys):
    manual = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], {})
    assert capsys.readouterr().out == re.search(r"```text\n(.*?)```", manual, re.DOTALL)[1]


def test_an_effect_needs_no_graph_given_what_came_before():
    frame = treated().rename(columns={"z": 0})
    found = causalfusion.effect(frame, None, "x", "y", before=[0], among="treated", by="plan")
    assert (found.among, found.adjusted_for, found.adjustment_sets) == ("treated", (0,), ((0,),))
    assert [segment["by"] for segment in found.segments] == ["plan"] * 3 and found.checks and hash(found)
    unlinked = causalfusion.effect(frame, nx.DiGraph([(0, "x"), (0, "y")]), "x", "y", among="treated")
    assert unlinked.if_linked["effect"] == found.estimate
    with pytest.raises(causalfusion.InputError, match="before="):
        causalfusion.effect(frame, None, "x", "y")
