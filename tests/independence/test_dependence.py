import numpy as np
import pytest

from benchmarks.falsification_systems import table_of
from core.independence import IndependenceTester


def test_residuals_are_in_the_columns_units_and_thinning_is_stated():
    z, e, f = np.random.default_rng(0).normal(size=(3, 4000))
    cells = {"x": 50 * z + 10 * e, "y": z**2 + e + f, "z": z}
    plot = IndependenceTester(table_of(cells)).dependence("y", "x", ["z"])
    assert (plot.x.name, plot.y.title, plot.rows, plot.shown) == ("y", "x, beyond z", 4000, 1500)
    assert plot.note == "The plot shows a random 1,500 of 4,000 rows."
    assert np.std(plot.y.values) == pytest.approx(10, rel=0.07)
    assert np.corrcoef(plot.x.values, plot.y.values)[0, 1] == pytest.approx(0.5**0.5, abs=0.05)
    upended = IndependenceTester(table_of({name: values[::-1] for name, values in cells.items()})).dependence(
        "y", "x", ["z"]
    )
    assert upended.x.values == pytest.approx(plot.x.values, abs=1e-5)


def test_a_category_keeps_its_labels_beside_the_right_values():
    size = np.arange(60) % 3
    plot = IndependenceTester(table_of({"x": np.array(["a", "b", "c"])[size], "y": size * 10})).dependence("x", "y")
    assert set(zip(plot.x.labels, plot.y.values, strict=True)) == {("a", 0), ("b", 10), ("c", 20)}
    assert (plot.x.levels, plot.y.adjusted, plot.note) == (("a", "b", "c"), False, "")
