"""Tables on which a plain regression gives a tight interval round the wrong number."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from benchmarks.answers_coverage import covered
from benchmarks.systems.awkward import AWKWARD
from core.answers import EffectQuestion
from core.stats import acts_as_code, wild_rows
from tests.answers.asking import answer, normal, said
from tests.support import CASES, command

XY, TRIANGLE = EffectQuestion("x", "y"), "z -> x -> y; z -> y"


def case(name, cause, outcome, *flags):
    files = CASES / f"{name}.csv", CASES / f"{name}.graph.csv"
    return command("effect", *files, "--cause", cause, "--outcome", outcome, *flags, "--json").json


def holds(found, truth, width):
    low, high = found["interval"]
    return low < truth < high and high - low < width


def test_a_code_is_no_quantity_even_when_it_is_read_as_one():
    assert holds(case("coded_confounder", "promo", "sales"), 1, 0.4)
    found = case("coded_confounder", "promo", "sales", "--kind", "branch", "count")
    assert holds(found, 1, 0.4) and any("behave like codes" in caveat for caveat in found["caveats"])


def test_no_events_among_few_treated_is_no_finding():
    found = case("rare_treated", "called", "bought")
    assert holds(found, 0, 0.15) and "in 0 of the 43 rows" in found["headline"]


def test_blanks_that_follow_a_mediator_are_allowed_for():
    assert holds(case("gaps_by_mediator", "email", "spend"), 3, 0.6)


def test_poor_overlap_is_answered_for_the_rows_that_can_be_compared():
    found = case("poor_overlap", "coached", "result")
    assert found["effect"] is None and found["instead"]["among"] == "comparable"
    assert found["headline"].startswith("For everyone this cannot be answered")
    low, high = map(float, found["headline"].split("score from ")[1].split(")")[0].split(" to "))
    score = pd.read_csv(CASES / "poor_overlap.csv")["score"]
    assert holds(found["instead"], 2 * score[score.between(low, high)].mean(), 0.8)
    assert case("poor_overlap", "coached", "result", "--among", "comparable")["effect"] == found["instead"]["effect"]


def test_a_wild_cell_is_named_and_left_out():
    found = case("wild_cell", "x", "y")
    assert holds(found, 2, 0.3) and "row 6, where z" in found["headline"]


def test_a_treatment_given_to_whole_stores_counts_stores_though_no_unit_is_named():
    found, frame = case("store_panel", "pilot", "sales"), pd.read_csv(CASES / "store_panel.csv")
    stores = frame.groupby("store_id")[["pilot", "sales"]].mean()
    peer = sm.OLS(stores["sales"], sm.add_constant(stores["pilot"])).fit(cov_type="HC2", use_t=True)
    assert found["interval"] == pytest.approx(peer.conf_int().loc["pilot"].tolist(), rel=0.02)
    assert found["interval"][0] < 0 < found["interval"][1] and "20 of those" in found["headline"]


def test_rows_that_drive_an_estimate_are_named_with_the_figure_without_them():
    y = normal(300, 1)[0] / 3
    y[[7, 41]] = 5, 40
    found = answer(XY, {"x": np.arange(300) % 2, "y": y}, "x -> y")
    assert "It rests on row 42: without that row it is" in found.headline


def test_copies_of_rows_add_no_certainty():
    z, x, y = normal(300, 3)
    frame = pd.DataFrame({"z": z, "x": x + z, "y": x + 2 * z + y})
    once, thrice = (answer(XY, pd.concat([frame] * count), TRIANGLE) for count in (1, 3))
    assert np.ptp(thrice.effect.interval) == pytest.approx(np.ptp(once.effect.interval), rel=0.25)
    assert said(thrice, "copies")


def test_blanks_in_a_confounder_that_follow_the_outcome_reach_the_headline():
    z, x, y = normal(1000, 3)
    y = y + x + 2 * z
    assert (
        "Blanks in z depend on y"
        in answer(XY, {"z": np.where(y > 1, np.nan, z), "x": x + z, "y": y}, TRIANGLE).headline
    )


def test_two_drifting_series_are_called_that():
    x, y = normal(300, 2).cumsum(axis=1)
    assert "as in a time series" in answer(XY, {"x": x, "y": y}, "x -> y").headline


def test_long_tails_are_not_wild_and_curves_are_not_codes():
    random = np.random.default_rng(0)
    assert sum(len(wild_rows(random.lognormal(0, 1.5, 500))) for _ in range(100)) <= 2
    ages, noise = random.integers(18, 60, 3000) * 1.0, random.normal(size=3000)
    for shape in (ages / 10, np.sin(ages / 5), 3.0 * (ages > 40), 0 * ages):
        assert not acts_as_code(ages, shape + noise)
    assert acts_as_code(ages, random.normal(size=60)[ages.astype(int)] + noise)


@pytest.mark.slow
@pytest.mark.parametrize("kind", AWKWARD)
def test_intervals_hold_the_truth(kind):
    tables = 4 if kind.startswith("many") else 6
    assert sum(covered(kind, seed) for seed in range(tables)) >= tables - 1


def test_three_confounders_that_act_only_together_are_allowed_for_with_a_numeric_cause():
    a, b, c, x, y = normal(2000, 5)
    together = 2.0 * (a > 0) * (b > 0) * np.sign(c)
    frame = {"a": a, "b": b, "c": c, "x": together + x, "y": together + x + 3 * together + y}
    low, high = answer(XY, frame, "x -> y; " + "; ".join(f"{z} -> x; {z} -> y" for z in "abc")).effect.interval
    assert low < 1 < high < low + 0.6
