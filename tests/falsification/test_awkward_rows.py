"""Rows that mislead a plain test: rare events, copies, and blanks that are not at random."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.falsification_systems import table_of
from core.data import profile_table, read_table, table_from_frame
from core.falsification import Falsifier, Verdict
from core.graph import read_graph
from tests.support import CASES, command, graph_of


def case(name):
    return Falsifier(read_table(CASES / f"{name}.csv")), read_graph(CASES / f"{name}.graph.csv").graph


def test_eight_events_are_too_few_to_call_an_edge_unnecessary():
    falsifier, graph = case("rare_outcome")
    report = falsifier.check(graph)
    assert report.too_few_events == ("y",)
    assert "too few events in y" in report.headline
    assert "8 events in y" in " ".join(report.notes)
    assert not report.unnecessary_edges
    assert not falsifier.suggest(graph)
    assert {test.edge: test.needed for test in report.edge_tests}["y", "w"]


def test_enough_events_can_show_an_edge_to_be_idle():
    generator = np.random.default_rng(0)
    table = table_of({"x": generator.normal(size=2000), "y": 1.0 * (generator.random(2000) < 0.05)})
    report = Falsifier(table).check(graph_of("x -> y"))
    assert (report.too_few_events, report.unnecessary_edges) == ((), (("x", "y"),))


def test_doubled_rows_are_counted_once_and_make_no_formula():
    falsifier, graph = case("doubled_rows")
    report = falsifier.check(graph)
    assert report.verdict is Verdict.CONTRADICTED
    assert {test.rows for test in report.tests} == {500}
    assert len(report.notes) == 1 and "500 of the 1,000 rows are duplicates" in report.notes[0]
    assert any("duplicates" in warning for warning in profile_table(falsifier.table).warnings)


def test_copies_are_found_whether_of_some_rows_or_of_all_and_under_new_identifiers():
    random = np.random.default_rng(0)
    fine = pd.DataFrame(random.normal(size=(400, 3)).round(3), columns=list("abc"))
    some = pd.concat([fine, fine[:80], fine[:40]]).assign(id=range(520))
    assert table_from_frame(some).without_copies.rows == 400
    coarse = pd.DataFrame(random.integers(4, size=(400, 3)), columns=list("abc"))
    assert table_from_frame(pd.concat([coarse] * 3)).without_copies.rows == 400


def test_rows_that_are_equal_by_nature_are_no_copies():
    random = np.random.default_rng(0)
    coarse = random.integers(4, size=(2000, 5))
    idle = random.lognormal(size=(2000, 5)) * (random.random((2000, 1)) < 0.5)
    age = random.integers(18, 80, 2000)
    ages = np.column_stack([age, age**2, random.random(2000) < 0.01])
    for cells in (coarse, idle, ages, random.normal(size=(2000, 2)).round(1)):
        assert table_from_frame(pd.DataFrame(cells).add_prefix("v")).without_copies.rows == 2000


def test_values_that_repeat_in_pairs_are_no_lookup():
    random = np.random.default_rng(0)
    x = random.normal(size=300)
    columns = {"x": x.repeat(2), "y": (x + random.normal(0, 0.2, 300)).repeat(2), "z": random.normal(size=600)}
    assert not Falsifier(table_of(columns)).independence.determined("y", ["x"])


def test_blanks_that_follow_a_common_effect_contradict_nothing_and_link_nothing():
    falsifier, graph = case("gaps_by_collider")
    report = falsifier.check(graph)
    assert report.verdict is Verdict.CONSISTENT
    assert "Blanks in luck depend on pay," in " ".join(report.notes)
    assert not falsifier.suggest(graph)
    for method in ("data", "pc"):
        found = command("discover", CASES / "gaps_by_collider.csv", "--method", method, "--json").json
        assert {frozenset(edge) for edge in found["edges"]} == {frozenset(edge) for edge in graph.edges}


@pytest.mark.parametrize("link", [lambda a: 0.7 * a, lambda a: -0.4 * a, lambda a: 0.7 * a**2])
def test_such_blanks_do_not_excuse_a_real_relation(link):
    random = np.random.default_rng(0)
    a, b, c = random.normal(size=(3, 3000))
    b += link(a)
    c += a + b
    table = table_of({"a": a, "b": np.where(c + random.logistic(size=3000) < -0.5, np.nan, b), "c": c})
    report = Falsifier(table).check(graph_of("a -> c; b -> c"))
    assert report.verdict is Verdict.CONTRADICTED
    assert "also shows with the blanks filled in" in report.notes[0]
