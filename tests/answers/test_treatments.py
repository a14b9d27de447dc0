"""A cause with levels: whose effect, for whom it is largest, its checks, and what is held fixed."""

import itertools
import re
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit

from core.answers import DriversQuestion, EffectQuestion
from core.answers.effects.inference import difference_of_chances
from core.errors import InputError
from core.graph import Adjustment, Graph, Rules, Tier
from tests.answers.asking import answer, normal
from tests.support import graph_of

XY, GRAPH = EffectQuestion("x", "y"), "z -> x -> y; z -> y; plan -> y"


def treated(rows=2000, effect=lambda z, plan: 1 + z, seed=1):
    random = np.random.default_rng(seed)
    z, noise = random.normal(size=(2, rows))
    x, plan = 1 * (random.random(rows) < expit(z)), random.choice(["basic", "plus", "pro"], rows)
    return pd.DataFrame({"z": z, "plan": plan, "x": x, "y": effect(z, plan) * x + z**2 + (plan == "pro") + noise})


def holds(found, truth):
    return found.effect.interval[0] < truth < found.effect.interval[1] and np.ptp(found.effect.interval) < 0.5


def test_everyone_and_the_treated_have_their_own_averages():
    frame = treated()
    everyone, among = (answer(replace(XY, among=whom), frame, GRAPH) for whom in ("all", "treated"))
    assert holds(everyone, 1) and holds(among, 1 + frame["z"][frame["x"] == 1].mean())
    assert among.headline.startswith(f"Among the {frame['x'].sum():,} rows with x “1”")
    assert all(check.passed for check in everyone.effect.checks) and len(everyone.effect.checks) == 5
    worst = everyone.effect.overlap.balance[0]
    assert worst.variable == "z" and worst.before > 0.7 and worst.after < 0.1
    assert sum(everyone.effect.overlap.start) == pytest.approx(1)


def test_a_step_that_two_variables_make_together_is_learnt():
    a, b, noise = normal(3000, 3)
    corner = (a > 0.3) & (b > -0.2)
    x = np.random.default_rng(1).random(3000) < np.where(corner, 0.85, 0.2)
    frame = {"a": a, "b": b, "x": x, "y": x + 6 * corner + noise}
    assert holds(answer(XY, frame, "a -> x -> y; b -> x; a -> y; b -> y"), 1)


def test_a_trial_without_covariates_is_welchs_comparison():
    frame = treated(300)
    peer = stats.ttest_ind(*(frame["y"][frame["x"] == arm] for arm in (1, 0)), equal_var=False).confidence_interval()
    assert answer(XY, frame, "x -> y").effect.interval == pytest.approx(tuple(peer), abs=0.01)


def test_few_events_get_newcombes_interval():
    from statsmodels.stats.proportion import confint_proportions_2indep

    ours = difference_of_chances(np.array([9 / 200, 1 / 40]), [np.ones(200), np.ones(40)])
    assert (ours.low, ours.high) == pytest.approx(confint_proportions_2indep(1, 40, 9, 200, "newcomb"), abs=1e-4)


def test_neither_the_order_of_rows_nor_the_seed_moves_the_estimate():
    frame = treated(600)
    shuffled = frame.sample(frac=1, random_state=0)[frame.columns[::-1]]
    assert answer(XY, shuffled, GRAPH, seed=5).effect.interval == pytest.approx(
        answer(XY, frame, GRAPH).effect.interval
    )


def test_segments_have_intervals_and_a_test():
    frame = treated(effect=lambda z, plan: 1 + 2 * (plan == "pro"))
    effect = answer(replace(XY, by="plan"), frame, GRAPH).effect
    assert [value.value for value in effect.segments.values] == pytest.approx([1, 1, 3], abs=0.3)
    assert effect.segments.p_value < 0.001 and "for plan “pro”" in effect.segments.sentence
    assert [split.by for split in effect.suggested_segments] == ["plan"]
    assert sum(int(value.note.split()[0]) for value in effect.suggested_segments[0].values) == 1000
    level = answer(replace(XY, by="z"), frame, GRAPH).effect.segments
    assert len(level.values) == 4 and "does not clearly differ" in level.sentence


def test_a_slope_is_split_too_even_by_a_column_outside_the_graph():
    w, x, y = normal(1500, 3)
    found = answer(replace(XY, by="w"), {"w": w, "x": x, "y": x * (1 + (w > 0)) + y}, "x -> y").effect.segments
    assert [value.value for value in found.values] == pytest.approx([1, 1, 2, 2], abs=0.2)
    assert "not in the graph" in found.sentence


@pytest.mark.slow
def test_an_even_effect_seldom_gets_a_segment_or_fails_a_check():
    effects = [answer(XY, treated(400, lambda z, plan: 1, seed), GRAPH).effect for seed in range(15)]
    assert sum(bool(effect.suggested_segments) for effect in effects) <= 2
    assert sum(not check.passed for effect in effects for check in effect.checks) <= 2


M_GRAPH = "a -> x -> m -> y -> after; a -> c; b -> c; b -> y; z -> x; z -> y"


def m_frame():
    a, b, z, *noise = normal(800, 8)
    x = a + z + noise[0]
    m = x + noise[1]
    y = m + 2 * b + z + noise[2]
    return {"a": a, "b": b, "z": z, "x": x, "m": m, "y": y, "c": a + b + noise[3], "after": y + noise[4]}


def test_the_most_precise_set_is_taken_and_the_user_may_take_another():
    best, chosen = (answer(replace(XY, adjust=held), m_frame(), M_GRAPH).effect for held in (None, ("z", "a")))
    assert [found.variables for found in best.adjustment_sets] == [("b", "z"), ("z",), ("a", "z")]
    assert (best.adjusted_for, chosen.adjusted_for) == (("b", "z"), ("a", "z"))
    assert np.ptp(best.interval) < 0.6 * np.ptp(chosen.interval)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"adjust": ("z", "m")}, "m carries part of the effect .x → m → y"),
        ({"adjust": ("z", "after")}, "after follows from the effect .x → m → y → after"),
        ({"adjust": ("z", "c")}, "Holding c fixed opens a path that is no effect: x ← a → c ← b → y"),
        ({"adjust": ()}, "leaves a path open that is no effect: x ← z → y. Adjust for b and z"),
        ({"by": "m"}, "x changes it"),
        ({"among": "treated"}, "needs a cause with levels"),
    ],
)
def test_a_bad_control_is_refused_with_its_path(changes, words):
    with pytest.raises(InputError, match=words):
        answer(replace(XY, **changes), m_frame(), M_GRAPH)


def test_valid_sets_are_those_whose_regression_gives_the_true_effect():
    random = np.random.default_rng(0)
    for _ in range(25):
        names = list("abxcyd")
        edges = {("x", "y"), *(pair for pair in itertools.combinations(names, 2) if random.random() < 0.4)}
        graph = Graph(tuple(names), tuple(edges))
        weights = nx.to_numpy_array(graph.to_networkx(), names) * random.uniform(0.5, 1.5, (6, 6))
        total = np.linalg.inv(np.eye(6) - weights)
        covariance, adjustment = total.T @ total, Adjustment(graph, "x", "y")
        assert all(adjustment.valid(found.variables) for found in adjustment.sets())
        for given in itertools.chain(*(itertools.combinations("abcd", size) for size in range(5))):
            places = [2, *map(names.index, given)]
            slope = np.linalg.solve(covariance[np.ix_(places, places)], covariance[places, 4])[0]
            assert adjustment.valid(given) == (abs(slope - total[2, 4]) < 1e-9) == (not adjustment.flaw(given))


def test_violations_among_the_covariates_do_not_bear_on_the_answer():
    a, b, x, y = normal(800, 4)
    frame = {"a": a, "b": a + b, "x": a + b + x, "y": a + b + x + 2 * a + y}
    found = answer(XY, frame, "a -> x -> y; b -> x; a -> y; b -> y")
    assert found.verdict == "contradicted" and not found.bearing.moves and not found.warnings


def test_a_confounder_with_both_edges_missing_does():
    z, x, y = normal(800, 3)
    frame = {"z": z, "x": z + x, "y": 2 * (z + x) - 6 * z + y}
    found = answer(XY, frame, "z; x -> y")
    assert found.bearing.moves and found.headline.startswith("If the graph is right")
    assert "added, the effect would be +2" in found.headline or "would be +1.9" in found.headline
    later = Rules(tiers=(Tier(("x",)), Tier(("y", "z"))))
    assert not answer(XY, frame, "z; x -> y", rules=later).bearing.moves


def test_an_open_direction_reaches_the_headline_until_it_is_decided():
    x, y = normal(400, 2)
    frame, edge = {"x": x, "y": x + y}, ("x", "y")
    assert "Turned to y → x, there would be no effect" in answer(XY, frame, "x -> y", unsure=[edge]).headline
    assert "leaves open" in answer(XY, frame, replace(graph_of("x; y"), undirected=(edge,))).headline
    assert "the other way" in answer(DriversQuestion("y"), frame, "x -> y", unsure=[edge]).headline
    assert not answer(XY, frame, "x -> y", unsure=[edge], rules=Rules(required=(edge,))).warnings


def test_a_claim_of_randomisation_is_checked():
    trial, rules = "z -> y; x -> y", Rules(no_causes=("x",))
    assert "x depends on z, so it was not assigned at random" in answer(XY, treated(), trial, rules=rules).headline
    tossed = treated().assign(x=np.random.default_rng(6).integers(2, size=2000))
    found = answer(XY, tossed, trial, rules=rules)
    assert not found.warnings and {check.name: check.passed for check in found.effect.checks}["Randomisation"]


def test_a_confounder_that_is_in_the_table_but_not_in_the_graph_is_named_with_its_figure():
    z, a, b, c = normal(2000, 4)
    x = 1 * (z + a > 0)
    y = x + 2 * z + b
    frame = {"x": x, "y": y, "tax": 0.2 * y + 0.1 * c}
    assert not answer(XY, frame, "x -> y").warnings
    (warning,) = answer(XY, frame | {"z": z}, "x -> y").warnings
    assert float(re.match(r"Holding z fixed too gives \+([\d.]+\d)", warning)[1]) == pytest.approx(1, abs=0.2)
