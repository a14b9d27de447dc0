"""Jobs wait in a bounded line."""

import pytest

from core.errors import InputError
from core.hosting import acting_as
from core.jobs import Job, Lane, limit_jobs, running_job, start_job
from core.jobs.job_queue import QUEUES, JobQueue
from core.projects import RunStatus, project_from_file, start_run
from tests.support import CASES


@pytest.fixture
def held(monkeypatch):
    """Starts jobs, in a line of their own, that work until they are cancelled."""
    monkeypatch.setitem(QUEUES, Lane.LONG, JobQueue(4))
    jobs = []

    def start(user=""):
        with acting_as(user):
            jobs.append(start_job(f"held {len(jobs)}", lambda job: job._cancel.wait(60)))
        return jobs[-1]

    yield start
    for job in jobs:
        end(job)


def end(job):
    job.cancel()
    assert job.wait(60)


def test_a_job_beyond_the_bound_says_that_it_waits_and_starts_when_a_place_is_free(held):
    limit_jobs(2)
    first, _, third, fourth = jobs = [held() for _ in range(4)]
    assert [job.waiting for job in jobs] == [False, False, True, True]
    assert third.message == "Waiting for its turn: 2 jobs at work, this one is next"
    assert "1 other in line before it" in fourth.message and running_job("held 3") is fourth
    brief = start_job("brief", lambda _: "done", Job(Lane.BRIEF))
    assert brief.wait(60) and brief.result == "done"
    end(first)
    assert (third.waiting, third.message, fourth.waiting) == (False, "Starting", True) and "next" in fourth.message


def test_one_user_leaves_a_place_for_others_and_users_take_turns(held):
    ada = [held("ada") for _ in range(5)]
    assert [job.waiting for job in ada] == [False, False, False, True, True]
    bo, cy = held("bo"), held("cy")
    assert (bo.waiting, cy.waiting) == (False, True)
    end(ada[0])
    assert (cy.waiting, ada[3].waiting) == (False, True)


def test_a_run_cancelled_in_line_never_begins_and_a_full_line_leaves_no_run_behind(held):
    project = project_from_file("chain.csv", (CASES / "chain.csv").read_bytes())
    limit_jobs(1)
    held()
    end(start_run(project, None))
    assert [run.status for run in project.runs.all()] == [RunStatus.CANCELLED] and not project.runs.iterations(1)

    assert all(held().waiting for _ in range(20))
    for refused in (held, lambda: start_run(project, None)):
        with pytest.raises(InputError, match="20 jobs are waiting"):
            refused()
    assert len(project.runs.all()) == 1 and held("bo").waiting


def test_a_job_that_fails_gives_up_its_place(held):
    limit_jobs(1)
    failing = start_job("failing", lambda _: 1 / 0)
    assert failing.wait(60) and failing.error and not held().waiting
