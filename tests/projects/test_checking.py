"""The graph under review is tested in jobs, and its variables stay where they were drawn."""

import threading

import pytest

from core.errors import Cancelled
from core.falsification import DEFAULT_PERMUTATIONS
from core.jobs import Lane, LatestJob, start_job
from core.jobs.job_queue import QUEUES, JobQueue
from core.projects import ReviewChecker, choose, placed, project_from_file
from tests.support import CASES, graph_of

CHAIN = graph_of("ads -> visits -> carts -> orders -> revenue")
NEVER = 3600


@pytest.fixture
def project():
    project = project_from_file("chain.csv", (CASES / "chain.csv").read_bytes())
    project.edit("Took the chain", lambda review: review.with_graph(CHAIN, origin=(1, 1)))
    return project


def ended(job):
    assert job.wait(60) and not job.error
    return job.result


def look(checker, project):
    """As the page does. Returns what it shows, and the permutation test's job."""
    checked = ended(checker.check(project))
    return checked, checker.shown(checked)


def cut(project):
    project.edit("Cut it", lambda review: review.delete(("visits", "carts")))


def drawn(project):
    return placed(project.review.graph, project.positions)


def test_a_check_says_what_the_last_edit_did_until_the_next(project):
    checker = ReviewChecker(NEVER)
    assert look(checker, project)[0].last_edit is None
    cut(project)
    edit = look(checker, project)[0].last_edit
    assert (edit.description, edit.edges.removed) == ("Cut it", (("visits", "carts"),)) and edit.tests.broken
    project.move({"ads": (1, 2)})
    checked, _ = look(checker, project)
    assert (checked.last_edit, checked.positions["ads"]) == (edit, (1, 2))
    project.undo()
    assert look(checker, project)[0].last_edit.description == "Undone: Cut it"


def test_the_permutation_test_rests_until_it_is_wanted_and_an_edit_cancels_it(project):
    checker = ReviewChecker(NEVER)
    _, first = look(checker, project)
    assert look(checker, project)[1] is first and not first.wait(0)
    cut(project)
    checked, second = look(checker, project)
    assert first.cancelled() and ended(first) is None
    second.hurry()
    assert ended(second) == project.falsifier.benchmark(checked.review.graph, DEFAULT_PERMUTATIONS)


def test_a_permutation_test_at_work_holds_up_no_run_and_stops_for_an_edit(project, monkeypatch):
    begun, go = threading.Event(), threading.Event()

    def endless(graph, permutations, cancelled=None):
        if permutations:
            begun.set()
            assert go.wait(60) and cancelled()
            raise Cancelled

    monkeypatch.setattr(project.falsifier, "benchmark", endless)
    monkeypatch.setitem(QUEUES, Lane.LONG, JobQueue(1))
    _, job = look(checker := ReviewChecker(0), project)
    assert begun.wait(60) and ended(start_job("run", lambda _: "done")) == "done"
    cut(project)
    assert ended(checker.check(project)).report.violations
    go.set()
    assert ended(job) is None


def test_of_a_burst_of_jobs_only_the_first_and_the_last_work():
    latest, begun, go, worked = LatestJob(Lane.PAGE), threading.Event(), threading.Event(), []

    def start(subject):
        return latest.on(subject, lambda _: (worked.append(subject), begun.set(), go.wait(60)))

    first = start(1)
    assert begun.wait(60) and start(1) is first
    jobs = [first, start(2), start(3), start(4)]
    go.set()
    assert all(job.wait(60) for job in jobs) and worked == [1, 4]


@pytest.mark.parametrize(
    "change", [cut, lambda project: project.undo(), lambda project: choose(project, ["ads", "carts", "orders"])]
)
def test_no_edit_moves_a_variable(project, change):
    before = drawn(project)
    assert not project.positions
    change(project)
    assert drawn(project).items() <= before.items()


def test_a_runs_graph_is_laid_out_afresh_only_until_the_first_edit(project):
    other = graph_of("revenue -> ads; revenue -> visits; revenue -> carts; revenue -> orders")
    project.edit("Took another", lambda review: review.with_graph(other, origin=(2, 1)))
    assert drawn(project) == placed(other)
    project.edit("Accepted", lambda review: review.accept(("revenue", "ads")))
    project.edit("Took a third", lambda review: review.with_graph(CHAIN, origin=(3, 1)))
    assert drawn(project) == placed(other)
