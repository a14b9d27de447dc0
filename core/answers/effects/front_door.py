"""The effect through the front door: follow it down the graph, while the cause stands in for what is hidden."""

import numpy as np

from ...stats.regression.fitting import DRAWS
from ...stats.regression.solving import solve
from ...wording import listed
from ..context import QueryContext
from ..noise_sample import NoiseSample, cycled
from ..structural_model import fit_structural_model
from .learners import features_of
from .response import Response
from .study import Estimate, Study

_MOST_SIMULATED = 3_000


def front_door(context: QueryContext, study: Study, through: tuple[str, ...]) -> Estimate:
    """The study holds every other variable that leads to the outcome."""
    cause, outcome = study.contrast.cause, study.contrast.outcome
    graph = context.leading_to(outcome.name)
    variables, cells = context.columns(graph.nodes)
    cells = {name: column[study.rows] for name, column in cells.items()} | {cause.name: study.x}
    system = fit_structural_model(context, graph, variables, cells, moved=[cause.name])
    rows = np.arange(len(study.x))
    picks = cycled(rows, _MOST_SIMULATED if system.by_chance else min(len(rows), _MOST_SIMULATED), context.random)
    sample = NoiseSample(system, cells, picks, context.random)
    noises = [sample.noises(draw) for draw in range(DRAWS + 1)]

    def under(values: np.ndarray) -> np.ndarray:
        context.watcher.checkpoint()
        runs = (system.run(noise, draw, setters={cause.name: lambda _: values}) for draw, noise in enumerate(noises))
        return np.array([outcome.of(run[outcome.name]) for run in runs]).T

    lever, influence = _straight_influence(study, graph.descendants(cause.name), through)
    response = Response(study.contrast, study.x[picks], under, len(rows), len(rows) - len(system.inputs))
    response = response.clustered(influence, lever, study.groups)
    note = (
        f"A hidden common cause rules out adjusting, so the effect is traced through {listed(through)} (the "
        "front door). That holds only if all of the effect passes that way, out of the hidden cause's reach."
    )
    return Estimate(
        study,
        response.effect(),
        lambda rows: front_door(context, study.taken(rows), through).value,
        influence,
        lever**2,
        response.curve,
        system.fits,
        notes=(note,),
    )


def _straight_influence(study: Study, later: set[str], through: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
    """The lever, and each row's influence, were every relation a straight line: of two slopes, whose product it is."""

    def terms(wanted: set[str]) -> np.ndarray:
        places = [place for place, name in enumerate(study.names) if name in wanted]
        features = features_of([study.columns[p] for p in places], [study.levelled[p] for p in places], len(study.x))
        return features.terms[:, : features.always].astype(float)

    def left(design: np.ndarray, values: np.ndarray) -> np.ndarray:
        return solve(design, values, "linear").residuals

    earlier, mediators = np.c_[np.ones(len(study.x)), terms(set(study.names) - later)], terms(set(through))
    whole = solve(np.c_[mediators, earlier, study.x], study.y, "linear")
    carried = mediators @ whole.coefficients[: mediators.shape[1]]
    lever, own = left(earlier, study.x), left(np.c_[earlier, study.x], carried)
    slope = lever @ carried / (lever @ lever)
    return lever, lever * own / (lever @ lever) + slope * own * whole.residuals / (own @ own or 1)
