"""Blank cells, sampling, and what cannot be tested."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.falsification_systems import table_of
from core.data import Column, Kind, Table
from core.errors import InputError
from core.independence import TESTS, IndependenceTester


def six_digits(values):
    return np.array([float(f"{value:.6g}") for value in values])


FORMULAS = {
    "sum": lambda a, b: a + b,
    "product": lambda a, b: a * b,
    "ratio": lambda a, b: a / b,
    "power": lambda a, b: a / b**2,
    "logarithm": lambda a, b: np.log(a),
    "threshold": lambda a, b: a > 25,
    "bands": lambda a, b: np.array(["low", "mid", "high"])[np.digitize(a, [15, 30])],
}


@pytest.mark.parametrize("formula", FORMULAS)
@pytest.mark.parametrize("written", [np.asarray, six_digits])
def test_a_formula_is_untestable(formula, written):
    a, b, y = np.random.default_rng(0).lognormal(3, 0.7, (3, 400))
    x = FORMULAS[formula](a, b)
    cells = {"a": written(a), "b": written(b), "x": written(x) if x.dtype.kind == "f" else x, "y": y}
    tests = IndependenceTester(table_of(cells))
    assert tests.determined("x", ["a", "b"])
    assert not tests.determined("y", ["a", "b"])
    found = tests.test("x", "y", ["a", "b"])
    assert (found.p_value, found.untestable) == (None, "x is determined exactly by a and b.")


def test_a_sum_of_rounded_amounts_is_exact_but_a_noisy_one_is_not():
    a, b, noise = np.random.default_rng(0).normal(0, 10, (3, 400))
    cells = {"a": a, "b": b, "sum": a + b, "noisy": a + b + noise / 200}
    tests = IndependenceTester(table_of({name: values.round(2) for name, values in cells.items()}))
    assert tests.determined("sum", ["a", "b"])
    assert not tests.determined("noisy", ["a", "b"])


def test_one_wild_row_does_not_make_a_relation_exact():
    a, noise = np.random.default_rng(0).normal(size=(2, 400))
    a[0] = 999_999_999
    assert not IndependenceTester(table_of({"a": a, "x": a + noise})).determined("x", ["a"])


def test_a_lookup_is_exact():
    city = np.random.default_rng(0).integers(0, 12, 300)
    tests = IndependenceTester(table_of({"city": city.astype(str), "region": (city % 3).astype(str)}))
    assert tests.determined("region", ["city"])
    assert not tests.determined("city", ["region"])


@pytest.mark.parametrize("test", TESTS)
@pytest.mark.parametrize(
    ("x", "reason"),
    [
        (np.ones(100), "x never changes."),
        (np.arange(100) < 3, "x hardly ever changes."),
        (np.arange(100).astype(str), "Every level of x has too few rows."),
        (np.where(np.arange(100) < 12, np.arange(100), np.nan), "too few rows: 12 complete rows of the 20 needed"),
        (np.full(100, np.nan), "too few rows: 0 complete rows"),
    ],
)
def test_the_reason_is_given_under_every_test(test, x, reason):
    found = IndependenceTester(table_of({"x": x, "y": np.arange(100) % 7}), test).test("x", "y")
    assert found.p_value is None
    assert reason in found.untestable


def test_free_text_is_untestable():
    frame = pd.DataFrame({"x": np.arange(50.0), "y": np.arange(50.0) % 7, "t": ["a", "b"] * 25})
    columns = Column("x", Kind.CONTINUOUS), Column("y", Kind.COUNT), Column("t", Kind.TEXT)
    tests = IndependenceTester(Table("t", frame, columns))
    assert tests.test("x", "t").untestable == tests.test("x", "y", ["t"]).untestable == "t is free text."


def test_each_test_uses_the_rows_complete_for_its_own_variables():
    x, y, z, w = np.random.default_rng(0).normal(size=(4, 200))
    x[:10], z[5:30], w[100:] = np.nan, np.inf, np.nan
    tests = IndependenceTester(table_of({"x": x, "y": y, "z": z, "w": w}))
    complete = IndependenceTester(table_of({"x": x[30:], "y": y[30:], "z": z[30:]}))
    assert tests.test("x", "y").rows == 190
    assert tests.test("x", "y", ["z"]) == complete.test("x", "y", ["z"])


def test_a_long_table_is_sampled_from_its_complete_rows():
    x, y, z = np.random.default_rng(0).normal(size=(3, 15_000))
    z[500:] = np.nan
    tests = IndependenceTester(table_of({"x": x, "y": y, "z": z}))
    assert [(found.rows, found.sampled) for found in (tests.test("x", "y"), tests.test("x", "z"))] == [
        (10_000, True),
        (500, False),
    ]


@pytest.mark.parametrize(("names", "message"), [(("x", "x"), "twice"), (("x", "yy"), "Did you mean 'y'")])
def test_bad_names_are_refused(names, message):
    with pytest.raises(InputError, match=message):
        IndependenceTester(table_of({"x": np.arange(30), "y": np.arange(30)})).test(*names)


COLUMNS = [
    lambda rng, rows: rng.normal(size=rows),
    lambda rng, rows: rng.standard_cauchy(rows) ** 5,
    lambda rng, rows: np.arange(rows),
    lambda rng, rows: np.zeros(rows),
    lambda rng, rows: rng.random(rows) < 0.1,
    lambda rng, rows: rng.poisson(1, rows),
    lambda rng, rows: rng.exponential(size=rows) * (rng.random(rows) < 0.05),
    lambda rng, rows: rng.zipf(1.7, rows).astype(str),
    lambda rng, rows: (np.arange(rows) % 4).astype(str),
    lambda rng, rows: np.where(rng.random(rows) < 0.5, np.nan, np.arange(rows)),
]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("test", ["fast", "fisherz", "chisq"])
@given(kinds=st.lists(st.sampled_from(COLUMNS), min_size=2, max_size=7), rows=st.sampled_from([1, 21, 40, 90, 300]))
def test_any_columns_give_a_p_value_or_a_reason(test, kinds, rows):
    rng = np.random.default_rng(rows)
    names = "abcdefg"[: len(kinds)]
    tests = IndependenceTester(table_of({name: kind(rng, rows) for name, kind in zip(names, kinds, strict=True)}), test)
    found, plot = tests.test("a", "b", names[2:]), tests.dependence("a", "b", names[2:])
    assert found.untestable if found.p_value is None else 0 <= found.p_value <= 1
    assert 0 <= found.effect <= 1
    assert np.isfinite(plot.x.values).all()
