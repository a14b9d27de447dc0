"""Saved projects, the expert's review of a graph, and the registry of running jobs."""

from ._database import Conflict
from ._jobs import Job, running_job, start_job
from ._library import SUFFIX, Entry, create_project, delete_project, import_project, list_projects, open_project
from ._project import Project, Step
from ._review import Decision, Review
from ._running import start_run, take_iteration
from ._runs import Run, RunStatus

__all__ = [
    "SUFFIX",
    "Conflict",
    "Decision",
    "Entry",
    "Job",
    "Project",
    "Review",
    "Run",
    "RunStatus",
    "Step",
    "create_project",
    "delete_project",
    "import_project",
    "list_projects",
    "open_project",
    "running_job",
    "start_job",
    "start_run",
    "take_iteration",
]
