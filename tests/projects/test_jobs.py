import threading

import pytest

from core.discovery import Discovery
from core.errors import InputError, ModelError
from core.jobs import running_job, start_job
from core.projects import RunStatus, delete_project, following_up, open_project, project_from_file, start_run
from tests.discovery.runs import CHAIN
from tests.scripted import ScriptedModel, believer
from tests.support import CASES


@pytest.fixture
def project():
    return project_from_file("chain.csv", (CASES / "chain.csv").read_bytes())


class Paused(ScriptedModel):
    """Stops before its first answer until it is told to go on."""

    def __init__(self):
        super().__init__(believer(CHAIN))
        self.asked, self.go = threading.Event(), threading.Event()

    def complete(self, request, watcher, on_text):
        self.asked.set()
        assert self.go.wait(60)
        return super().complete(request, watcher, on_text)


def test_a_run_stores_its_iterations_and_calls_and_its_best_graph_goes_to_review(project):
    model = ScriptedModel(believer(CHAIN))
    assert start_run(project, model).wait(60)
    reopened = open_project(project.id)
    (run,) = reopened.runs.all()
    iterations = reopened.runs.iterations(1)
    assert (run.status, run.model, running_job(project.id)) == (RunStatus.FINISHED, "scripted", None)
    assert [call.messages for it in iterations for call in it.calls] == [request.messages for request in model.requests]
    assert reopened.review.graph == iterations[run.result.best[0] - 1].graph
    reopened.undo()
    assert reopened.review.graph.edges == ()


def test_the_graph_can_be_reviewed_while_its_stability_follows_and_that_makes_no_step(project, monkeypatch):
    go, follow_up = threading.Event(), Discovery.follow_up
    monkeypatch.setattr(Discovery, "follow_up", lambda self, watcher: go.wait(60) and follow_up(self, watcher))
    assert start_run(project, None).wait(60)
    project, (run,) = open_project(project.id), project.runs.all()
    job = following_up(project, run)
    assert run.status is RunStatus.FINISHED and {item.stability for item in project.review.evidence} == {None}
    project.edit("Accepted", lambda review: review.accept(review.graph.edges[0]))
    steps = project.history
    go.set()
    assert job.wait(60) and not job.error and project.history == steps
    best = project.runs.iterations(run.number)[run.result.best[0] - 1]
    assert best.report.benchmark and best.evidence[0].stability is not None
    assert project.review.evidence == best.evidence and project.review.rules.required
    project.undo()
    assert project.review.evidence == best.evidence


def test_a_project_has_one_run_at_a_time_and_a_decision_made_meanwhile_stands(project):
    job = start_run(project, model := Paused())
    assert model.asked.wait(60) and running_job(project.id) is job
    for refused in (lambda: start_run(project, None), lambda: delete_project(project.id)):
        with pytest.raises(InputError, match="going on"):
            refused()
    project.edit("Rejected", lambda review: review.reject(("ads", "visits"), either_direction=True))
    model.go.set()
    assert job.wait(60)
    assert len(project.review.graph.edges) == 3 and not project.review.graph.adjacent("ads", "visits")


def test_a_cancelled_run_goes_on_only_while_what_it_was_given_is_unchanged(project):
    job = start_run(project, model := Paused())
    assert model.asked.wait(60)
    job.cancel()
    model.go.set()
    assert job.wait(60)
    (run,) = project.runs.all()
    assert (run.status, len(project.runs.iterations(1))) == (RunStatus.CANCELLED, 0)

    project.edit("Accepted", lambda review: review.accept(("ads", "visits")))
    with pytest.raises(InputError, match="have changed"):
        start_run(project, model, resume=run)
    project.undo()
    assert start_run(project, model, resume=run).wait(60)
    assert [run.status for run in project.runs.all()] == [RunStatus.FINISHED]
    assert {bool(iteration.analysis) for iteration in project.runs.iterations(1)} == {True}


@pytest.mark.parametrize(("error", "words"), [(ModelError("No key."), "No key."), (KeyError("secret"), "(KeyError)")])
def test_a_failure_is_recorded_in_words_and_the_draft_is_kept(project, error, words):
    def script(_):
        raise error

    assert start_run(project, ScriptedModel(script)).wait(60)
    (run,) = project.runs.all()
    assert run.status is RunStatus.FAILED and words in run.error and "secret" not in run.error
    assert [len(it.graph.edges) for it in project.runs.iterations(1)] == [4] * isinstance(error, ModelError)


def test_the_same_work_is_not_started_twice():
    go = threading.Event()
    first, second = (start_job("same", lambda job, n=n: go.wait(60) and n) for n in (1, 2))
    go.set()
    assert first is second and first.wait(60) and first.result == 1
