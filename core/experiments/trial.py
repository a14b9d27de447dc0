"""Making one run, and what is kept of it. This is what a worker executes."""

import time
from dataclasses import dataclass, replace

from joblib import parallel_config

from ..discovery import Discovery, Method, Task
from ..falsification import CheckSettings, Falsifier
from ..graph import Graph
from ..llm import Message, Model, Request, UnusableModel, count_tokens, uncached
from ..progress import Watcher
from .plan import Plan, Trial


@dataclass(frozen=True)
class Stage:
    """One iteration of a run."""

    graph: Graph
    confidence: float | None = None
    analysis: str = ""
    tokens: int = 0
    """Of the analysis, in cl100k_base; counted only for reasoning depth."""


@dataclass(frozen=True)
class TrialResult:
    trial: Trial
    stages: tuple[Stage, ...] = ()
    """Empty if the model gave no usable answer."""
    best: int = 0
    """The number of the iteration whose graph the run returned."""
    stopped: str = ""
    """Why, as a sentence or two."""
    sampling: tuple[str, ...] = ()
    """The sampling parameters that the model was really sent."""
    calls: int = 0
    cached_calls: int = 0
    seconds: float = 0.0

    @property
    def returned(self) -> Stage:
        return self.stages[self.best - 1]


def run_trial(
    trial: Trial,
    plan: Plan,
    task: Task,
    checks: CheckSettings,
    model: Model | None = None,
    watcher: Watcher | None = None,
) -> TrialResult:
    """A model that answers but cannot be used is a finding. One that cannot be reached raises."""
    started, settings = time.monotonic(), plan.settings_of(trial)
    if model and trial.repeat:
        model = uncached(model)
        if model.terse and (settings.analysis or settings.method is Method.PAPER):
            _skip_draws(model, trial.repeat, watcher or Watcher())
    falsifier = Falsifier(task.table, replace(checks, seed=settings.seed))
    discovery = Discovery(replace(task, settings=settings), falsifier, model, watcher)
    try:
        with parallel_config("sequential"):  # the runs are spread out, not the tests within one
            for _ in discovery.iterations():
                pass
    except UnusableModel as error:
        outcome = TrialResult(trial, stopped=str(error))
    else:
        stages = tuple(
            Stage(it.graph, it.confidence, it.analysis, count_tokens(it.analysis) if settings.analysis else 0)
            for it in discovery.history
        )
        outcome = TrialResult(trial, stages, discovery.result.best[0], discovery.result.explanation)
    calls = [*(call for iteration in discovery.history for call in iteration.calls), *discovery.take_calls()]
    return replace(
        outcome,
        sampling=tuple(sorted({call.reply.sampling for call in calls})),
        calls=len(calls),
        cached_calls=sum(call.cached for call in calls),
        seconds=time.monotonic() - started,
    )


def _skip_draws(model: Model, count: int, watcher: Watcher) -> None:
    """Stands in for a seed, which the local runtime does not take.

    Its random numbers begin at the same place whenever it is loaded, so the first run after a restart would copy the
    first run before it. Sampling a few tokens, a different number for each run, moves that place.
    """
    digits = Request((Message("user", "Write digits."),), count, temperature=1.0, pattern="[0-9]{9999}")
    model.complete(digits, watcher, lambda _: None)
