"""With DoWhy's test plugged in, the paper's figures are those of `falsify_graph`."""

import numpy as np
import pytest
from dowhy.gcm.falsify import FalsifyConst, falsify_graph
from threadpoolctl import threadpool_limits

from benchmarks.falsification_systems import table_of
from core.falsification import CheckSettings, Falsifier
from tests.support import graph_of


@pytest.mark.parametrize("text", ["a -> b -> c -> d", "a -> b -> c -> d; a -> d", "a -> c; b -> c -> d"])
def test_agrees_with_falsify_graph(text, monkeypatch):
    monkeypatch.setattr("dowhy.gcm.config.default_n_jobs", 1)
    values = np.random.default_rng(0).normal(size=(4, 80)).cumsum(0)
    table = table_of({name: (row - row.mean()) / row.std() for name, row in zip("abcd", values, strict=True)})
    graph = graph_of(text)
    ours = Falsifier(table, CheckSettings("dowhy")).check(graph, permutations=24)
    with threadpool_limits(1):
        theirs = falsify_graph(
            graph.to_networkx(), table.frame, suggestions=True, n_permutations=-1, n_jobs=1, show_progress_bar=False
        )

    markov = theirs.summary[FalsifyConst.VALIDATE_LMC]
    p_values = {pair: p for pair, (p, _) in markov[FalsifyConst.LOCAL_VIOLATION_INSIGHT].items()}
    roots = [node for node in graph.nodes if not graph.parents(node)]
    mine = {(test.x, test.y): test.p_value for test in ours.tests}
    mine |= {(y, x): p for (x, y), p in mine.items() if x in roots and y in roots}  # DoWhy counts these twice
    assert mine == pytest.approx(p_values, abs=1e-6)

    minimality = theirs.suggestions[FalsifyConst.VALIDATE_CM][FalsifyConst.P_VALUES]
    edges = {(cause, effect): found for (effect, cause, _), found in minimality.items()}
    assert {t.edge: t.p_value for t in ours.edge_tests} == pytest.approx({e: edges[e][0] for e in edges}, abs=1e-6)
    assert set(ours.unnecessary_edges) == {edge for edge in edges if edges[edge][1]}

    assert ours.benchmark.p_equivalent == theirs.summary[FalsifyConst.VALIDATE_TPA][FalsifyConst.P_VALUE]
    assert ours.benchmark.falsifiable == theirs.falsifiable
    if len(roots) == 1:
        assert ours.violation_fraction == markov[FalsifyConst.F_GIVEN_VIOLATIONS]
        assert ours.benchmark.p_random == markov[FalsifyConst.P_VALUE]
