"""Rows that mislead a plain test: rare events, copies, and blanks that are not at random."""

import numpy as np

from benchmarks.falsification_systems import table_of
from core.data import read_table
from core.falsification import Falsifier
from core.graph import read_graph
from tests.support import CASES, graph_of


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
