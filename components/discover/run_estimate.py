"""What a run is likely to take, shown before it starts."""

from core.discovery import CostEstimate, Task, estimate_cost
from core.errors import InputError
from core.llm import Model, estimate, open_model
from core.projects import Project

from ..common import background, text
from ..model import model_picker


def show(project: Project) -> None:
    chosen, task = model_picker.choice(), project.task
    consulted = task.settings.method.uses_model and chosen.name != "none"
    try:
        model = open_model(chosen, may_download=True) if consulted else None  # it is asked nothing, so fetches nothing
    except InputError as error:
        text.paragraph(str(error), muted=True)
        return
    expected = estimate(_cost(task, model), model)
    words = f"Estimate: {expected}"
    if model and chosen.needs_download:
        words += " · after a one-time download"
    if expected.past_budget:
        words += f" · more than the budget of {expected.past_budget}"
    text.paragraph(words, muted=True)


def _cost(task: Task, model: Model | None) -> CostEstimate:
    given = task.table.names, task.table.rows, task.knowledge, task.rules, task.settings, task.expert_notes
    board = task.order, task.computed, task.outcome
    return background.computed(
        "Estimating", (given, board, model and model.identity()), lambda: estimate_cost(task, model)
    )
