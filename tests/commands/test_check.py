import pytest

from tests.support import CASES, command


def check(table, graph, *options):
    return command("check", CASES / f"{table}.csv", CASES / f"{graph}.graph.csv", *options)


CHAINS = {
    "chain": "consistent",
    "chain_scrambled": "contradicted",
    "chain_empty": "contradicted",
    "chain_missing_edge": "contradicted",
}


@pytest.mark.parametrize("graph", CHAINS)
def test_the_verdict_is_the_same_for_every_seed_and_for_an_untidy_table(graph):
    for table, seed in (("chain", 0), ("chain", 1), ("chain", 12345), ("chain_untidy", 0)):
        assert check(table, graph, "--json", "--seed", seed).json["verdict"] == CHAINS[graph]


@pytest.mark.parametrize(
    ("case", "verdict"),
    [("tight", "consistent"), ("numbered", "consistent"), ("confounded", "untestable"), ("identity", "consistent")],
)
def test_cases_on_which_other_tools_fail(case, verdict):
    assert check(case, case, "--json").json["verdict"] == verdict


def test_the_json_keeps_its_keys_and_holds_each_test_once():
    found = check("chain", "chain_empty", "--json").json
    assert {"violation_fraction", "unnecessary_edges", "falsifiable", "p_equivalent", "p_random"} <= found.keys()
    assert {"x", "y", "given", "p_value", "effect", "violated"} <= found["tests"][0].keys()
    assert (len(found["tests"]), found["violation_fraction"], found["falsifiable"]) == (10, 1, False)
    assert found["seconds"] > 0


def test_no_permutations_skips_the_benchmark():
    found = check("chain", "chain", "--json", "--permutations", 0).json
    assert (found["falsifiable"], found["p_equivalent"], found["p_random"]) == (None, None, None)


def test_the_missing_edge_is_suggested_first_unless_a_rule_forbids_it(tmp_path):
    first = check("chain", "chain_missing_edge", "--json").json["suggestions"][0]
    assert (first["action"], first["edge"]) == ("add", ["carts", "orders"])
    (tmp_path / "rules.txt").write_text("/knowledge\nforbiddirect\ncarts orders\n")
    ruled = check("chain", "chain_missing_edge", "--json", "--rules", tmp_path / "rules.txt").json["suggestions"]
    assert ruled
    assert ["carts", "orders"] not in [suggestion["edge"] for suggestion in ruled]


def test_the_text_leads_with_the_verdict_and_reports_the_blank():
    text = check("chain_untidy", "chain_missing_edge").out
    assert text.startswith("The data contradict this graph")
    assert "Add carts → orders" in text
    assert "at least 299 of 300" in text


def test_an_exact_sum_is_reported_and_not_tested(tmp_path):
    assert "total is determined exactly by in_store and online" in check("identity", "identity").out
    (tmp_path / "graph.csv").write_text("cause,effect\nonline,total\nin_store,total\nonline,staff_hours\n")
    tests = command("check", CASES / "identity.csv", tmp_path / "graph.csv", "--json").json["tests"]
    assert [test["p_value"] for test in tests if test["given"] == ["in_store", "online"]] == [None]


def test_the_floor_and_the_test_can_be_chosen():
    assert check("chain", "chain_empty", "--json", "--effect-floor", 1).json["verdict"] == "consistent"
    assert check("chain", "chain_scrambled", "--json", "--test", "fisherz").json["verdict"] == "contradicted"
    assert check("chain", "chain", "--json", "--test", "chisq").json["verdict"] == "untestable"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["chain_typo"], ["'vists'", "Did you mean 'visits'?"]),
        (["absent"], ["absent.graph.csv"]),
        (["chain", "--test", "fisher"], ["Did you mean 'fisherz'?"]),
        (["chain", "--permutations", "-1"], ["'-1'"]),
        (["chain", "--effect-floor", "nan"], ["'nan'"]),
    ],
)
def test_bad_input_gets_one_line(arguments, words):
    ran = check("chain", *arguments)
    assert (ran.code, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert all(word in ran.err for word in words)
