import numpy as np
import pytest

from benchmarks.systems.over_time import Dynamic, Rollout
from core.answers import (
    ChangeQuestion,
    DriversQuestion,
    EffectQuestion,
    Intervention,
    Rows,
    UnusualQuestion,
    WhatIfQuestion,
    ask,
)
from core.falsification import Falsifier
from core.graph import Graph
from tests.answers.asking import parts
from tests.answers.timed import asked, drawn, holds, shop, weekly

GRAPH = Graph(lagged=(("ads", "sales", 2),))
HALVES = ChangeQuestion("sales", Rows("week", high="2021-12-31"), Rows("week", low="2022-01-01"))
MORE = (Intervention("x", 1, "shift"),)


def answer(question, frame, second=None):
    return ask(question, Falsifier(weekly(frame)), GRAPH, second)


def test_a_change_is_split_among_the_delayed_cause_the_trend_and_the_season():
    found = answer(HALVES, shop())
    assert parts(found) == pytest.approx({"ads": 3, "Trend": 2.08, "Season": 0, "sales": 0}, abs=0.5)
    assert sum(parts(found).values()) == pytest.approx(found.end.value - found.start.value)
    spring, autumn = (Rows("week", low=f"2020-{month:02}-01", high=f"2020-{month + 1:02}-28") for month in (3, 9))
    assert "comes from the season" in answer(ChangeQuestion("sales", spring, autumn), shop()).headline


def test_a_second_table_that_goes_on_in_time_joins_the_first():
    frame = shop()
    found = answer(ChangeQuestion("sales"), frame[:104], weekly(frame[104:], "later"))
    assert parts(found) == pytest.approx(parts(answer(HALVES, frame))) and found.end.label == "later"
    same_weeks = weekly(frame[:104].assign(sales=frame["sales"] + 1), "other")
    assert "ignores the graph's delays" in answer(ChangeQuestion("sales"), frame[:104], same_weeks).headline


def test_an_unusual_row_is_traced_to_an_earlier_week_whatever_the_order_of_the_file():
    frame = shop()
    frame.loc[198, "ads"] += 20
    frame.loc[200, "sales"] += 30
    found = answer(UnusualQuestion("sales", 8), frame[::-1])
    assert "2023-11-06" in found.question and "root cause is ads" in found.headline
    later = answer(UnusualQuestion("sales", 1, in_second=True), frame[:200], weekly(frame[200:], "later"))
    assert parts(later) == pytest.approx(parts(found))


def test_drivers_name_the_season_and_the_delayed_cause():
    frame = shop()
    shares = parts(answer(DriversQuestion("sales"), frame))
    from_ads = 100 * np.cov(1.5 * np.roll(frame["ads"], 2), frame["sales"])[0, 1] / frame["sales"].var()
    assert shares["ads"] == pytest.approx(from_ads, abs=6) and shares["Season"] > 25 and shares["sales"] < 5


def test_a_wild_cell_is_named_and_left_out_unless_it_is_asked_about():
    frame = shop()
    frame.loc[150, "ads"] = 5e4
    effect, change = answer(EffectQuestion("ads", "sales"), frame), answer(HALVES, frame)
    assert holds(effect.values[0], 1.5, 0.5) and parts(change)["ads"] == pytest.approx(3, abs=0.5)
    assert all("leaves out row 151, where ads" in found.headline for found in (effect, change))
    frame.loc[152, "sales"] += 7.5e4
    assert "root cause is ads" in answer(UnusualQuestion("sales", 153), frame).headline


def test_a_what_if_runs_forward_through_feedback():
    sample = drawn(Dynamic(80, 20, carry=0.4, feedback=-0.3))
    kept = asked(WhatIfQuestion("y", MORE, horizon=6), sample)
    assert [point.value for point in kept.over_time.sustained] == pytest.approx(
        [sample.total(lag) for lag in range(7)], rel=0.1
    )
    assert "after 6 weeks" in kept.headline and holds(kept.values[-1], sample.total(6), 0.6)
    once = asked(WhatIfQuestion("y", MORE, row=30, sustained=False), sample)
    assert "at once" in once.headline and holds(once.over_time.total, sample.total(4), 0.5)


def test_a_what_if_on_a_change_that_happened_once_is_its_effect():
    sample = drawn(Rollout(24, 40, 25))
    found = asked(WhatIfQuestion("y", (Intervention("x", "1"),)), sample)
    assert found.over_time.events and holds(found.values[0], sample.effect, 1)
