"""The selectable tests give the p-values of the libraries that they are known from."""

import numpy as np
import pytest
from causallearn.utils.cit import CIT
from dowhy.gcm.independence_test import kernel_based

from benchmarks.falsification_systems import INDEPENDENT, conditions, table_of
from core.errors import InputError
from core.independence import IndependenceTester


@pytest.mark.parametrize("test", ["fisherz", "chisq"])
@pytest.mark.parametrize("size", [0, 1, 2])
def test_agrees_with_causal_learn(test, size):
    rng = np.random.default_rng(size)
    values = rng.integers(0, 3, (4, 300)) + (rng.random(300) < 0.3)
    ours = IndependenceTester(table_of(dict(zip("xyab", values, strict=True))), test).test("x", "y", "ab"[:size])
    assert ours.p_value == pytest.approx(CIT(values.T.astype(float), test)(0, 1, [2, 3][:size]), rel=1e-6)


def test_dowhy_gets_standardised_columns_and_keeps_its_hands_off_the_global_generator():
    x, y = np.random.default_rng(0).normal(size=(2, 100))
    before = np.random.get_state()[1].copy()  # noqa: NPY002
    ours = IndependenceTester(table_of({"x": 1e6 * x, "y": y}), "dowhy").test("x", "y")
    assert (np.random.get_state()[1] == before).all()  # noqa: NPY002
    assert ours.p_value == pytest.approx(kernel_based(x / x.std(), y / y.std(), bootstrap_n_jobs=1), rel=1e-6)


def test_dowhy_takes_mixed_columns():
    cells = INDEPENDENT["many-level categorical"](np.random.default_rng(0), 150)
    assert 0 <= IndependenceTester(table_of(cells), "dowhy").test("x", "y", conditions(cells)).p_value <= 1


@pytest.mark.parametrize(("test", "reason"), [("fisherz", "levels of x have no order"), ("chisq", "values in y")])
def test_an_unsuited_test_says_so(test, reason):
    found = IndependenceTester(table_of({"x": (np.arange(90) % 3).astype(str), "y": np.arange(90)}), test).test(
        "x", "y"
    )
    assert found.p_value is None
    assert reason in found.untestable


def test_an_unknown_test_is_refused():
    with pytest.raises(InputError, match="Did you mean 'fisherz'"):
        IndependenceTester(table_of({"x": np.arange(3)}), "fisher")
