import pytest

from core.graph import Graph
from core.projects import open_project, own_edge_record, project_from_file, start_run
from tests.support import CASES


def test_edge_probabilities_are_scored_against_decisions_and_a_true_graph():
    project = project_from_file("chain.csv", (CASES / "chain.csv").read_bytes())
    assert start_run(project, None).wait(60) and len(own_edge_record().truth) == 0
    project = open_project(project.id)
    kept, turned, unlinked, known = project.review.evidence
    project.edit(
        "Decided", lambda r: r.accept(kept.edge).reject(turned.edge).reject(unlinked.edge, either_direction=True)
    )
    project.set_truth(Graph(edges=(known.edge,)))
    assert start_run(project, None).wait(60)
    given = sorted(own_edge_record().probability)
    assert len(given) == 3
    assert all(pytest.approx(each) in given for each in (kept.direction, 1 - turned.direction))
