"""Each signed-in user reaches only what is theirs."""

import threading

import pytest

from core.direction import save_scores, saved_scores, shipped_scores
from core.errors import InputError
from core.hosting import Policy, SignIn, acting_as, user
from core.jobs import running_job, start_job
from core.paths import own
from core.projects import delete_project, import_project, list_projects, open_project, project_from_file
from tests.support import CASES


@pytest.fixture(autouse=True)
def signing_in(own_environment):
    Policy(True, SignIn.PASSWORD).apply()


def test_projects_tables_in_memory_and_calibrations_are_each_users_own():
    with acting_as("ada"):
        project = project_from_file("chain.csv", (CASES / "chain.csv").read_bytes())
        table, falsifier = project.table, project.falsifier
        save_scores(shipped_scores())
    with acting_as("bo"):
        assert list_projects() == saved_scores() == []
        for reach in (open_project, delete_project):
            for name in (project.id, f"../../ada/projects/{project.id}"):
                with pytest.raises(InputError, match="no such project"):
                    reach(name)
        copy = import_project(project.to_bytes())
        assert copy.table is not table and copy.falsifier is not falsifier
    with acting_as("ada"):
        assert [entry.id for entry in list_projects()] == [project.id] and len(saved_scores()) == 1


def test_a_job_acts_as_its_user_and_the_same_key_is_another_job_for_another():
    go, jobs = threading.Event(), {}
    for name in ("ada", "bo"):
        with acting_as(name):
            assert running_job("calibration") is None
            jobs[name] = start_job("calibration", lambda _: go.wait(60) and user())
    go.set()
    assert {name: job.wait(60) and job.result for name, job in jobs.items()} == {"ada": "ada", "bo": "bo"}


@pytest.mark.parametrize("work", [own, list_projects, saved_scores, lambda: start_job("key", print)])
def test_work_that_belongs_to_nobody_is_refused(work):
    with pytest.raises(InputError, match="not signed in"):
        work()
