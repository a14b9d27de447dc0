"""Discovery on rows that have a time or a unit."""

import warnings
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.series_discovery import errors
from benchmarks.series_false_alarms import DRIFTS, gets_an_edge, unrelated
from core.data import ReadOptions, table_from_frame
from core.discovery import Method, Source
from core.errors import InputError
from core.examples import SimulatedSeries, load_example
from core.graph import Rules, read_graph
from tests.discovery.runs import case, run
from tests.series import between, e, rows_of, shop
from tests.support import command, weekly_shop

TRUTH = {("ads", "visits", 2), ("visits", "sales", 0), ("sales", "ads", 1)}


@pytest.mark.parametrize("system", [shop(), shop(60, 20)], ids=["series", "panel"])
def test_delays_and_feedback_are_found(system):
    found = [run(rows_of(system, seed)).best for seed in range(3)]
    assert sum(len(between(best.graph) - TRUTH) for best in found) <= 1, "the tests may raise a false alarm"
    for best in found:
        assert between(best.graph) >= TRUTH == between(system.graph)
        assert best.report.verdict == "consistent"
        assert all(item.direction == 1 and not item.echo for item in best.evidence if item.lag)


@pytest.mark.parametrize("seed", range(2))
def test_a_running_total_is_the_effect_of_its_flows(seed):
    equations = {"inflow": e, "outflow": e, "stock": lambda at: at("stock", 1) + at("inflow") - at("outflow")}
    best = run(rows_of(SimulatedSeries(equations, "week", 200), seed)).best
    assert best.graph.edges == (("inflow", "stock"), ("outflow", "stock"))
    assert any("by inflow and outflow once its own past is known" in note for note in best.report.notes)


def test_the_example_gets_its_true_graph():
    example = load_example("cafes")
    assert run(example.table.select(example.table.usable)).best.graph == example.truth


@pytest.mark.parametrize("drift", DRIFTS)
def test_unrelated_drifting_series_seldom_get_an_edge(drift):
    system = unrelated(DRIFTS[drift], ("day", 150, 1))
    assert sum(gets_an_edge(rows_of(system, seed)) for seed in range(4)) <= 1


def test_finding_nothing_in_a_series_is_no_proof():
    best = run(rows_of(unrelated(DRIFTS["random walks"], ("week", 150, 1)))).best
    assert not between(best.graph)
    assert best.confidence <= 0.5
    assert any("does not show that there is none" in note for note in best.notes)


@pytest.mark.parametrize(
    "change",
    [
        lambda frame: frame.sample(frac=0.85, random_state=0),
        lambda frame: frame[frame.index % 80 < 40 + 2 * (frame.index // 80)],
        lambda frame: frame.assign(visits=frame.visits.mask(np.random.default_rng(0).random(len(frame)) < 0.1)),
        lambda frame: frame.assign(ads=1e6 * frame.ads + 1e8, sales=frame.sales / 1e5),
        lambda frame: frame.assign(rent=np.random.default_rng(0).choice(["low", "usual", "high"], len(frame))),
        lambda frame: frame.assign(rent=frame.groupby("store").rent.transform("first")),
        lambda frame: frame.assign(rent=frame.groupby("week").rent.transform("first")),
    ],
    ids=["shuffled with gaps", "unequal lengths", "blanks", "other units", "a category", "by store", "by week"],
)
def test_an_awkward_panel_gives_the_same_links(change):
    assert between(run(rows_of(shop(80, 15), 1, change)).best.graph) == TRUTH


def test_what_differs_between_units_alone_is_linked_by_their_averages():
    system = SimulatedSeries(
        {"size": lambda at: at.level(1), "sales": lambda at: at("size") + at.level(0.5) + e(at), "rain": e},
        "month",
        12,
        80,
    )
    best = run(rows_of(system)).best
    assert between(best.graph) == {("size", "sales", 0)}
    assert any("80 units’ averages" in note for note in best.report.notes)


def test_units_without_a_time_do_not_link_what_shares_their_levels():
    frame = SimulatedSeries({name: lambda at: at.level(2) + e(at) for name in "abcd"}, "day", 60, 10).sample(0)
    frame = frame.drop(columns="day")
    grouped = table_from_frame(frame, "people", ReadOptions(unit="unit"))
    assert run(table_from_frame(frame.drop(columns="unit"))).best.graph.edges
    assert not run(grouped.select(grouped.usable)).best.graph.arrows


def test_an_edge_that_only_cancels_the_carry_over_is_marked_and_no_surer_than_its_twin():
    equations = {"x": e, "noise": lambda at: 0.8 * at("noise", 1) + e(at), "y": lambda at: at("x") + at("noise")}
    table = rows_of(SimulatedSeries(equations, "week", 400), change=lambda frame: frame.drop(columns="noise"))
    best = run(table).best
    now, later = (item for item in sorted(best.evidence, key=lambda item: item.lag) if item.edge == ("x", "y"))
    assert (now.echo, later.echo, later.direction) == (False, True, now.direction)
    assert any("only an echo: x → y (1 week later)" in note for note in best.notes)


def test_rules_hold_at_their_delay_and_a_forced_edge_claims_no_stability():
    rules = Rules(required_lagged=(("rent", "sales", 3),), forbidden_lagged=(("sales", "ads", 1),))
    best = run(rows_of(shop()), rules=rules, resamples=4).best
    evidence = {(*item.edge, item.lag): item for item in best.evidence}
    assert ("sales", "ads", 1) not in evidence
    assert (evidence["rent", "sales", 3].source, evidence["rent", "sales", 3].stability) == (Source.RULE, None)
    assert evidence["ads", "visits", 2].stability == 1
    assert any("do not need rent → sales (3 weeks later)" in note for note in best.notes)


@pytest.mark.slow
def test_varlingam_agrees_with_lingams_own():
    from lingam import VARLiNGAM

    equations = {
        "a": lambda at: 0.5 * at("a", 1) - 0.3 * at("c", 1) + at.noise.uniform(-1, 1),
        "b": lambda at: 0.8 * at("a") + at.noise.uniform(-1, 1),
        "c": lambda at: 0.6 * at("b", 2) + at.noise.uniform(-1, 1),
    }
    system = SimulatedSeries(equations, "week", 2000)
    with warnings.catch_warnings(action="ignore"):
        weights = VARLiNGAM(lags=4).fit(system.sample(0)[["a", "b", "c"]]).adjacency_matrices_
    theirs = {("abc"[a], "abc"[b], lag) for lag, b, a in np.argwhere(abs(weights) > 0.1) if a != b}
    assert between(run(rows_of(system), Method.VARLINGAM).best.graph) == theirs == between(system.graph)


def test_a_baseline_says_that_it_finds_no_delays():
    best = run(rows_of(shop()), Method.PC).best
    assert not best.graph.lagged
    assert any("It looks for no delays" in note for note in best.notes)


def test_what_needs_a_time_or_more_rows_is_refused():
    with pytest.raises(InputError, match="VARLiNGAM needs a time column"):
        run(case("chain"), Method.VARLINGAM)
    with pytest.raises(InputError, match="14 rows with a row for the period before"):
        run(rows_of(replace(shop(), periods=15)))


def test_the_commands_find_save_and_check_delays(tmp_path):
    (table := tmp_path / "shop.csv").write_bytes(weekly_shop())
    flags, saved = ("--time", "week", "--json"), tmp_path / "graph.csv"
    found = command("discover", table, *flags, "--resamples", 0, "--out", saved).json
    assert {tuple(edge) for edge in found["lagged_edges"]} == set(read_graph(saved).graph.lagged)
    assert between(read_graph(saved).graph) == {("ads", "sales", 2), ("sales", "ads", 1)}
    assert not any("set aside" in note for note in found["notes"])
    assert command("check", table, saved, *flags, "--permutations", 0).json["verdict"] == "consistent"


def test_the_benchmark_counts_each_kind_of_error():
    truth = {("a", "b", 0), ("b", "c", 2)}
    assert errors({*truth, ("a", "a", 1)}, truth) == 0
    assert errors({*truth, ("b", "a", 0)}, truth) == 0.5
    assert errors({("b", "a", 0), ("b", "c", 2)}, truth) == 1
    assert errors({("a", "b", 0), ("b", "c", 1)}, truth) == 2
