"""What an experiment is given: a table to try the methods on, and a plan that lists the runs to make."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum

from ..discovery import BASELINES, Method, Settings
from ..errors import InputError
from ..llm import LIGHT_ADVISER, WRITES_NOTHING
from ..wording import listed

MOST_RUNS = 200
METHODS = {
    **BASELINES,
    Method.DATA: "Data only",
    Method.PAPER: "Paper",
    Method.FUSION: "Fusion",
}


class Study(StrEnum):
    ACCURACY = "accuracy"
    REPRODUCIBILITY = "reproducibility"
    DEPTH = "depth"


@dataclass(frozen=True)
class Contender:
    method: Method
    model: str = ""

    @property
    def title(self) -> str:
        return titled(METHODS[self.method], self.model)


def can_write(models: Iterable[str]) -> bool:
    """Whether any of these writes text, which Paper and reasoning depth need."""
    return any(name != LIGHT_ADVISER for name in models)


def titled(method: str, model: str) -> str:
    return f"{method} with {model}" if model else method


@dataclass(frozen=True)
class Trial:
    """One run of discovery."""

    contender: Contender
    repeat: int = 0
    """From 1 for the repeated runs; 0 for the one run at temperature 0."""

    @property
    def title(self) -> str:
        return self.contender.title + (f", run {self.repeat}" if self.repeat else "")


@dataclass(frozen=True)
class Plan:
    studies: tuple[Study, ...]
    methods: tuple[Method, ...]
    models: tuple[str, ...] = ()
    """Names only. Addresses and keys are given again to resume."""
    runs: int = 20
    temperature: float = 0.7
    """Of the repeated runs."""
    settings: Settings = field(default_factory=Settings)
    """What every run shares: the most iterations, the stopping rule and the first seed."""

    def __post_init__(self) -> None:
        consulted = [METHODS[method] for method in self.methods if method.uses_model]
        if not self.studies or not self.methods:
            raise InputError("An experiment needs something to measure and a method. Choose at least one of each.")
        if consulted and not self.models:
            raise InputError(f"{listed(consulted)} cannot run without a language model. Choose one, or other methods.")
        if Method.PAPER in self.methods and not can_write(self.models):
            raise InputError(WRITES_NOTHING)
        if Study.DEPTH in self.studies and not (consulted and can_write(self.models)):
            raise InputError(
                "Reasoning depth measures what a model writes. Choose a language model, and Paper or Fusion."
            )
        if twice := sorted({name for name in self.models if self.models.count(name) > 1}):
            raise InputError(f"{listed(twice)} is chosen twice. Give each model once.")
        if not 2 <= self.runs <= MOST_RUNS or not 0 <= self.temperature <= 2:
            raise InputError(f"Choose 2 to {MOST_RUNS} repeated runs, and a temperature from 0 to 2.")

    @property
    def contenders(self) -> tuple[Contender, ...]:
        """Those without a model first, then model by model."""
        return tuple(
            Contender(method, model)
            for model in ("", *self.models)
            for method in METHODS
            if method in self.methods and method.uses_model == bool(model)
            if method is not Method.PAPER or can_write([model])
        )

    @property
    def trials(self) -> tuple[Trial, ...]:
        repeats = range(1, self.runs + 1) if Study.REPRODUCIBILITY in self.studies else ()
        once = [c for c in self.contenders if Study.ACCURACY in self.studies or (c.model and not repeats)]
        return (*map(Trial, once), *(Trial(contender, repeat) for contender in self.contenders for repeat in repeats))

    def settings_of(self, trial: Trial) -> Settings:
        """Work that can change no figure is left out."""
        method = trial.contender.method
        depth = Study.DEPTH in self.studies and method.uses_model and can_write([trial.contender.model])
        return replace(
            self.settings,
            method=method,
            seed=(self.settings.seed + trial.repeat) % 2**32,
            temperature=self.temperature if trial.repeat else 0.0,
            keep=1,
            resamples=0,
            analysis=depth,
            # The comparison with shuffled graphs matters only where a model reads it.
            permutations=self.settings.permutations if depth or method is Method.PAPER else 0,
        )
