"""Testing a graph on rows that have a time or a unit."""

import numpy as np
import pytest
import statsmodels.formula.api as smf

from benchmarks.series_false_alarms import DRIFTS, contradicted, unrelated
from core.data import table_from_frame
from core.falsification import CheckSettings, Falsifier
from core.graph import Graph, lag_name
from core.independence import SeriesTester
from core.stats import Background
from tests.series import e, rows_of, shop

TRUTH = shop().graph


@pytest.fixture(scope="module")
def falsifier():
    return Falsifier(rows_of(shop()))


@pytest.mark.parametrize("shape", [("day", 365, 1), ("week", 60, 12)])
def test_a_true_graph_of_persistent_series_stands_and_a_missing_edge_shows(shape):
    true, without_own_past, lacking = contradicted(shape, range(10))
    assert max(true, without_own_past) <= 0.1
    assert lacking >= 0.6


@pytest.mark.parametrize(("drift", "seed"), [("wandering slopes", 530), ("growth with a rhythm", 521)])
def test_long_smooth_or_growing_series_get_honest_p_values(drift, seed):
    table = rows_of(unrelated(DRIFTS[drift], ("day", 1500, 1)), seed)
    p_values = np.array([test.p_value for test in Falsifier(table).check_claims(Graph(table.names)).tests])
    assert np.mean(p_values < 0.005) < 0.02


def test_the_first_fix_is_the_missing_edge_at_its_delay(falsifier):
    report = falsifier.check(TRUTH.without_lagged("ads", "visits", 2))
    assert (report.violations[0].x, report.violations[0].y) == ("visits", lag_name("ads", 2))
    fix = falsifier.suggest(report.graph)[0]
    assert (fix.action, fix.edge, fix.lag, fix.verdict) == ("add", ("ads", "visits"), 2, "consistent")


def test_an_idle_delay_is_unnecessary(falsifier):
    report = falsifier.check(TRUTH.with_lagged("rent", "ads", 2))
    assert (report.unnecessary_lagged, report.unnecessary_edges) == ((("rent", "ads", 2),), ())
    assert "each variable’s own past" in report.notes[0] and "4 weeks" in report.notes[0]


def test_shuffling_moves_variables_and_keeps_their_delays(falsifier):
    benchmark = falsifier.benchmark(TRUTH, 24)
    assert "Of all 24 shuffled graphs, 4% fit at least as well" in benchmark.sentence


def test_a_graph_with_delays_cannot_be_tested_without_a_time():
    report = Falsifier(table_from_frame(shop().sample(0))).check(TRUTH)
    assert report.verdict == "untestable"
    assert any("no time column" in note for note in report.notes)


def test_a_straight_line_test_allows_for_time_too():
    falsifier = Falsifier(rows_of(shop()), CheckSettings("fisherz"))
    assert falsifier.check_claims(TRUTH).verdict == "consistent"
    assert falsifier.check_claims(TRUTH.without_lagged("sales", "ads", 1)).verdict == "contradicted"


def test_an_edge_from_a_column_that_steps_once_is_not_called_unnecessary():
    system = shop(law=lambda at: np.full(at.noise.rows, 1.0 * (at.period > 150)), tax=lambda at: at("law") + e(at))
    report = Falsifier(rows_of(system)).check(Graph(edges=(("law", "tax"),)))
    assert (report.too_few_events, report.unnecessary_edges) == (("law",), ())


def test_a_short_series_says_that_passing_means_little():
    assert any("passing says little" in note for note in Falsifier(rows_of(shop(120))).check(TRUTH).notes)


def test_a_short_panel_says_how_blunt_its_tests_are():
    report = Falsifier(rows_of(shop(8, 150))).check(TRUTH)
    assert report.verdict == "consistent"
    assert any("so few periods for each unit" in note for note in report.notes)


def test_the_background_of_a_panel_is_its_unit_and_period_effects():
    system = shop(20, 12)
    frame = system.sample(0).drop(index=[3, 50, 51, 200])
    table = table_from_frame(frame, "panel", system.options)
    left = Background(table.timeline).take_out(table.values("sales"))
    assert left == pytest.approx(smf.ols("sales ~ C(store) + C(week)", frame).fit().resid.to_numpy(), abs=1e-8)
    slope = smf.ols("sales ~ visits + C(store) + C(week)", frame).fit().params["visits"]
    assert SeriesTester(table).slopes("sales", ("visits",)) == pytest.approx([slope])
