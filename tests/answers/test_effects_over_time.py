from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from benchmarks.answers_over_time import coverage
from benchmarks.systems.over_time import Dynamic, Hidden, Rollout, Sample, lingering, table_of, unrelated
from core.answers import DoubtQuestion, EffectQuestion
from core.answers.temporal.identification import routes_for
from core.answers.temporal.regression import Layout, regress
from core.data import ReadOptions, table_from_frame
from core.errors import InputError
from core.graph import Graph, Rules
from tests.answers.asking import said
from tests.answers.timed import asked, drawn, holds
from tests.support import CASES, command, graph_of

XY = EffectQuestion("x", "y")


def test_a_delayed_effect_is_found_at_its_lag_and_its_total_is_the_figure():
    sample = drawn(Dynamic(400, effects=(0, 0, 1.0), carry=0.5, season=3, trend=4))
    found = asked(XY, sample)
    time = found.over_time
    assert [point.value for point in time.one_period] == pytest.approx([0, 0, 1, 0.5, 0.25], abs=0.3)
    assert holds(time.total, sample.total(4), 0.9) and time.sustained[-1] == time.total
    assert (found.effect.estimate, time.span) == (time.total.value, "total")
    assert "for 1 week only, raises y" in found.headline and "after 2 weeks" in found.headline
    assert "this leaves out what comes more than 1 week later" in asked(replace(XY, horizon=1), sample).headline


def test_a_confounder_that_acts_only_with_a_delay_is_held_fixed():
    random = np.random.default_rng(0)
    z, own, noise = (lingering(random, (400, 1), 0) for _ in range(3))
    x = np.roll(z, 3) + own
    sample = Sample(table_of(x=x, y=x + 2 * np.roll(z, 3) + noise, z=z), graph_of("x -> y; z"), 1)
    found = asked(XY, sample, replace(sample.graph, lagged=(("z", "x", 3), ("z", "y", 3))))
    assert holds(found.values[0], 1, 0.2) and "z 3 weeks earlier" in found.effect.adjusted_for
    without = asked(XY, sample)
    assert without.effect.estimate > 1.7 and "contradict the graph where it matters" in without.headline
    assert "(3 weeks later)" in without.headline
    assert asked(DoubtQuestion(XY), sample).headline.startswith("Yes.")


def test_a_direction_that_is_open_reaches_the_headline():
    found = asked(XY, drawn(Dynamic(200, effects=(1.0,))), graph_of("z -> x -> y; z -> y"), unsure=[("x", "y")])
    assert "Turned to y → x, there would be no effect" in found.headline


def test_a_short_panel_gives_the_two_way_fixed_effects_of_statsmodels():
    sample = drawn(Dynamic(6, 80, effects=(0.3,), common=1, yes_no=True))
    frame = sample.table.frame.astype({"x": float})
    clustered = {"cov_type": "cluster", "cov_kwds": {"groups": pd.factorize(frame["store"])[0]}, "use_t": True}
    peer = smf.ols("y ~ x + C(store) + C(when)", frame).fit(**clustered)
    found = asked(XY, sample, graph_of("x -> y")).over_time
    effect = asked(replace(XY, horizon=0), sample, graph_of("x -> y")).effect
    assert found.design == "fixed_effects" and effect.estimate == pytest.approx(peer.params["x"])
    assert np.ptp(effect.interval) == pytest.approx(np.ptp(peer.conf_int().loc["x"]), rel=0.1)


def test_a_unit_with_no_time_has_its_own_level_held_fixed():
    frame = drawn(Dynamic(6, 80, effects=(1.0,), yes_no=True)).table.frame.astype({"x": float})
    sample = Sample(table_from_frame(frame, options=ReadOptions(unit="store")), graph_of("x -> y"), 1)
    assert asked(XY, sample).effect.estimate == pytest.approx(smf.ols("y ~ x + C(store)", frame).fit().params["x"])


def test_staggered_starts_with_a_growing_effect_mislead_fixed_effects_but_not_this():
    sample = drawn(Rollout(30, 60, 55, growth=0.5), 1)
    frame = sample.table.frame.astype({"x": float})
    found, plain = asked(XY, sample), smf.ols("y ~ x + C(store) + C(when)", frame).fit()
    untreated, treated = frame[frame["x"] == 0], frame[frame["x"] == 1]
    imputed = smf.ols("y ~ C(store) + C(when)", untreated).fit().predict(treated)
    assert found.effect.estimate == pytest.approx((treated["y"] - imputed).mean())
    assert holds(found.values[0], sample.effect) and plain.conf_int().loc["x", 1] < sample.effect - 1
    events = {point.lag: point for point in found.over_time.sustained}
    assert holds(events[-2], 0, 1.5) and holds(events[6], 5, 1.5) and found.effect.checks[0].passed
    first = asked(replace(XY, horizon=1), sample)
    assert first.effect.estimate == pytest.approx(2.25, abs=0.5) and "over its first 2 weeks" in first.headline


def test_trends_that_were_parting_before_the_start_are_in_the_headline():
    found = asked(XY, drawn(Rollout(24, 60, 30, staggered=False, parting=0.3)))
    assert not found.effect.checks[0].passed and "already parting" in found.headline


@pytest.mark.parametrize(
    ("system", "words"),
    [
        (Rollout(30, 20, 1), "With so few"),
        (Rollout(150, 1, 1, staggered=False, growth=0), "changed only once"),
        (Dynamic(15, 9), "only 9 units of store"),
    ],
)
def test_few_clusters_are_named(system, words):
    assert words in asked(XY, drawn(system)).headline


@pytest.mark.parametrize("delay", [0, 1])
@pytest.mark.parametrize(("front_door", "method"), [(False, "instrument"), (True, "frontdoor")])
def test_the_routes_past_a_hidden_cause_follow_delays(front_door, method, delay):
    sample = drawn(Hidden(80, 30, front_door, delay), 1)
    found = asked(XY, sample)
    total = found.over_time.total
    assert found.effect.method == method and holds(total, sample.total(total.lag), 0.7)
    assert asked(XY, sample, replace(sample.graph, bidirected=())).effect.method == "backdoor"


def test_an_instrument_with_a_delayed_way_of_its_own_serves_only_until_then():
    graph = Graph(edges=(("z", "x"), ("x", "y")), bidirected=(("x", "y"),))
    assert [(route.through, route.later) for route in routes_for(graph, "x", "y")] == [(("z",), True)]
    assert [route.later for route in routes_for(graph.with_lagged("z", "y", 2), "x", "y")] == [False]
    assert not routes_for(graph.with_edge("z", "y"), "x", "y")


def test_a_weak_instrument_gives_no_figure():
    sample = drawn(Hidden(200))
    frame = sample.table.frame.assign(z=np.random.default_rng(1).normal(size=200))
    found = asked(XY, replace(sample, table=table_from_frame(frame, options=ReadOptions(time="when"))))
    assert found.effect.estimate is None and "weak instrument" in found.headline


def test_an_outcome_that_only_follows_the_calendar_gives_no_figure():
    table = table_of(x=1.0 * (np.arange(40) >= 20)[:, None], y=1.5 * np.arange(40)[:, None])
    assert "no movement of its own" in asked(XY, Sample(table, graph_of("x -> y"), 0)).headline


def test_with_no_path_the_data_are_asked_unless_the_rules_forbid_it():
    sample = drawn(Dynamic(200))
    found = asked(XY, sample, graph_of("z -> x; z -> y"))
    assert found.effect.estimate == 0 and found.effect.if_linked.estimate == pytest.approx(1, abs=0.25)
    assert "not asked" in asked(XY, sample, graph_of("z -> x; z -> y"), rules=Rules(no_effects=("x",))).headline


def test_segments_are_of_the_same_figure_as_the_whole():
    random = np.random.default_rng(0)
    x, noise, large = lingering(random, (40, 30), 0.3), lingering(random, (40, 30), 0.3), np.arange(30) % 2
    table = table_of(x=x, y=(1 + 2 * large) * np.roll(x, 1, axis=0) + noise, large=large)
    found = asked(replace(XY, by="large"), Sample(table, Graph(lagged=(("x", "y", 1),)), 0)).effect.segments
    assert [value.value for value in found.values] == pytest.approx([1, 3], abs=0.5) and found.p_value < 0.01


def test_a_series_is_fitted_again_without_each_stretch_trend_and_all():
    table = drawn(unrelated).table
    layout, (x, y), rows = Layout(table.timeline), map(table.values, "xy"), np.arange(table.rows)
    design = sm.add_constant(np.column_stack([x, layout.baseline]), prepend=False)
    ours = regress(layout, rows, x[:, None], np.empty((len(x), 0)), y[:, None]).coefficients.ravel()
    theirs = [sm.OLS(y[kept], design[kept]).fit().params[0] for kept in layout.clusters != np.arange(-1, 40)[:, None]]
    assert ours[0] == pytest.approx(theirs[0])
    assert np.linalg.norm(ours - ours[0]) == pytest.approx(np.linalg.norm(np.subtract(theirs, theirs[0])), rel=0.1)


@pytest.mark.slow
def test_intervals_hold_the_truth_in_a_seasonal_series():
    assert coverage(Dynamic(260, season=3, trend=4), range(60))["Total"] >= 0.9


def test_the_store_panel_counts_stores_with_the_unit_named_or_not():
    frame, flags = pd.read_csv(CASES / "store_panel.csv"), ("--cause", "pilot", "--outcome", "sales", "--json")
    peer = smf.ols("sales ~ pilot", frame.groupby("store_id").mean()).fit(cov_type="HC2", use_t=True)
    graph, unit = CASES / "store_panel.graph.csv", ("--unit", "store_id")
    for given in ([graph], [graph, *unit], ["--time", "week", *unit]):
        found = command("effect", CASES / "store_panel.csv", *given, *flags).json
        assert found["interval"] == pytest.approx(peer.conf_int().loc["pilot"].tolist(), rel=0.03)
        assert found["interval"][0] < 0 < found["interval"][1] and "20 " in " ".join(found["caveats"])


def test_blanks_and_missing_periods_are_stepped_over():
    sample = drawn(Dynamic(60, 20, blanks=0.05))
    kept = sample.table.frame.sample(frac=0.95, random_state=0)
    found = asked(XY, replace(sample, table=table_from_frame(kept, options=ReadOptions(time="when", unit="store"))))
    assert holds(found.over_time.total, 1.6, 0.6) and said(found, "20 units of store")


@pytest.mark.parametrize(
    ("question", "words"),
    [
        (replace(XY, horizon=-1), "Give 0 to 60"),
        (replace(XY, cause="when"), "always held fixed"),
        (replace(XY, adjust=()), "is refused"),
        (replace(XY, by="y"), "cannot be split"),
    ],
)
def test_a_question_that_makes_no_sense_is_refused(question, words):
    with pytest.raises(InputError, match=words):
        asked(question, drawn(Dynamic(60)))
