"""The variable, the sampler, the basis and the two detectors, against scipy, scikit-learn and known answers."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.interpolate import CubicSpline
from sklearn.linear_model import LinearRegression

from core.data import profile_table, table_from_frame
from core.independence import IndependenceTester
from core.stats import Basis, Sampler, Variable, find_formulas, halves, imputed, natural_spline, serial_correlation

seeds = st.integers(0, 1000)


def variables_of(**columns):
    return [Variable(name, np.asarray(values, float)) for name, values in columns.items()]


@given(seeds, st.sampled_from([1e-200, 0.01, 1, 1e200]))
def test_a_variables_forms_do_not_depend_on_its_units(seed, unit):
    values = np.random.default_rng(seed).gamma(2, 5, 300).round(1)
    variable = Variable("x", values * unit)
    assert variable.standard == pytest.approx(stats.zscore(values))
    assert variable.skewness == pytest.approx(stats.skew(values))
    assert variable.step * variable.spread / unit == pytest.approx(0.1)


@given(seeds)
def test_the_sampler_draws_the_same_complete_rows_however_the_table_is_sorted(seed):
    random = np.random.default_rng(seed)
    cells = np.where(random.random((200, 3)) < 0.1, np.nan, random.integers(5, size=(200, 3)))
    drawn = []
    for table in (cells, random.permutation(cells)):
        columns = {variable.name: variable for variable in variables_of(**dict(zip("abc", table.T, strict=True)))}
        sampler = Sampler(columns, columns.get, 50, seed)
        rows, complete = sampler.rows(sampler.gaps("ab"))
        assert (len(rows), complete) == (50, np.isfinite(cells[:, :2]).all(axis=1).sum())
        drawn.append(table[rows])
    assert np.isfinite(drawn[0][:, :2]).all() and np.array_equal(*drawn, equal_nan=True)


def test_halves_differ_and_repeat_no_row():
    drawn = [tuple(half) for half in halves(np.arange(10, 110), 5, 1000, seed=0)]
    assert len(set(drawn)) == 5 and [len(set(half)) for half in drawn] == [50] * 5
    assert len(next(halves(np.arange(100), 1, 7, seed=0))) == 7


def test_blanks_are_filled_with_values_that_the_column_holds_and_that_follow_the_others():
    random = np.random.default_rng(0)
    x = random.normal(size=400)
    y = np.where(blank := random.random(400) < 0.4, np.nan, (3 * x + random.normal(size=400)).round())
    filled = imputed(variables_of(x=x, y=y), seed=0)[1].values
    assert set(filled) == set(y[~blank]) and np.array_equal(filled[~blank], y[~blank])
    assert np.corrcoef(x[blank], filled[blank])[0, 1] > 0.85


@given(seeds, st.integers(1, 5))
def test_a_basis_fits_as_scikit_learn_does_even_with_a_repeated_function(seed, size):
    random = np.random.default_rng(seed)
    functions, target = random.normal(size=(5, 80)), random.normal(size=80)
    functions[3] = functions[0] - functions[1]
    expected = LinearRegression(fit_intercept=False).fit(functions[:size].T, target).predict(functions[:size].T)
    assert Basis(functions).fitted(target, size) == pytest.approx(expected, abs=1e-4)


def test_the_splines_span_scipys_natural_spline_and_go_on_straight():
    knots, x = np.array([-2, -0.5, 0.3, 1, 2]), np.linspace(-2, 2, 60)
    curve = CubicSpline(knots, [1, -1, 3, 0, 2], bc_type="natural")(x)
    basis = Basis(np.array([x**0, x, *(natural_spline(x, knot, -2, 2) for knot in knots[1:-1])]))
    assert basis.fitted(curve) == pytest.approx(curve, abs=1e-4)
    assert np.diff(natural_spline(np.array([2.0, 5, 8]), 0.3, -2, 2), 2) == pytest.approx(0, abs=1e-9)


def test_formulas_are_written_in_the_columns_own_units_despite_blanks():
    a, b, c, d = np.random.default_rng(0).uniform(1, 9, (4, 200)) * [[1e6], [3], [1e-4], [50]]
    found = find_formulas(
        variables_of(a=a, b=b, c=c, d=np.where(a < 2e6, np.nan, d), sum=2 * b + d + 7, rate=100 * a / c)
    )
    assert {formula.text for formula in found} == {"sum = d + 2 × b + 7", "a = 0.01 × rate × c"}


def test_the_data_page_names_a_rounded_formula_and_no_mere_correlation():
    random = np.random.default_rng(0)
    clicks, views = random.integers(20, 400, 300), random.integers(1000, 9000, 300)
    frame = pd.DataFrame({"clicks": clicks, "views": views, "rate": (100 * clicks / views).round(1)})
    (warning,) = profile_table(table_from_frame(frame)).warnings
    assert warning.startswith("rate = 100 × clicks ÷ views, rounded. ")
    assert not profile_table(table_from_frame(frame.assign(rate=frame.rate + random.normal(0, 0.2, 300)))).warnings


@pytest.mark.parametrize(("memory", "found"), [(0.0, 0.0), (0.15, 0.0), (0.8, 0.8), (-0.6, -0.6)])
def test_serial_correlation_is_that_of_the_process_once_it_matters(memory, found):
    values = np.random.default_rng(0).normal(size=3000)
    for row in range(1, len(values)):
        values[row] += memory * values[row - 1]
    assert serial_correlation(Variable("x", np.append(np.nan, values))) == pytest.approx(found, abs=0.05)


def test_a_tester_travels_to_a_worker_without_its_caches():
    tester = IndependenceTester(
        table_from_frame(pd.DataFrame(np.random.default_rng(0).normal(size=(99, 3)), columns=[*"xyz"]))
    )
    size, result = len(pickle.dumps(tester)), tester.test("x", "y", "z")
    assert len(pickle.dumps(tester)) < 1.2 * size and pickle.loads(pickle.dumps(tester)).test("x", "y", "z") == result
