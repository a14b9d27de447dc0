from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import joblib
import numpy as np
import pytest
from pydantic import TypeAdapter
from scipy.signal import lfilter
from scipy.stats import binomtest
from statsmodels.stats.multitest import multipletests

from benchmarks.falsification_systems import system, table_of
from core.errors import Cancelled, InputError
from core.falsification import CheckSettings, Falsifier, Report, Verdict, compare
from core.falsification.permutation_test import shuffles
from core.graph import Graph
from core.independence import tester
from tests.support import graph_of


def noise(names, rows=500):
    return dict(zip(names, np.random.default_rng(0).normal(size=(len(names), rows)), strict=True))


def chain(names="abcd", rows=500):
    return table_of(dict(zip(names, np.cumsum(list(noise(names, rows).values()), axis=0), strict=True)))


def notes(report):
    return " ".join(report.notes)


def test_true_graphs_pass_and_those_one_edge_short_fail():
    passed = failed = 0
    for seed in range(20):
        table, truth = system(np.random.default_rng(seed), 10, 1000)
        falsifier = Falsifier(table)
        passed += falsifier.check(truth).verdict is Verdict.CONSISTENT
        failed += falsifier.check(truth.without_link(*truth.edges[0])).verdict is Verdict.CONTRADICTED
    assert passed >= 18
    assert failed >= 19


def test_the_correction_is_holms_and_violations_are_ranked_by_effect():
    table, truth = system(np.random.default_rng(0), 8, 300)
    report = Falsifier(table).check(replace(truth, edges=truth.edges[3:]))
    rejected, adjusted, *_ = multipletests([test.p_value for test in report.tests], method="holm")
    assert [test.p_adjusted for test in report.tests] == pytest.approx(adjusted)
    assert [test.effect for test in report.violations] == sorted(
        (test.effect for test, no in zip(report.tests, rejected, strict=True) if no), reverse=True
    )
    assert report.headline.startswith(f"The data contradict this graph: {rejected.sum()} of its")


def test_a_trifle_in_a_long_table_is_noted_but_no_violation():
    cells = noise("ab", 30_000)
    table, graph = table_of({**cells, "b": cells["b"] + 0.06 * cells["a"]}), graph_of("a; b")
    report = Falsifier(table).check(graph)
    assert (report.verdict, report.violation_fraction) == (Verdict.CONSISTENT, 1)
    assert "1 dependence is detectable but below the effect floor" in notes(report)
    assert "a random sample of 10,000 of the 30,000 rows" in notes(report)
    assert Falsifier(table, CheckSettings(effect_floor=0.02)).check(graph).verdict is Verdict.CONTRADICTED


@pytest.mark.parametrize(("rows", "text"), [(10, "a -> b -> c"), (100, "a"), (100, "")])
def test_nothing_to_test_is_not_a_pass(rows, text):
    report = Falsifier(chain(rows=rows)).check(graph_of(text), permutations=20)
    assert (report.verdict, report.benchmark, report.unnecessary_edges) == (Verdict.UNTESTABLE, None, ())


def test_serial_rows_get_a_warning_that_says_what_follows():
    cells = {name: lfilter([1], [1, -0.9], values) for name, values in noise("ab", 2000).items()}
    warning = notes(Falsifier(table_of(cells)).check(graph_of("a; b")))
    assert "time series" in warning
    assert "a true graph can be contradicted" in warning
    assert not Falsifier(table_of({**cells, **noise("a", 2000), "b": cells["b"]})).check(graph_of("a -> b")).notes


def test_hidden_and_unmeasured_variables():
    cells = noise("abxyu")
    cells["x"] += cells["a"] + cells["u"]
    cells["y"] += cells["b"] + cells.pop("u")
    falsifier, plain = Falsifier(table_of(cells)), graph_of("a -> x; b -> y")
    assert falsifier.check(plain).verdict is Verdict.CONTRADICTED
    assert falsifier.check(replace(plain, bidirected=(("x", "y"),))).verdict is Verdict.CONSISTENT
    report = falsifier.check(Graph(edges=(*plain.edges, ("u", "x"), ("u", "y")), latent=("u",)))
    assert report.verdict is Verdict.CONSISTENT
    assert {test.untestable for test in report.tests if test.pair == ("x", "y")} == {"u is not measured."}
    assert not compare(falsifier.check(plain), report).mended


def test_undirected_links_are_tested_and_the_reading_is_stated():
    falsifier = Falsifier(chain())
    report = falsifier.check(Graph(undirected=(("a", "b"), ("b", "c"), ("c", "d"))), permutations=24)
    assert (report.verdict, report.edge_tests) == (Verdict.CONSISTENT, ())
    assert "no new common effect" in notes(report)
    assert falsifier.check(Graph(undirected=(("a", "c"), ("b", "c")))).verdict is Verdict.CONTRADICTED
    ring = falsifier.check(Graph(undirected=(("a", "b"), ("b", "c"), ("c", "d"), ("a", "d"))))
    assert ring.verdict is Verdict.UNTESTABLE


def test_small_graphs_are_enumerated():
    benchmark = Falsifier(chain()).benchmark(graph_of("a -> b -> c -> d"), 5)
    assert (benchmark.permutations, benchmark.exhaustive, benchmark.falsifiable) == (24, True, False)
    assert benchmark.p_equivalent_interval == (2 / 24, 2 / 24)


def test_larger_graphs_are_drawn_without_replacement_and_with_an_interval():
    assert len(set(shuffles(6, 700, 0))) == 700
    benchmark = Falsifier(chain("abcdef")).benchmark(graph_of("c -> a -> e -> b -> f -> d"), 40)
    assert (benchmark.exhaustive, benchmark.falsified, len(benchmark.fractions)) == (False, True, 40)
    assert benchmark.p_random_interval == pytest.approx(binomtest(round(benchmark.p_random * 40), 40).proportion_ci())
    assert "95% interval" in benchmark.sentence


def test_the_benchmark_stops_within_one_conditioning_set_of_a_cancel():
    falsifier, asked = Falsifier(chain()), iter([False, False, False])
    with pytest.raises(Cancelled):
        falsifier.benchmark(graph_of("a -> b -> c"), cancelled=lambda: next(asked, True))


def test_the_benchmark_can_be_cancelled():
    with pytest.raises(Cancelled):
        Falsifier(chain()).benchmark(graph_of("a -> b -> c"), cancelled=lambda: True)


def test_a_report_survives_json():
    adapter, report = TypeAdapter(Report), Falsifier(chain()).check(graph_of("a -> b; c -> d"), permutations=24)
    assert adapter.validate_json(adapter.dump_json(report, warnings="error")) == report


def test_an_edit_runs_only_the_tests_that_it_changes(monkeypatch):
    falsifier, ran, real = Falsifier(chain()), [], tester.compare
    falsifier.check(graph_of("a -> b -> c -> d"))
    monkeypatch.setattr(tester, "compare", lambda pairs, basis: ran.extend(pairs) or real(pairs, basis))
    falsifier.check(graph_of("a -> b -> c -> d; b -> d"))
    assert len(ran) == 2  # d and a given b and c; d and c given b


def test_threads_and_joblib_workers_give_the_same_figures():
    table, graph = system(np.random.default_rng(0), 7, 200)
    alone, shared = Falsifier(table).benchmark(graph, 10), Falsifier(table)
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: shared.benchmark(graph, 10), range(4))) == {alone}
    with joblib.parallel_config("loky", n_jobs=2):
        assert Falsifier(table).benchmark(graph, 10) == alone


@pytest.mark.parametrize("setting", [{"test": "kci"}, {"alpha": 0}, {"effect_floor": float("nan")}, {"seed": -1}])
def test_bad_settings_are_refused(setting):
    with pytest.raises(InputError, match="Choose"):
        CheckSettings(**setting)
