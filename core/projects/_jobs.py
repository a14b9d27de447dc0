"""Runs in the background. A job belongs to the server, not to a page, so it survives a page switch or a reload."""

import hashlib
import logging
import threading
import time
from dataclasses import replace
from datetime import UTC, datetime

from ..discovery import Discovery, Iteration
from ..errors import Cancelled, InputError, ModelError
from ..llm import Model
from ..progress import Watcher
from ._project import Project
from ._runs import Run, RunStatus

_log = logging.getLogger("causalfusion")
_registry: dict[str, "Job"] = {}
_registry_lock = threading.Lock()


class Job(Watcher):
    """A page reads these attributes while the job's thread writes them."""

    def __init__(self) -> None:
        self.run = 0
        self.message = "Starting"
        self.fraction: float | None = None
        self.text = ""
        """The analysis that the model is writing."""
        self.saved = 0
        """Grows whenever the project has more to show."""
        self.started = time.monotonic()
        self._cancel = threading.Event()
        self._done = threading.Event()

    def status(self, message: str, fraction: float | None = None) -> None:
        self.message, self.fraction = message, fraction

    def writing(self, text: str) -> None:
        self.text = text

    def cancelled(self) -> bool:
        return self._cancel.is_set()

    def cancel(self) -> None:
        self._cancel.set()

    def wait(self, seconds: float | None = None) -> bool:
        """Whether the job has ended."""
        return self._done.wait(seconds)


def running_job(project_id: str) -> Job | None:
    return _registry.get(project_id)


def _basis(project: Project, model: str) -> str:
    """A digest of all that a run is given, apart from its settings."""
    task = project.task
    given = (project.table.digest, task.table.names, task.knowledge, task.rules, task.expert_notes, model)
    return hashlib.sha256(repr((given, project.check_settings)).encode()).hexdigest()


def start_run(project: Project, model: Model | None, resume: Run | None = None) -> Job:
    """Start a run, or let a stopped one go on. What can be refused is refused here, before there is a job."""
    project, job = Project(project.path), Job()  # the job's own handle
    task = replace(project.task, settings=resume.settings) if resume else project.task
    name = model.name if model and task.settings.method.uses_model and (not resume or resume.model) else ""
    basis = _basis(project, name)
    if resume and resume.basis != basis:
        raise InputError("The table, knowledge, rules or model have changed since this run stopped. Start a new run.")
    earlier = project.runs.iterations(resume.number) if resume else []
    discovery = Discovery(task, project.falsifier, model if name else None, job, earlier)

    with _registry_lock:
        if project.id in _registry:
            raise InputError("A run is already going on in this project. Wait for it, or cancel it.")
        if resume:
            project.runs.update(run := replace(resume, status=RunStatus.RUNNING, error=""))
        else:
            now = datetime.now(UTC)
            run = Run(0, now, discovery.method, name, task.settings, project.check_settings, task.rules, basis)
            run = project.runs.add(run)
        job.run = run.number
        _registry[project.id] = job
    threading.Thread(target=_work, args=(job, project, run, discovery), name=f"run-{project.id}", daemon=True).start()
    return job


def take_iteration(project: Project, run: int, iteration: Iteration, checked: bool = True) -> None:
    """Make an iteration's graph the one under review. The decisions in force now are applied to it."""
    project.edit(
        f"Took the graph of run {run}, iteration {iteration.number}",
        lambda review: review.with_graph(
            iteration.graph.among(review.graph.nodes), iteration.evidence, (run, iteration.number)
        ),
        checked,
    )


def _work(job: Job, project: Project, run: Run, discovery: Discovery) -> None:
    try:
        run = _outcome(job, project, run, discovery)
        project.runs.update(replace(run, unused_calls=(*run.unused_calls, *discovery.take_calls())))
    except InputError as error:
        _log.warning("The end of a run could not be saved, so it will show as interrupted. %s", error)
    finally:
        with _registry_lock:
            del _registry[project.id]
        job._done.set()


def _outcome(job: Job, project: Project, run: Run, discovery: Discovery) -> Run:
    try:
        for iteration in discovery.iterations():
            project.runs.save_iteration(run.number, iteration)
            job.text, job.saved = "", job.saved + 1
        result = discovery.result
        take_iteration(project, run.number, discovery.history[result.best[0] - 1], checked=False)
    except Cancelled:
        return replace(run, status=RunStatus.CANCELLED)
    except (InputError, ModelError) as error:
        return replace(run, status=RunStatus.FAILED, error=str(error))
    except Exception as error:
        _log.exception("A run failed")
        reason = f"The run hit a fault in CausalFusion ({type(error).__name__}). The terminal has the details."
        return replace(run, status=RunStatus.FAILED, error=reason)
    return replace(run, status=RunStatus.FINISHED, result=result)
