"""What an experiment's finished runs show so far, and what a reader should know about it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..discovery import BASELINES, Method
from ..llm import LIGHT_ADVISER
from ..wording import counted, listed
from .accuracy import Accuracy, accuracy
from .depth import Correlation, Depth, correlations, depth
from .plan import Contender, Plan, Study, can_write
from .reproducibility import Reproducibility, reproducibility
from .store import Experiment, Heading
from .trial import TrialResult


@dataclass(frozen=True)
class Results:
    heading: Heading
    outcomes: tuple[TrialResult, ...]
    accuracy: tuple[Accuracy, ...]
    reproducibility: tuple[Reproducibility, ...]
    depth: tuple[Depth, ...]
    correlations: tuple[Correlation, ...]
    warnings: tuple[str, ...]

    @property
    def complete(self) -> bool:
        return len(self.outcomes) == len(self.heading.plan.trials)

    @property
    def summary(self) -> str:
        heading, settings = self.heading, self.heading.plan.settings
        true = f", {counted(heading.truth.edge_count, 'true edge')}" if heading.truth else ""
        return (
            f"{heading.title}: {counted(heading.rows, 'row')}, {counted(len(heading.columns), 'variable')}{true}. "
            f"At most {counted(settings.max_iterations, 'iteration')} a run, from seed {settings.seed}; "
            f"{len(self.outcomes)} of {counted(len(heading.plan.trials), 'run')} made."
        )


def results_of(experiment: Experiment) -> Results:
    heading, plan, outcomes = experiment.heading, experiment.plan, experiment.outcomes()
    own = {c: [outcome for outcome in outcomes if outcome.trial.contender == c] for c in plan.contenders}
    repeated = [row for c, runs in own.items() if (row := reproducibility(c, runs, heading.truth))]
    ratios = {row.contender: row.mean_ratio for row in repeated}
    written = own if Study.DEPTH in plan.studies else {}
    depths = [deep for c, runs in written.items() if (deep := depth(c, runs, heading.truth, ratios.get(c)))]
    return Results(
        heading,
        outcomes,
        accuracy(outcomes, heading.truth, heading.rules) if heading.truth and Study.ACCURACY in plan.studies else (),
        tuple(repeated),
        tuple(depths),
        tuple(correlations(depths)),
        tuple(warning for contender, runs in own.items() for warning in _warnings(contender, runs)),
    )


def _warnings(contender: Contender, outcomes: Sequence[TrialResult]) -> Iterator[str]:
    if failed := [outcome for outcome in outcomes if not outcome.stages]:
        yield (
            f"{contender.title} gave no graph in {len(failed)} of {counted(len(outcomes), 'run')}, which the figures "
            f"leave out. {failed[0].stopped}"
        )
    sent = [sampling for outcome in outcomes if outcome.trial.repeat for sampling in outcome.sampling]
    if any("temperature" not in sampling for sampling in sent):
        yield f"{contender.title}: the model takes no temperature, so it sampled at its provider's default."


def what_varies(plan: Plan) -> Iterator[str]:
    """What can and cannot differ between the repeated runs of each method in the plan."""
    sampled = f" A model samples at temperature {plan.temperature:g}, and no answer comes from the cache."
    consulted = can_write(contender.model for contender in plan.contenders if contender.model)
    yield f"The {plan.runs} runs of each method share one table and differ in seed.{sampled * consulted}"
    if Method.PAPER in plan.methods:
        yield "Paper: the model writes the whole graph, so the temperature can change every edge."
    if Contender(Method.FUSION, LIGHT_ADVISER) in plan.contenders:
        yield "The light adviser has no temperature: it gives the same answers in every run."
    if Method.FUSION in plan.methods and consulted:
        yield (
            "Fusion: the model says what comes first and the data find the links. Where it gives the probability "
            "of each answer, that is read instead of a sampled letter: the temperature may sharpen or flatten its "
            "votes, but alike in every run. Only the analysis, and the votes of a model that gives no probabilities, "
            "are sampled. A high ratio is therefore a property of the method, not evidence that the model is steady."
        )
    if Method.DATA in plan.methods:
        yield "Data only: there is no temperature. The seed changes where the search starts and any rows it draws."
    if Method.BOSS in plan.methods:
        yield "BOSS: the seed changes the order in which it moves the variables, and any rows drawn or cells filled."
    if baselines := [title for m, title in BASELINES.items() if m in plan.methods and m is not Method.BOSS]:
        yield f"{listed(baselines)}: deterministic, apart from a tiny seeded jitter and any rows drawn or cells filled."
