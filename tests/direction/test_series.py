"""The direction of a pair whose rows have a time or a unit."""

import numpy as np
import pytest

from core.data import table_from_frame
from core.direction import data_probability, judge, pair_of, shipped_scores, stability
from core.examples import SimulatedSeries
from tests.series import e, rows_of, shop
from tests.support import command, weekly_shop


def said(table, x, y):
    return " ".join(pair_of(table, x, y).dependent.notes)


def test_two_random_walks_show_nothing_once_time_is_known():
    system = SimulatedSeries({"a": lambda at: at("a", 1) + e(at), "b": lambda at: at("b", 1) + e(at)}, "day", 300)
    assert judge(pair_of(table_from_frame(system.sample(0)), "a", "b")).findings.scores.values
    judgement = judge(pair_of(rows_of(system), "a", "b"))
    assert judgement.probability == 0.5
    assert "no clear dependence" in judgement.findings.scores.note and "foretells" not in said(rows_of(system), *"ab")


@pytest.mark.slow
def test_an_effect_within_the_period_is_found_under_drift_but_claimed_with_less_force():
    equations = {
        "price": lambda at: 0.8 * at("price", 1) + at.level(5) + at.noise.exponential(1),
        "sales": lambda at: 0.5 * at("sales", 1) - at("price") + at.level(5) + at.noise.uniform(-1, 1),
    }
    pair = pair_of(rows_of(SimulatedSeries(equations, "week", 60, 10)), "price", "sales")
    judgement = judge(pair)
    assert 0.6 < judgement.probability < 0.9 < data_probability(pair)
    assert judgement.log_odds == pytest.approx(sum(source.adds for source in judgement.sources))
    assert judge(pair.swapped()).probability == pytest.approx(1 - judgement.probability)
    assert not judgement.calibrated and "independent rows" in judgement.standing
    assert 0.6 < np.median(stability(pair, shipped_scores())) < 0.9


def test_a_lead_is_named_with_its_delay():
    assert "A change in ads foretells one in visits 2 weeks later." in said(rows_of(shop()), "visits", "ads")


def test_an_effect_that_does_not_last_is_no_lead():
    equations = {"x": e, "noise": lambda at: 0.8 * at("noise", 1) + e(at), "y": lambda at: at("x") + at("noise")}
    assert "foretells" not in said(rows_of(SimulatedSeries(equations, "week", 400)), "x", "y")


def test_a_column_that_is_fixed_for_each_unit_cannot_be_judged():
    judgement = judge(pair_of(rows_of(shop(30, 10, size=lambda at: at.level(1))), "size", "sales"))
    assert judgement.probability == 0.5
    assert "Nothing is left of size" in judgement.findings.scores.note


def test_the_command_takes_the_time_and_else_names_the_flag(tmp_path):
    (table := tmp_path / "shop.csv").write_bytes(weekly_shop())
    timed, plain = (command("direction", table, "ads", "sales", "--json", *flags) for flags in (["--time=week"], []))
    assert any("foretells one in sales 2 weeks later" in note for note in timed.json["notes"])
    assert any("add --time week" in note for note in plain.json["notes"])
