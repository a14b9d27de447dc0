"""A formula has its own members and no others, in any order of the columns."""

import numpy as np
import pytest

from benchmarks.falsification_systems import table_of
from core.falsification import Falsifier
from core.stats import Variable, find_formulas
from tests.support import graph_of


def members(columns, random):
    order = random.permutation(list(columns)).tolist()
    return {frozenset(found.names) for found in find_formulas([Variable(name, columns[name]) for name in order])}


@pytest.mark.parametrize("product", [False, True])
def test_a_near_copy_of_a_member_is_no_member(product):
    for seed in range(30):
        random = np.random.default_rng(seed)
        a, b, c = random.uniform([1000, 10, 10], [9000, 90, 20], (400, 3)).round(2).T
        total = (a * b * c if product else a + 1.07 * b + c).round(2)
        near, after = (values * (1 + 2e-4 * random.normal(size=400)) for values in (a, total))
        found = members({"a": a, "b": b, "c": c, "t": total, "near": near, "after": after}, random)
        assert found == {frozenset("abct")}, seed


def test_a_formula_does_not_spell_out_a_column_that_another_gives():
    for seed in range(30):
        random = np.random.default_rng(seed)
        units, ads = random.poisson(2000, 365) * 1.0, random.uniform(1000, 6000, 365)
        price = np.where(random.random(365) < 0.9, 999, random.uniform(700, 900, 365).round())
        cost = 500 * units + ads + random.normal(0, 3, 365)
        columns = {"u": units, "a": ads, "p": price, "c": cost, "r": units * price, "g": units * price - cost}
        assert members(columns, random) - {frozenset("cua")} == {frozenset("rup"), frozenset("grc")}, seed


def test_the_note_on_a_formula_leaves_out_a_parent_that_is_not_in_it():
    a, b, idle = np.random.default_rng(0).normal(size=(3, 300))
    table = table_of({"a": a, "b": b, "idle": idle, "t": a + b})
    notes = Falsifier(table).check(graph_of("a -> t; b -> t; idle -> t")).notes
    assert notes[0].startswith("t is determined exactly by a and b,")
