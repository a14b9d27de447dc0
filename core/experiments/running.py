"""Making an experiment's remaining runs through joblib, and saving each as it ends.

Runs without a model go to the active joblib backend. Runs with one stay in this process, in threads: they mostly wait
for the model, its key must not travel, and the built-in model must be loaded only once.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextvars import copy_context

from joblib import Parallel, delayed, effective_n_jobs

from ..errors import InputError, ModelError
from ..llm import Model
from ..progress import Watcher
from ..wording import listed
from .plan import Trial
from .store import Experiment
from .trial import TrialResult, run_trial


def missing_models(experiment: Experiment, models: Sequence[Model]) -> list[str]:
    """The names of the models that the remaining runs need, other than these."""
    needed = dict.fromkeys(trial.contender.model for trial in experiment.pending())
    return [name for name in needed if name and name not in {model.name for model in models}]


def run_experiment(
    experiment: Experiment,
    models: Sequence[Model] = (),
    watcher: Watcher | None = None,
    on_saved: Callable[[TrialResult], object] = lambda _: None,
) -> None:
    """Start or resume. If some models are missing, the runs that can be made are made before that is reported."""
    with experiment.claimed():
        experiment.set_failure("")
        try:
            runner = _Runner(experiment, watcher or Watcher(), on_saved)
            for repeated in (False, True):  # accuracy is known, and a faulty model found, before the long part
                runner.without_model(repeated)
                for model in models:
                    runner.with_model(model, repeated)
            if missing := missing_models(experiment, ()):
                raise InputError(f"The remaining runs need {listed(missing)}. Choose that model and resume.")
        except (InputError, ModelError) as error:
            experiment.set_failure(str(error))
            raise


class _Runner:
    def __init__(self, experiment: Experiment, watcher: Watcher, on_saved: Callable[[TrialResult], object]) -> None:
        self._experiment, self._watcher, self._on_saved = experiment, watcher, on_saved
        self._plan, self._given, self._pending = experiment.plan, experiment.given(), experiment.pending()
        self._total = len(self._plan.trials)
        self._done = self._total - len(self._pending)
        self._saving, self._abandoned = threading.Lock(), threading.Event()

    def without_model(self, repeated: bool) -> None:
        trials = self._trials("", repeated)
        if effective_n_jobs(None) == 1:
            calls = (delayed(run_trial)(t, self._plan, *self._given, None, _Relay(self, t)) for t in trials)
        else:  # a watcher cannot reach another process, so Cancel lets the runs already sent finish
            self.say("Waiting for the workers")
            calls = (delayed(run_trial)(trial, self._plan, *self._given) for trial in trials)
        for outcome in Parallel(return_as="generator_unordered", batch_size=1, pre_dispatch="n_jobs")(calls):
            self._save(outcome)
        self._watcher.checkpoint()

    def with_model(self, model: Model, repeated: bool) -> None:
        context = copy_context()  # says whose work this is, which a pool's threads do not inherit

        def work(trial: Trial) -> None:
            self._save(context.copy().run(run_trial, trial, self._plan, *self._given, model, _Relay(self, trial)))

        threads = min(effective_n_jobs(None), model.concurrency)
        try:
            Parallel(threads, backend="threading")(map(delayed(work), self._trials(model.name, repeated)))
        except BaseException:
            self._abandoned.set()  # or the other threads would go on asking
            raise
        self._watcher.checkpoint()

    def cancelled(self) -> bool:
        return self._abandoned.is_set() or self._watcher.cancelled()

    def say(self, message: str) -> None:
        self._watcher.status(f"{self._done} of {self._total} runs done. {message}", self._done / self._total)

    def _trials(self, model: str, repeated: bool) -> Iterator[Trial]:
        wanted = [trial for trial in self._pending if (trial.contender.model, bool(trial.repeat)) == (model, repeated)]
        return (trial for trial in wanted if not self.cancelled())

    def _save(self, outcome: TrialResult) -> None:
        with self._saving:
            self._experiment.save(outcome)
            self._done += 1
            self.say(f"{outcome.trial.title} has ended")
            self._on_saved(outcome)


class _Relay(Watcher):
    """Reports one run's steps as part of the whole."""

    def __init__(self, runner: _Runner, trial: Trial) -> None:
        self._runner, self._title = runner, trial.title

    def status(self, message: str, fraction: float | None = None) -> None:
        self._runner.say(f"{self._title}: {message}")

    def cancelled(self) -> bool:
        return self._runner.cancelled()
