"""The fast test's error rates, and what must not matter to it."""

import numpy as np
import pytest

from benchmarks.falsification_systems import INDEPENDENT, SHAPES, conditions, dependent, table_of
from core.graph import Claim
from core.independence import IndependenceTester


def outcome(cells, **options):
    return IndependenceTester(table_of(cells), **options).test("x", "y", conditions(cells))


@pytest.mark.slow
@pytest.mark.parametrize("name", INDEPENDENT)
def test_false_alarms_stay_near_the_level(name):
    rng = np.random.default_rng(0)
    p_values = np.array([outcome(INDEPENDENT[name](rng, 300)).p_value for _ in range(100)])
    assert (p_values <= 0.05).sum() <= 13  # a rate of 7% gives more than this one time in a hundred
    assert 0.35 < p_values.mean() < 0.75


@pytest.mark.parametrize("name", INDEPENDENT)
def test_a_hidden_common_cause_shows_in_every_kind_of_data(name):
    cells = INDEPENDENT[name](np.random.default_rng(0), 1000)
    hidden = np.random.default_rng(1).random(1000) < 0.3
    for key in "xy":
        values = cells[key]
        cells[key] = np.where(hidden, values[0] if values.dtype.kind == "U" else values + values.std(), values)
    assert outcome(cells).p_value < 1e-4


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("parents", [0, 2])
def test_weak_dependence_is_often_found(shape, parents):
    rng = np.random.default_rng(0)
    assert sum(outcome(dependent(rng, 500, shape, parents)).p_value <= 0.05 for _ in range(50)) >= 14


def test_rare_events_that_never_coincide_are_no_alarm():
    rows = np.arange(300)
    assert outcome({"x": rows < 10, "y": rows >= 290}).p_value > 0.2


@pytest.mark.parametrize("name", INDEPENDENT)
@pytest.mark.parametrize("rows", [400, 12_000])
def test_units_and_order_do_not_matter(name, rows):
    rng = np.random.default_rng(0)
    cells, order = INDEPENDENT[name](rng, rows), rng.permutation(rows)
    units = zip(reversed(cells), [1e-150, 1e150, 3.7, 0.01, 5, 2, 9], strict=False)
    other = {n: cells[n][order] if cells[n].dtype.kind == "U" else (cells[n][order] + 40) * unit for n, unit in units}
    first, second = outcome(cells), outcome(other)
    assert (second.p_value, second.effect) == pytest.approx((first.p_value, first.effect), rel=1e-3)


def test_a_result_does_not_depend_on_its_batch_or_spelling():
    table = table_of(INDEPENDENT["five parents"](np.random.default_rng(0), 300))
    batch = IndependenceTester(table).test_all([Claim("x", other, ("z0", "z1")) for other in ("y", "z2", "z3")])
    assert IndependenceTester(table).test("z2", "x", ["z1", "z0"]).p_value == pytest.approx(batch[1].p_value, rel=1e-6)


def test_effect_and_slope_are_the_partial_correlation_of_normal_data():
    z, x, noise = np.random.default_rng(0).normal(size=(3, 5000))
    found = outcome({"x": x + z, "y": 2 * z - 0.6 * x + 0.8 * noise, "z": z})
    assert (found.effect, found.slope) == pytest.approx((0.6, -0.6), abs=0.03)


def test_two_categories_with_many_levels():
    rng = np.random.default_rng(0)
    city, other = rng.integers(0, 45, (2, 3000))
    related = outcome({"x": city.astype(str), "y": np.where(rng.random(3000) < 0.3, city, other).astype(str)})
    assert related.p_value < 1e-6
    assert related.slope is None
    assert outcome({"x": city.astype(str), "y": other.astype(str)}).p_value > 0.05
