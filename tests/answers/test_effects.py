import itertools
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit

from benchmarks.answers_coverage import covered
from core.answers import DoubtQuestion, EffectQuestion
from core.errors import InputError
from core.graph import Graph, Rules, Tier, estimands
from tests.answers.asking import answer, normal, parts
from tests.support import CASES, graph_of

XY, TRIANGLE = EffectQuestion("x", "y"), "z -> x -> y; z -> y"


def confounded(rows=800):
    z, x, y = normal(rows, 3)
    return pd.DataFrame({"z": z, "x": z + x, "y": 2 * (z + x) - 6 * z + y})


def holds(found, truth):
    low, high = found.effect.interval
    return low < truth < high and high - low < abs(truth)


def test_a_linear_effect_is_that_of_least_squares_and_no_seed_moves_it():
    frame = confounded()
    peer = sm.OLS(frame["y"], sm.add_constant(frame[["x", "z"]])).fit(cov_type="HC3", use_t=True)
    for seed in (0, 1):
        effect = answer(XY, frame, TRIANGLE, seed=seed).effect
        assert effect.estimate == pytest.approx(peer.params["x"])
        assert effect.interval == pytest.approx(tuple(peer.conf_int().loc["x"]))
    assert effect.naive.value == pytest.approx(np.polyfit(frame["x"], frame["y"], 1)[0])


def test_a_confounder_of_the_stated_strength_explains_the_effect_away():
    frame = confounded()
    share = answer(XY, frame, TRIANGLE).effect.sensitivity.to_zero
    peer = sm.OLS(frame["y"], sm.add_constant(frame[["x", "z"]])).fit()
    bias = peer.bse["x"] * np.sqrt(peer.df_resid * share * share / (1 - share))  # Cinelli and Hazlett's equation 13
    assert bias == pytest.approx(peer.params["x"], rel=0.1)


def test_curved_confounding_and_a_curved_response():
    z, x, y = normal(2000, 3)
    x = z**2 / 2 + x
    found = answer(EffectQuestion("x", "y", -1, 1), {"z": z, "x": x, "y": 2 * np.sin(x) + z**2 + y / 2}, TRIANGLE)
    assert holds(found, 4 * np.sin(1))
    doses = found.effect.curve
    assert [dose.value for dose in doses] == pytest.approx([2 * np.sin(dose.at) + 1 for dose in doses], abs=0.35)


def test_a_yes_no_cause_on_a_yes_no_outcome_is_a_difference_of_chances():
    random = np.random.default_rng(0)
    z = random.normal(size=4000)
    x = random.random(4000) < expit(z)
    y = random.random(4000) < expit(x - 2 * z)
    found = answer(XY, {"z": z, "x": np.where(x, "yes", "no"), "y": np.where(y, "yes", "no")}, TRIANGLE)
    assert holds(found, np.mean(expit(1 - 2 * z) - expit(-2 * z)))
    assert (found.effect.start, found.effect.end) == ("no", "yes")
    assert "percentage points" in found.headline


def test_units_are_the_users_for_two_numbers_and_for_dates():
    (noise,), days = normal(400, 1), np.arange(400)
    two = {"x": np.tile([10, 30], 200), "y": np.tile([10, 30], 200) * 0.5 + noise}
    assert holds(answer(XY, two, "x -> y"), 0.5)
    assert holds(answer(EffectQuestion("x", "y", "30.0", 10), two, "x -> y"), -10)
    dated = {"x": pd.date_range("2024-01-01", periods=400), "y": days / 10 + noise}
    assert holds(answer(EffectQuestion("x", "y", "2024-01-01", "2024-01-31"), dated, "x -> y"), 3)


def test_no_path_is_no_proof_and_comes_with_the_effect_if_linked():
    found = answer(XY, confounded(), "z -> x; z -> y")
    assert (found.effect.estimate, found.effect.method) == (0, "no_path")
    assert found.headline.startswith(
        "The graph has no path from x to y, which is not proof of no effect. With the edge"
    )
    assert found.effect.if_linked.adjusted_for == ("z",)
    assert found.values[0].value == found.effect.if_linked.estimate == pytest.approx(2, abs=0.15)
    assert "With y → x turned round" in answer(XY, confounded(), "z -> y -> x; z -> x").headline


def test_an_edge_that_the_rules_exclude_is_not_estimated():
    found = answer(XY, confounded(), "z -> x; z -> y", rules=Rules(tiers=(Tier(("y",)), Tier(("x",)))))
    assert "y is in an earlier tier than x" in found.headline
    assert found.effect.if_linked is None


def test_a_hidden_confounder_leaves_no_figure_unless_a_front_door_or_an_instrument_does():
    u, i, x, m, y = normal(3000, 5)
    x = u + i + x
    frame = {"i": i, "noise": normal(3000, 1, 1)[0], "x": x, "m": x / 2 + m, "y": 3 * (x / 2 + m) + 4 * u + y}

    def effect_on(text):
        return answer(XY, frame, replace(graph_of(f"{text}; u -> x; u -> y"), latent=("u",)))

    assert effect_on("x -> y").effect.estimate is None
    assert "moves x too little" in effect_on("noise -> x -> y").headline
    for text, method in (("x -> m -> y", "frontdoor"), ("i -> x -> y", "instrument")):
        found = effect_on(text)
        assert found.effect.method == method
        assert holds(found, 1.5)


def test_a_cause_that_its_confounder_fixes_gets_no_figure():
    frame = confounded().assign(x=lambda frame: 3 * frame["z"])
    assert "x is fixed by z" in answer(XY, frame, TRIANGLE).headline


def test_a_value_outside_the_data_is_warned_of():
    assert (
        "50 is outside the observed range" in answer(EffectQuestion("x", "y", 0, 50), confounded(), TRIANGLE).headline
    )


def test_adjustment_sets_exist_exactly_where_dowhy_finds_one_and_are_valid():
    from dowhy.causal_identifier.auto_identifier import BackdoorAdjustment, identify_backdoor

    random, methods = np.random.default_rng(0), set()
    for _ in range(60):
        edges = tuple(pair for pair in itertools.combinations("abcxmy", 2) if random.random() < 0.5)
        graph = Graph(tuple("abcxmy"), (*edges, ("x", "m"), ("m", "y")), latent=("a", "b"))
        digraph, ours = graph.to_networkx(), estimands(graph, "x", "y")
        theirs = identify_backdoor(digraph, ["x"], ["y"], list("cxmy"), BackdoorAdjustment.BACKDOOR_EXHAUSTIVE)
        methods.add(method := ours[0].method if ours else "none")
        assert (method == "backdoor") == bool(theirs)
        if theirs:
            digraph.remove_edges_from(list(digraph.out_edges("x")))
            assert nx.is_d_separator(digraph, "x", "y", set(ours[0].adjusted_for))
    assert methods >= {"backdoor", "frontdoor", "none"}


@pytest.mark.slow
def test_intervals_cover_the_truth_though_the_form_was_chosen_from_the_same_rows():
    assert np.mean([covered("nonlinear", seed, 300) for seed in range(40)]) >= 0.9


def test_doubt_names_the_edge_that_matters_and_ends_when_it_is_decided():
    frame = pd.read_csv(CASES / "confounded.csv")
    graph, question = (
        graph_of("demand -> discount -> sales; demand -> sales"),
        DoubtQuestion(EffectQuestion("discount", "sales")),
    )
    found = answer(question, frame, graph, rules=Rules(required=(("discount", "sales"),)))
    assert found.edge_to_review == ("demand", "discount")
    assert min(parts(found).values()) < 0 < parts(found)["The present graph"]
    settled = answer(question, frame, graph, rules=Rules(required=graph.edges))
    assert settled.headline.startswith("No.")
    assert settled.edge_to_review is None


def test_doubt_takes_in_the_runs_candidates():
    found = answer(
        DoubtQuestion(XY),
        confounded(),
        "z; x -> y",
        rules=Rules(required=(("x", "y"),)),
        candidates=[graph_of(TRIANGLE)],
    )
    assert parts(found)["Candidate 1 of the run"] == pytest.approx(2, abs=0.2)
    assert "z" in found.edge_to_review


@pytest.mark.parametrize(
    ("question", "words"),
    [
        (EffectQuestion("x", "x"), "both the cause and the outcome"),
        (EffectQuestion("x", "y", 1), "Give both values"),
        (EffectQuestion("x", "y", "low", "nan"), "'low' is not a number"),
        (EffectQuestion("same", "y"), "same never changes"),
        (EffectQuestion("z", "y"), "z is not in the graph"),
        (EffectQuestion("sparse", "y"), "Only 5 rows have"),
    ],
)
def test_refusals_name_the_cause(question, words):
    frame = confounded(100).assign(same=1.0, sparse=lambda frame: frame["z"][:5])
    with pytest.raises(InputError, match=words):
        answer(question, frame, "x -> y; same -> y; sparse -> y")


def test_doubt_tries_missing_edges_and_hidden_causes_within_the_rules():
    frame, required = confounded(), (("x", "y"), ("z", "x"))
    found = answer(DoubtQuestion(XY), frame, "z -> x -> y", rules=Rules(required=required))
    assert parts(found)["With z → y added"] == pytest.approx(2, abs=0.2)
    assert found.headline.startswith("Yes.") and "With a hidden cause of x and y" in parts(found)
    assert "A hidden cause of x could" in answer(DoubtQuestion(XY), frame, "x -> y").headline
    barred = answer(DoubtQuestion(XY), frame, "z -> x -> y", rules=Rules(required, forbidden=(("z", "y"),)))
    assert "With z → y added" not in parts(barred)
    trial = answer(DoubtQuestion(XY), frame, "z; x -> y", rules=Rules(required[:1], no_causes=("x",)))
    assert "hidden cause" not in trial.headline


def test_an_instrument_that_a_hidden_cause_ties_to_the_treatment_is_found():
    tie, u, i, x, y = normal(3000, 5)
    frame = {"i": tie + i, "x": tie + u + x, "y": 2 * (tie + u + x) + 4 * u + y}
    found = answer(XY, frame, Graph(edges=(("x", "y"),), bidirected=(("i", "x"), ("x", "y"))))
    assert (found.effect.method, found.effect.through) == ("instrument", ("i",))
    assert holds(found, 2)


def test_an_instrument_gives_two_stage_least_squares_and_its_strength():
    from statsmodels.sandbox.regression.gmm import IV2SLS

    u, i, x, y = normal(2000, 4)
    graph, fits = Graph(edges=(("i", "x"), ("x", "y")), bidirected=(("x", "y"),)), {}
    for pull in (1, 0.14):
        frame = pd.DataFrame({"i": i, "x": pull * i + u + x, "y": 2 * (pull * i + u + x) + 2 * u + y})
        fits[pull], first = answer(XY, frame, graph), sm.OLS(frame["x"], sm.add_constant(i)).fit(cov_type="HC2")
        peer = IV2SLS(frame["y"], sm.add_constant(frame["x"]), sm.add_constant(i)).fit()
        assert fits[pull].effect.estimate == pytest.approx(peer.params["x"])
        assert fits[pull].effect.instrument_strength == pytest.approx(first.tvalues.iloc[1] ** 2, rel=0.01)
    assert "weak" not in fits[1].headline and "i is a weak instrument" in fits[0.14].headline
