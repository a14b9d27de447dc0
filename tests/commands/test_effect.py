import numpy as np
import pandas as pd
import pytest

from tests.support import CASES, command

CONFOUNDED = (
    "effect",
    CASES / "confounded.csv",
    CASES / "confounded.graph.csv",
    "--cause",
    "discount",
    "--outcome",
    "sales",
)


def test_a_discount_raises_sales_though_the_plain_slope_is_negative():
    found = command(*CONFOUNDED, "--json").json
    assert found["interval"][0] < 2 < found["interval"][1]
    assert found["effect"] == pytest.approx(2, abs=0.15)
    assert found["adjusted_for"] == ["demand"]
    assert found["naive"] < 0
    assert command(*CONFOUNDED, "--from", 10, "--to", 15, "--json").json["effect"] == pytest.approx(5 * found["effect"])


def test_the_text_has_the_doubt_and_the_verdict():
    out = command(*CONFOUNDED, "--doubt").out
    assert "points the other way" in out
    assert "Reviewing demand → discount" in out
    assert "The graph:" in out
    assert "passed  With discount shuffled" in out


def test_the_graph_may_follow_the_flags():
    moved = command(*CONFOUNDED[:2], *CONFOUNDED[3:], CONFOUNDED[2], "--json")
    assert moved.json == command(*CONFOUNDED, "--json").json


def test_what_came_before_takes_the_place_of_a_graph():
    found = command(*CONFOUNDED[:2], *CONFOUNDED[3:], "--before", "demand", "--by", "demand", "--json").json
    assert found["effect"] == command(*CONFOUNDED, "--json").json["effect"]
    assert (found["adjustment_sets"], len(found["segments"])) == ([["demand"]], 4)
    assert all(check["passed"] for check in found["checks"])
    assert "--before NAME" in command(*CONFOUNDED[:2], *CONFOUNDED[3:]).err


def test_a_trial_needs_no_graph_and_a_missing_edge_denies_nothing(tmp_path):
    flags = ("--cause", "nudged", "--outcome", "signed_up", "--json")
    trial = command("effect", CASES / "small_trial.csv", "--randomised", *flags).json
    assert trial["effect"] == pytest.approx(0.11, abs=0.01) and trial["sensitivity"] is None
    (graph := tmp_path / "graph.csv").write_text("cause,effect\nnudged,\nsigned_up,\n")
    found = command("effect", CASES / "small_trial.csv", graph, *flags).json
    assert (found["method"], found["if_linked"]["interval"]) == ("no_path", trial["interval"])


def test_the_doubt_obeys_a_rules_file(tmp_path):
    (rules := tmp_path / "rules.txt").write_text("/knowledge\naddtemporal\n1 demand\n2 discount\n3 sales\n")
    found = command(*CONFOUNDED, "--doubt", "--rules", rules, "--json").json
    assert not any("Turned" in estimate["label"] for estimate in found["doubt"]["estimates"])


def test_a_latent_variable_of_an_imported_graph_needs_no_column(tmp_path):
    u, x, m, y = np.random.default_rng(0).normal(size=(4, 1500))
    columns = {"exposure_time": u + x, "latent_demand": u + x + m, "outcome score": 2 * (u + x + m) - 5 * u + y}
    pd.DataFrame(columns).to_csv(table := tmp_path / "table.csv", index=False)
    (bow := tmp_path / "bow.txt").write_text(
        'dag {\nexposure_time -> "outcome score"\nexposure_time <-> "outcome score"\n}'
    )
    flags = ("--cause", "exposure_time", "--outcome", "outcome score", "--json")
    found = command("effect", table, CASES / "names.dagitty.txt", *flags).json
    assert (found["method"], found["effect"]) == ("frontdoor", pytest.approx(2, abs=0.2))
    found = command("effect", table, bow, *flags).json
    assert (found["method"], found["effect"], found["interval"]) == ("not_identified", None, None)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (("--cause", "discont"), "Did you mean 'discount'"),
        (("--from", "3"), "Give both"),
        (("--adjust",), "discount ← demand → sales"),
        (("--randomised",), "take the place of a GRAPH"),
        (("--from", "a", "--to", "b"), "'a'"),
    ],
)
def test_bad_input_is_one_line(flags, words):
    ran = command(*CONFOUNDED, *flags)
    assert (ran.code, ran.err.count("\n")) == (2, 1)
    assert words in ran.err
