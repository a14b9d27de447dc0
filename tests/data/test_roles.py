"""Time and unit columns: reading them, proposing them, and what is found over time."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import ols

from core.data import (
    ReadOptions,
    RepeatedRows,
    curves_of,
    pattern_words,
    patterns_in,
    propose_roles,
    read_table,
)
from core.errors import InputError
from core.projects import open_project, project_from_upload
from tests.support import CASES, command, weekly_shop

COUNT = 60


def read(frame, **options):
    return read_table(frame.to_csv(index=False).encode(), "table.csv", ReadOptions(**options))


def dates(frequency, form=None, start="2019-11-04"):
    found = pd.date_range(start, periods=COUNT, freq=frequency)
    return found.strftime(form) if form else found


def panel(units=6, weeks=30):
    random = np.random.default_rng(0)
    grid = pd.MultiIndex.from_product(
        [[f"S{unit}" for unit in range(units)], pd.date_range("2024-01-01", periods=weeks, freq="7D")],
        names=["store", "week"],
    ).to_frame(index=False)
    return grid.assign(sales=random.normal(size=len(grid)) + np.repeat(3 * random.normal(size=units), weeks))


@pytest.mark.parametrize(
    ("name", "times", "step"),
    [
        ("date", dates("D"), "day"),
        ("date", dates("D", "%d/%m/%Y"), "day"),
        ("date", dates("D", "%Y%m%d"), "day"),
        ("date", dates("B"), "working day"),
        ("date", dates("7D"), "week"),
        ("week", dates("7D", "%G-W%V"), "week"),
        ("week", dates("7D", "%G%V"), "week"),
        ("week", [f"Week {n}" for n in range(1, COUNT + 1)], "week"),
        ("week", range(1, COUNT + 1), "week"),
        ("week", range(45292, 45292 + 7 * COUNT, 7), "week"),
        ("date", dates("ME"), "month"),
        ("month", dates("MS", "%Y-%m"), "month"),
        ("month", dates("MS", "%Y%m"), "month"),
        ("month", dates("MS", "%b %Y"), "month"),
        ("quarter", pd.period_range("2001Q3", periods=COUNT, freq="Q").astype(str), "quarter"),
        ("year", range(1960, 1960 + COUNT), "year"),
        ("year", range(1720, 1720 + 5 * COUNT, 5), "5 years"),
        ("at", dates("h"), "hour"),
        ("at", dates("15min"), "15 minutes"),
        ("t", np.arange(COUNT) / 10, "period"),
    ],
)
def test_every_way_of_writing_time_counts_the_same_periods_in_any_order_and_over_gaps(name, times, step):
    frame = pd.DataFrame({name: list(times), "n": np.arange(COUNT) + 0.5}).drop([7, 30, 31])
    table = read(frame.sample(frac=1, random_state=0), time=name)
    assert table.timeline.step == step
    assert table.timeline.periods.tolist() == frame.index.tolist() == (table.values("n") - 0.5).tolist()
    assert any("2 gaps" in note for note in table.notes)


def test_a_month_is_read_with_the_year_beside_it():
    frame = pd.DataFrame({"year": dates("MS").year, "month": dates("MS", "%B"), "n": np.arange(COUNT) + 0.5})
    table = read(frame, time="month")
    assert table.timeline.periods.tolist() == list(range(COUNT)) and table.usable == ("n",)


def test_an_earlier_value_never_crosses_a_unit_or_a_gap():
    frame = panel().sample(frac=0.8, random_state=1)
    table = read(frame, time="week", unit="store")
    before = frame.assign(week=frame["week"] + pd.Timedelta(weeks=2))
    expected = frame.merge(before, "left", ["store", "week"]).sort_values(["store", "week"])["sales_y"]
    np.testing.assert_allclose(table.timeline.lagged(table.values("sales"), 2), expected)
    np.testing.assert_allclose(table.values("sales"), frame["sales"].to_numpy()[table.row_numbers - 1])


def test_levels_and_trend_are_taken_out_as_statsmodels_does():
    table = read(panel().sample(frac=0.8, random_state=1), time="week", unit="store")
    line, sales = table.timeline, table.values("sales")
    fit = ols("sales ~ C(unit) + period", table.frame.assign(unit=line.units, period=line.periods)).fit()
    np.testing.assert_allclose(line.adjusted(sales), fit.resid, atol=1e-8)
    curves = curves_of(table, "sales")
    np.testing.assert_allclose(curves.mean, pd.Series(sales).groupby(line.periods).mean())


def test_two_rows_for_one_unit_and_time_are_named_and_can_be_combined():
    frame = pd.concat([panel(), panel().iloc[[3]].assign(sales=100.0)])
    with pytest.raises(RepeatedRows, match=r"Rows 5 and 182 are both for store 'S0' and week 2024-01-22.*--aggregate"):
        read(frame, time="week", unit="store")
    for way in ("mean", "sum"):
        combined = read(frame, time="week", unit="store", aggregate=way).values("sales")
        np.testing.assert_allclose(combined, frame.groupby(["store", "week"])["sales"].agg(way))


def test_a_sum_over_part_of_a_week_is_left_out():
    frame = pd.DataFrame({"date": dates("D", start="2024-01-04"), "sales": np.arange(COUNT) + 0.5})
    table = read(frame, time="date", step="week", aggregate="sum")
    np.testing.assert_allclose(table.values("sales"), frame["sales"].to_numpy()[4:].reshape(8, 7).sum(axis=1))
    assert any("part of a period" in note for note in table.notes)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"time": "wek"}, "week"),
        ({"time": "colour"}, "not a date or a period"),
        ({"time": "week"}, "name that column with --unit"),
        ({"unit": "sales"}, "groups nothing"),
        ({"time": "week", "unit": "store", "step": "fortnite"}, "not a step of time"),
    ],
)
def test_roles_that_cannot_work_are_refused_with_a_remedy(options, message):
    with pytest.raises(InputError, match=message):
        read(panel().assign(colour=["red", "blue"] * 90), **options)


def test_a_panel_is_proposed_and_a_list_of_orders_is_not_taken_for_one():
    found = propose_roles(read(panel().sample(frac=1, random_state=0)))
    assert (found.time, found.unit, found.step, found.clear) == ("week", "store", "week", True)
    random = np.random.default_rng(0)
    orders = pd.DataFrame({"order_id": range(500), "order_date": random.choice(dates("D"), 500)})
    assert propose_roles(read(orders.assign(value=random.normal(size=500)))) is None
    assert propose_roles(read_table(CASES / "chain.csv")) is None


def test_trend_rhythm_and_drift_are_told_apart():
    random, days = np.random.default_rng(0), np.arange(400)
    noise = random.normal(size=(4, 400))
    columns = {"flat": noise[0], "up": noise[1] + days / 100, "busy": noise[2] + 2 * (days % 7 > 4)}
    frame = pd.DataFrame({"date": pd.date_range("2024-01-01", periods=400), **columns, "walk": noise[3].cumsum()})
    table = read(frame, time="date")
    found = {name: pattern_words(found, table.timeline) for name, found in patterns_in(table, table.usable).items()}
    assert found == {"flat": [], "up": ["rising trend"], "busy": ["weekly rhythm"], "walk": ["drifts"]}


def test_years_across_the_columns_become_a_panel():
    values = np.random.default_rng(0).normal(size=(5, 4)).round(3)
    frame = pd.DataFrame(values, pd.Index(list("ABCDE"), name="country"), [f"gdp_{2019 + n}" for n in range(4)])
    table = read(frame.reset_index(), periods_across=True, time="Period", unit="country")
    assert table.timeline.step == "year"
    np.testing.assert_allclose(table.values("gdp"), values.ravel())


def test_an_upload_gets_its_roles_and_the_saved_project_keeps_them():
    project = project_from_upload("stores.csv", panel().sample(frac=1, random_state=0).to_csv(index=False).encode())
    table, again = project.table, open_project(project.id).table
    assert again.timeline.columns == ("week", "store") and again.digest == table.digest
    assert again.timeline.label(0) == "2024-01-01" and again.row_numbers.tolist() == table.row_numbers.tolist()


def test_a_command_without_roles_reads_as_before_and_says_which_flags_to_add(tmp_path):
    (file := tmp_path / "shop.csv").write_bytes(weekly_shop())
    plain = command("inspect", file, "--json").json
    assert plain["timeline"] is None and any("add --time week" in note for note in plain["notes"])
    timed = command("inspect", file, "--time", "week", "--json").json
    assert timed["timeline"]["step"] == "week" and not any("--time" in note for note in timed["notes"])


def test_a_rhythm_that_no_calendar_has_is_allowed_for_unless_a_column_records_it():
    weeks, noise = np.arange(90), np.random.default_rng(0).normal(size=90)
    frame = pd.DataFrame({"week": pd.date_range("2024-01-01", periods=90, freq="7D"), "promo": 1 * (weeks % 4 == 0)})
    frame["sales"] = 4 * frame["promo"] + noise
    line = read(frame.drop(columns="promo"), time="week").timeline
    assert [line.rhythm(length) for length in line.seasons] == ["4-week"]
    assert read(frame, time="week").timeline.seasons == ()
