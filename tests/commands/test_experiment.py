import re

import pandas as pd
import pytest

from tests.experiments.making import TRUE
from tests.scripted import ScriptedServer, Served, in_turn, whole_graph
from tests.support import CASES, command

TABLE, TRUTH = CASES / "chain.csv", CASES / "chain.graph.csv"


def test_without_a_model_it_prints_markdown_tables_and_writes_csv(tmp_path):
    ran = command("experiment", TABLE, "--truth", TRUTH, "--runs", 2, "--out", tmp_path / "out")
    assert re.search(r"^\| No edges +\| 4 +\| 4 +\| 0 ", ran.out, re.MULTILINE), ran
    assert re.search(r"^\| PC +\| 2 +\| 1 +\| 1.00 ", ran.out, re.MULTILINE)
    accuracy = pd.read_csv(tmp_path / "out" / "accuracy.csv", index_col="Method")
    assert list(accuracy.index) == ["No edges", "PC", "DirectLiNGAM", "Data only"]
    assert list(pd.read_csv(tmp_path / "out" / "runs.csv")["Seed"]) == [0, 0, 0, 1, 2, 1, 2, 1, 2]
    (saved,) = command("experiment", "--list", "--json").json["experiments"]
    assert command("experiment", "--show", saved["id"]).out == ran.out


def test_an_example_brings_its_true_graph():
    data = command("experiment", "--example", "delivery", "--measure", "accuracy", "--methods", "pc", "--json").json
    empty, pc = data["accuracy"]
    assert empty["shd"] == empty["missing"] > 0 and pc["link_recall"] > 0.5


def test_a_name_that_looks_like_a_formula_stays_text(tmp_path):
    pd.read_csv(TABLE).rename(columns={"ads": "=1+1"}).to_csv(tmp_path / "t.csv", index=False)
    command("experiment", tmp_path / "t.csv", "--methods", "pc", "--runs", 2, "--out", tmp_path)
    assert "'=1+1" in set(pd.read_csv(tmp_path / "edges.csv")["From"])


def test_two_models_are_sent_seeds_and_the_temperature_and_a_failure_can_be_resumed(home, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-from-the-environment")
    faulty = in_turn(Served("No such model", status=404), whole_graph(TRUE[:2]))
    with ScriptedServer(in_turn(whole_graph(TRUE))) as a, ScriptedServer(faulty) as b:
        models = ("--model", "openai/a", "--api-base", a.url, "--compare", "openai/b", b.url)
        plan = ("--methods", "paper", "--runs", 2, "--iterations", 1, "--temperature", 0.9, "--seed", 5)
        failed = command("experiment", TABLE, "--truth", TRUTH, *plan, *models)
        assert failed.code == 3, failed.err
        id = re.search(r"--resume (\w+)", failed.err)[1]
        assert "need openai/b" in command("experiment", "--resume", id).err
        data = command("experiment", "--resume", id, *models, "--json").json
    assert [(sent["seed"], sent["temperature"]) for sent in a.requests] == [(5, 0), (6, 0.9), (7, 0.9)]
    assert [(row["model"], row["shd"]) for row in data["accuracy"][2::2]] == [("openai/a", 0), ("openai/b", 2)]
    assert (data["complete"], len(data["depth"]), data["correlations"]) == (True, 2, [])
    assert not any("takes no temperature" in note for note in data["notes"])
    saved = b"".join(path.read_bytes() for path in (home / "experiments").rglob("*.*"))
    assert b"sk-from" not in saved and b"127.0.0.1" not in saved


def test_a_model_that_never_gives_a_usable_answer_exits_with_3():
    with ScriptedServer(in_turn("Hello.")) as server:
        model = ("--model", "openai/a", "--api-base", server.url)
        ran = command("experiment", TABLE, "--measure", "depth", "--methods", "paper", *model)
    assert ran.code == 3 and "no usable answer" in ran.err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((), "exactly one of"),
        (("--example", "ecomerce"), "Did you mean 'ecommerce'"),
        ((TABLE, "--measure", "accuracy"), "needs the true graph"),
        ((TABLE, "--methods", "paper"), "without a language model"),
        ((TABLE, "--measure", "depth"), "what a model writes"),
        ((TABLE, "--truth", CASES / "chain_typo.graph.csv"), "not a column"),
        ((TABLE, "--runs", 1), "from 2 to 200"),
        ((TABLE, "--compare", "local", "other"), "Repeat the flag"),
        ((TABLE, "--out", TABLE), "Cannot make the folder"),
        (("--show", "../projects"), "no experiment"),
    ],
)
def test_bad_input_is_one_line_and_saves_nothing(arguments, words):
    ran = command("experiment", *arguments)
    assert (ran.code, ran.err.count("\n")) == (2, 1) and words in ran.err
    assert command("experiment", "--list", "--json").json == {"experiments": []}
