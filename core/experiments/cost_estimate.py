"""What an experiment will send and what it is likely to take, worked out before it starts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ..discovery import CostEstimate, Task, estimate_cost
from ..llm import Estimate, Model, Request, estimate
from .plan import Contender, Plan, Trial


def _estimate_cost(task: Task, plan: Plan, contender: Contender, model: Model | None) -> CostEstimate:
    return estimate_cost(replace(task, settings=plan.settings_of(Trial(contender))), model)


def first_prompts(task: Task, plan: Plan, model: Model) -> list[Request]:
    """One of each kind that this model will be sent."""
    own = [contender for contender in plan.contenders if contender.model == model.name]
    return [request for contender in own for request in _estimate_cost(task, plan, contender, model).requests]


def estimate_experiment(task: Task, plan: Plan, models: Sequence[Model]) -> Estimate:
    """With one run at a time."""
    by_name, runs = {model.name: model for model in models}, list[Estimate]()
    for contender, count in Counter(trial.contender for trial in plan.trials).items():
        model = by_name.get(contender.model)
        runs += [estimate(_estimate_cost(task, plan, contender, model), model)] * count
    costs = [run.cost for run in runs if run.cost is not None]
    return Estimate(
        sum(run.seconds for run in runs),
        sum(run.calls for run in runs),
        sum(run.tokens for run in runs),
        sum(costs) if len(costs) == len(runs) else None,
    )
