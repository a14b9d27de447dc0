"""Estimators of an effect. Each gives a response: the outcome in each row, had the cause been set to some value."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from ..graph import Estimand
from ..stats import Variable, serial_correlation, thinned
from ..stats.regression.fitting import DRAWS, Regression, standard_draws
from ..stats.regression.solving import solve
from ..stats.regression.terms import TermBuilder
from ..wording import listed
from .context import QueryContext
from .noise_sample import NoiseSample, cycled
from .results import MechanismFit, Value
from .scales import Outcome, Scale
from .shapley import around
from .structural_model import fit_structural_model, rows_to_fit

_MOST_FITTED, _MOST_AVERAGED, _MOST_SIMULATED = 200_000, 20_000, 3_000
_DETERMINED, _NEARLY_DETERMINED = 0.9999, 0.95
_WEAK_INSTRUMENT = 10


class Inestimable(Exception):
    """The graph offers a route, but these rows cannot take it. The message is a clause that says why."""


@dataclass(frozen=True, eq=False)
class Response:
    causes: np.ndarray
    """The cause as observed, in the rows that are averaged over."""
    under: Callable[[np.ndarray], np.ndarray]
    """Rows by draws."""
    rows: int
    freedom: int
    linear: bool = False
    fits: tuple[MechanismFit, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def quantile(self) -> float:
        return float(stdtrit(max(self.freedom, 1), 0.975))

    def at(self, code: float) -> np.ndarray:
        return self.under(np.full(len(self.causes), code))

    def summary(self, label: str, outcomes: np.ndarray) -> Value:
        """The average of rows by draws. Its interval allows for the fit, and for which rows happened to be seen."""
        means = outcomes.mean(axis=0)
        variance = means[1:].var() + outcomes[:, 0].var() / min(self.rows, len(outcomes))
        return around(label, means[0], variance, quantile=self.quantile)


def _columns(
    context: QueryContext, names: tuple[str, ...], outcome: Outcome
) -> tuple[list[np.ndarray], list[bool], np.ndarray]:
    variables, cells = context.columns((*names, outcome.name))
    rows = rows_to_fit(cells, list(cells), variables)
    rows = thinned(rows, _MOST_FITTED)
    if np.ptp(cells[names[0]][rows]) == 0:
        raise Inestimable(f"{names[0]} never changes in the rows that have {listed(cells)} filled in")
    levelled = [bool(variables[name].levels) for name in names]
    return [cells[name][rows] for name in names], levelled, outcome.of(cells[outcome.name][rows])


def adjusted(context: QueryContext, cause: Scale, outcome: Outcome, given: tuple[str, ...]) -> Response:
    """Regress the outcome on the cause and the adjustment set, then average over that set (the g-formula)."""
    columns, levelled, y = _columns(context, (cause.name, *given), outcome)
    x, notes, also = columns[0], [], []
    if given:
        # A term that predicts the cause can confound, even if its bearing on the outcome is hard to see.
        two = len(np.unique(x)) == 2
        target = (x == x.max()) * 1.0 if two or cause.kind == "categorical" else x
        assignment = context.fitter.fit(columns[1:], levelled[1:], target, binary=target is not x)
        also = [tuple((place + 1, shape, at) for place, shape, at in term) for term in assignment.terms]
        notes += _overlap(assignment, columns[1:], cause.name, given, two or target is x)
    fit = context.fitter.fit(columns, levelled, y, binary=bool(outcome.level), eager=True, also=also)
    if not fit.exact and serial_correlation(Variable("errors", fit.errors)) > 0:
        notes.append("Neighbouring rows resemble each other, as in a time series, so the interval may be too narrow.")
    rows = thinned(np.arange(len(y)), _MOST_AVERAGED)
    others = [column[rows] for column in columns[1:]]
    return Response(
        x[rows],
        lambda values: fit.predictions([values, *others]),
        len(y),
        len(y) - len(fit.terms) - 1,
        fit.family == "linear" and fit.straight,
        (MechanismFit(outcome.name, "flexible curve" if fit.form == "causes interact" else fit.form, fit.explained),),
        tuple(notes),
    )


def _overlap(fit: Regression, columns: list[np.ndarray], cause: str, given: tuple[str, ...], whole: bool) -> list[str]:
    if fit.explained >= _DETERMINED and whole:
        raise Inestimable(f"{cause} is fixed by {listed(given)} in these rows, so their effects cannot be told apart")
    one_sided = fit.family == "logit" and np.mean(np.abs(fit.predict(columns) - 0.5) > 0.49) > 0.2
    if fit.explained < _NEARLY_DETERMINED and not one_sided:
        return []
    return [f"{cause} seldom varies among rows that are alike in {listed(given)}, so this leans on the fitted curve."]


def two_stage_least_squares(
    context: QueryContext, cause: Scale, outcome: Outcome, estimand: Estimand | None = None
) -> Response:
    """The plain slope; or, given a route with an instrument, the slope by two-stage least squares."""
    others = (*estimand.through, *estimand.adjusted_for) if estimand else ()
    if len(cause.levels) > 2:
        raise Inestimable(f"one instrument cannot tell apart the {len(cause.levels)} levels of {cause.name}")
    columns, levelled, y = _columns(context, (cause.name, *others), outcome)
    x, basis, notes = columns[0], TermBuilder(columns, levelled), []
    controls = [term for place in range(2, len(columns)) for term in basis.main(place)]

    def left_by(terms: list, values: np.ndarray) -> np.ndarray:
        return solve(basis.design(terms, columns, len(y)), values - values.mean(), "linear").residuals

    x_left, y_left = left_by(controls, x), left_by(controls, y)
    lever = x_left
    if estimand:
        unexplained = left_by([*controls, *basis.main(1)], x)
        lever = x_left - unexplained
        if lever @ lever <= _WEAK_INSTRUMENT * len(basis.main(1)) * unexplained.var():
            raise Inestimable(f"{others[0]} could serve as an instrument, but it moves {cause.name} too little")
        notes.append(
            f"A hidden common cause rules out adjusting, so {others[0]} serves as an instrument. That holds only if it "
            f"reaches {outcome.name} through {cause.name} alone, and if the effect is one straight line for all."
        )
    slope, freedom = lever @ y_left / (lever @ x_left), len(y) - len(controls) - 2
    error = np.linalg.norm(lever * (y_left - slope * x_left)) / (lever @ x_left) * len(y) / freedom
    slopes, rows = slope + error * standard_draws(1, context.random), thinned(np.arange(len(y)), _MOST_AVERAGED)
    return Response(
        x[rows], lambda at: y[rows, None] + (at - x[rows])[:, None] * slopes, len(y), freedom, True, notes=tuple(notes)
    )


def front_door(context: QueryContext, cause: Scale, outcome: Outcome, estimand: Estimand) -> Response:
    """Follow the change down the graph, while the cause's observed value stands in for what is hidden."""
    graph = context.leading_to(outcome.name)
    variables, cells = context.columns(graph.nodes)
    system = fit_structural_model(context, graph, variables, cells, moved=[cause.name])
    rows = np.flatnonzero(np.isfinite(cells[cause.name]))
    picks = cycled(rows, _MOST_SIMULATED if system.by_chance else min(len(rows), _MOST_SIMULATED), context.random)
    sample = NoiseSample(system, cells, picks, context.random)
    noises = [sample.noises(draw) for draw in range(DRAWS + 1)]

    def under(values: np.ndarray) -> np.ndarray:
        context.watcher.checkpoint()
        runs = (system.run(noise, draw, setters={cause.name: lambda _: values}) for draw, noise in enumerate(noises))
        return np.array([outcome.of(run[outcome.name]) for run in runs]).T

    note = (
        f"A hidden common cause rules out adjusting, so the effect is traced through {listed(estimand.through)} (the "
        "front door). That holds only if all of the effect passes that way, out of the hidden cause's reach."
    )
    freedom = len(rows) - len(system.inputs)
    return Response(cells[cause.name][picks], under, len(rows), freedom, fits=system.fits, notes=(note,))
