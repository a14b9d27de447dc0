"""What-ifs, drivers, changes and unusual rows on tables with the flaws of real ones: each is handled, or named."""

import numpy as np
import pandas as pd
import pytest

from core.answers import ChangeQuestion, DriversQuestion, Intervention, Rows, UnusualQuestion, WhatIfQuestion
from tests.answers.asking import answer, case, normal, parts, said

KINDS = ("what_if", "drivers", "change", "unusual")
CONFOUNDED = "z -> x -> y; z -> y"


def question(kind, outcome="y", change=Intervention("x", 0.5, "shift"), row=1):  # noqa: B008
    return {
        "what_if": WhatIfQuestion(outcome, (change,)),
        "drivers": DriversQuestion(outcome),
        "change": ChangeQuestion(outcome, Rows("", high=300), Rows("", low=301)),
        "unusual": UnusualQuestion(outcome, row),
    }[kind]


def confounded(z):
    x, noise = normal(len(z), 2, seed=1)
    return pd.DataFrame({"z": z, "x": z + x, "y": 2 * (z + x) + 3 * z + noise})


def held(value, truth):
    return value.low <= truth <= value.high


@pytest.mark.parametrize("kind", KINDS)
def test_a_wild_cell_is_left_out_and_named(kind):
    frame, graph = case("wild_cell")
    found = answer(question(kind), frame, graph)
    assert "leaves out row 6, where z lies far beyond" in found.headline
    frame.loc[5, "z"] /= 1500
    clean = answer(question(kind), frame, graph)
    assert all(held(value, parts(found)[value.label]) for value in clean.values)


def test_a_wild_row_that_is_asked_about_is_explained():
    frame = confounded(normal(400, 1)[0])
    frame.loc[5, "y"] = 9000
    found = answer(UnusualQuestion("y", 6), frame, CONFOUNDED)
    assert "arose in y itself" in found.headline and not found.warnings


@pytest.mark.parametrize("kind", KINDS)
def test_few_events_are_named(kind):
    assert "so this is rough" in answer(question(kind), *case("rare_outcome")).headline


def test_a_level_with_no_event_does_not_look_certain():
    found = answer(question("what_if", "bought", Intervention("called", "1")), *case("rare_treated"))
    assert held(found.values[-1], 0)
    assert "could be no change at all" in found.headline and "none has bought" in found.headline


def test_blanks_that_follow_a_cause_are_filled_in():
    whole = confounded(normal(1200, 1)[0])
    frame = whole.assign(y=whole["y"].mask((whole["x"] > 0) & (np.random.default_rng(2).random(1200) < 0.7)))
    assert frame["y"].mean() < whole["y"].mean() - 2
    what_if, drivers, change, unusual = (
        answer(question(kind, row=2), frame.fillna({"y": whole["y"][:2]}), CONFOUNDED) for kind in KINDS
    )
    assert held(what_if.values[-1], 1)
    assert held(drivers.values[0], 100 * 25 / 30)
    averages = (what_if.flow[-1].before, unusual.start.value, change.end.value)
    assert averages == pytest.approx((whole["y"].mean(), whole["y"].mean(), whole["y"][300:].mean()), abs=0.1)
    assert all(said(found, "Whether y is blank depends on x") for found in (what_if, change, unusual))


def test_the_email_raises_spend_by_three_despite_the_blanks():
    frame, graph = case("gaps_by_mediator")
    found = answer(question("what_if", "spend", Intervention("email", "1")), frame, graph)
    assert held(found.values[-1], 3 * (1 - frame["email"].mean()))


@pytest.mark.parametrize("kind", KINDS)
def test_blanks_that_follow_the_outcome_are_named(kind):
    frame = confounded(normal(600, 1)[0])
    frame["x"] = frame["x"].mask(frame["y"] > 3)
    assert "Blank cells may bias this: those in x depend on y" in answer(question(kind), frame, CONFOUNDED).headline


def coded(codes, rows=1200):
    random = np.random.default_rng(0)
    numbers = random.integers(codes, size=rows)
    return confounded(random.normal(size=codes)[numbers]).assign(z=100 + numbers)


@pytest.mark.parametrize("kind", KINDS)
def test_codes_each_get_their_own_effect(kind):
    frame = coded(30)
    found = answer(question(kind), frame, CONFOUNDED)
    assert said(found, "numbers in z behave like codes") and not any("codes" in text for text in found.warnings)
    as_levels = answer(question(kind), frame.assign(z="No. " + frame["z"].astype(str)), CONFOUNDED)
    assert parts(found) == pytest.approx(parts(as_levels), abs=1 if kind == "drivers" else 0.15)
    assert not any("More of it" in value.note for value in found.values if value.label == "z")


@pytest.mark.parametrize("kind", KINDS)
def test_codes_too_many_to_fit_are_named(kind):
    assert "behave like codes, but are read as amounts" in answer(question(kind), coded(200), CONFOUNDED).headline


def test_adding_to_a_code_is_warned_of():
    found = answer(question("what_if", change=Intervention("z", 1, "shift")), coded(30), CONFOUNDED)
    assert "behave like codes" in found.headline


@pytest.mark.parametrize("kind", KINDS)
def test_copied_rows_count_once(kind):
    frame = confounded(normal(400, 1)[0])
    found = answer(question(kind), frame.loc[frame.index.repeat(2)], CONFOUNDED)
    assert found.rows == 400 and said(found, "400 rows are copies")


def test_a_pilot_given_to_whole_stores_counts_the_stores():
    frame, graph = case("store_panel")
    found = answer(question("what_if", "sales", Intervention("pilot", "1")), frame, graph)
    assert held(found.values[-1], 0)
    assert "same store_id" in found.headline


@pytest.mark.parametrize("kind", KINDS)
def test_drifting_rows_are_named_and_sorted_ones_are_not(kind):
    x, y = normal(600, 2).cumsum(axis=1)
    assert "as in a time series" in answer(question(kind), {"x": x, "y": y}, "x -> y").headline
    ordered = confounded(normal(600, 1)[0]).sort_values("y")
    assert "time series" not in answer(question(kind), ordered, CONFOUNDED).headline


def test_a_what_if_answers_only_for_the_rows_that_can_be_compared():
    found = answer(question("what_if", "result", Intervention("coached", "1")), *case("poor_overlap"))
    assert found.headline.startswith("The data cannot answer this for everyone")
    assert "at such values of score" in found.headline


def test_a_count_with_a_long_tail_is_no_code():
    random, z = np.random.default_rng(3), normal(300, 1)[0]
    frame = {"z": z, "x": random.poisson(np.exp(2 * z - 1)), "y": np.exp(2 * z) * (random.random(300) < 0.3)}
    assert "codes" not in answer(DriversQuestion("y"), frame, CONFOUNDED).headline
