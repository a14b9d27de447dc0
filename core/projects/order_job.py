"""Asking what comes first, to fill in the board."""

from dataclasses import replace

from ..discovery import CausalOrder, Task, propose_order
from ..errors import InputError
from ..jobs import Job, running_job, start_job
from ..llm import Model
from ..progress import Watcher
from .board_edits import BoardEditor
from .project import Project


def fresh_order(task: Task, model: Model | None, watcher: Watcher) -> CausalOrder:
    """Whatever the board holds now. Nothing is saved."""
    return propose_order(replace(task, order=CausalOrder()), model, watcher)


def start_proposal(project: Project, model: Model | None) -> Job:
    """A job that puts the model's order on the board."""
    project = Project(project.path)  # the job's own handle
    task, before = project.task, project.board.order

    def work(job: Job) -> None:
        order = fresh_order(task, model, job)
        job.checkpoint()
        if not order.stages:
            raise InputError(
                "It has no opinion on these variables. Describe them on the Data page, or place them here."
            )
        if project.board.order != before:
            raise InputError("The board was rearranged meanwhile, and stays as it is. Ask again to replace it.")
        BoardEditor(project).take(order)

    return start_job(_key(project), work)


def proposing(project: Project) -> Job | None:
    return running_job(_key(project))


def _key(project: Project) -> str:
    return f"{project.id} order"
