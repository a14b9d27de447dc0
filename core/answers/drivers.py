"""What drives an outcome: its variance, shared out among the noises upstream (intrinsic causal influence)."""

from dataclasses import replace

import numpy as np

from ..stats import thinned
from .context import QueryContext, hidden_cause_notes
from .flaws import Blanks, few_events, taken, tamed
from .mechanisms import CategoricalMechanism
from .noise_sample import even
from .questions import DriversQuestion
from .results import Answer, Chart, Value
from .scales import Cells, Outcome
from .shapley import Z95, Walks, ranked, samples_for, variance_over_draws
from .structural_model import fit_structural_model, rows_to_fit

_MOST_ROWS = 50_000
_NEGLIGIBLE = 0.5  # in percent
_STEADY = 0.6  # the correlation between a variable's own movement and its effect, for that effect to have a sign


def drivers(context: QueryContext, asked: DriversQuestion) -> Answer:
    outcome, graph = context.outcome(asked.outcome, asked.level), context.leading_to(asked.outcome)
    variables, cells = context.columns(graph.nodes)
    kept, warnings = tamed(context, cells, variables)
    cells, blanks = taken(cells, kept), Blanks.among(context, graph.nodes, kept)
    system = fit_structural_model(context, graph, variables, cells)
    names, random, (samples, repeated) = list(system.inputs), context.random, samples_for(system, context.table.rows)
    pools = {}
    for name, causes in system.inputs.items():
        if not isinstance(system.mechanisms[name], CategoricalMechanism):  # whose noise is uniform
            rows = rows_to_fit(cells, (name, *causes), variables)
            rows = thinned(rows, _MOST_ROWS)
            pools[name] = np.sort(system.noise(name, {n: cells[n][rows] for n in (name, *causes)}, np.zeros(len(rows))))

    def noises(places: Cells, pools: Cells) -> Cells:
        return {n: pools[n][(at * len(pools[n])).astype(int)] if n in pools else at for n, at in places.items()}

    context.watcher.status("Sharing out the variation", 0.4)
    walks = Walks(system, outcome, samples, random, context.watcher)
    start, end = (noises({name: even(samples, random) for name in names}, pools) for _ in range(2))
    steps = walks.steps(start, end)
    parts = steps * steps.sum(axis=0)  # the mean is twice the variable's part of the variance
    shares = _shares(steps)
    simulation = (parts - shares[:, None] * parts.sum(axis=0)).var(axis=1) / samples / (parts.sum(0).mean() ** 2 or 1)

    # Each draw also resamples the noises. It keeps to the same quantiles, so that it adds little chance of its own.
    places = [{name: even(2 * repeated, random) for name in names} for _ in range(2)]

    def redrawn(draw: int) -> np.ndarray:
        resampled = {name: pool[np.sort(random.integers(len(pool), size=len(pool)))] for name, pool in pools.items()}
        return _shares(walks.steps(noises(places[0], resampled), noises(places[1], resampled), draw))

    variances = simulation + variance_over_draws(redrawn, context.watcher)
    notes = {
        name: _direction(end[name] - start[name], step)
        for name, step, share in zip(names, steps, shares, strict=True)
        if share > 0.005 and not variables[name].levels
    }
    notes |= {
        fit.variable: "An exact formula: it only passes variation on" for fit in system.fits if fit.explained == 1
    }
    notes.setdefault(outcome.name, "")
    if shares[-1] > 1e-6:
        notes[outcome.name] = "Its own: not explained by anything in the graph"
    shares = shares.clip(0) / (shares.clip(0).sum() or 1)
    values = ranked(names, 100 * shares, 100**2 * variances, notes)
    values = tuple(map(_bounded, values))
    meaning = "A variable is credited with the variation that starts in it, and not with what it passes on."
    return Answer(
        asked,
        f"What drives {outcome.label}?",
        _headline(values, outcome),
        Chart.BARS,
        f"Share of the variation in {outcome.name} (%)",
        values,
        (*hidden_cause_notes(graph), *system.notes(outcome.name, cells), *outcome.notes, meaning),
        rows=len(kept),
        fits=system.fits,
    ).warning(*warnings, *blanks.warnings, *few_events(outcome, cells))


def _bounded(share: Value) -> Value:
    """A share is a square, so a small one is surer from below. Its interval is even on the scale of its root."""
    middle, variance = share.value / 100, ((share.high - share.value) / Z95 / 100) ** 2
    both = middle * (1 - middle)
    margin = Z95 * np.sqrt(np.sqrt(both**2 + variance / 2) - both)
    low, high = 100 * np.sin(np.clip(np.arcsin(np.sqrt(middle)) + np.array([-margin, margin]), 0, np.pi / 2)) ** 2
    return replace(share, low=min(float(low), share.value), high=max(float(high), share.value))


def _shares(steps: np.ndarray) -> np.ndarray:
    whole = steps.sum(axis=0)
    return steps @ whole / (whole @ whole or 1)


def _direction(moved: np.ndarray, step: np.ndarray) -> str:
    agreement = moved @ step / (np.sqrt((moved @ moved) * (step @ step)) or 1)
    return "" if abs(agreement) < _STEADY else f"More of it {'raises' if agreement > 0 else 'lowers'} the outcome"


def _headline(values: tuple[Value, ...], outcome: Outcome) -> str:
    others = [value for value in values if value.label != outcome.name]
    if not others:
        return f"Nothing in the graph leads to {outcome.name}, so all of its variation is its own."
    first, own = others[0], next(value.value for value in values if value.label == outcome.name)
    rest = f" The graph leaves {own:.0f}% unexplained." if own >= _NEGLIGIBLE else ""
    if first.value < _NEGLIGIBLE:
        return f"None of its causes accounts for even 1% of the variation in {outcome.name}."
    if first.low < _NEGLIGIBLE and first.value < own:
        return f"No driver of {outcome.name} stands out from chance; the largest is {first.label}.{rest}"
    second = others[1] if others[1:] else None
    if second and first.value - second.value < np.hypot(first.value - first.low, second.high - second.value):
        both = f"{first.label} ({first.value:.0f}%) and {second.label} ({second.value:.0f}%)"
        return f"{both} account for the most variation in {outcome.name}; the data cannot rank the two.{rest}"
    return (
        f"{first.label} is the main driver: {first.value:.0f}% of the variation in {outcome.name} starts there.{rest}"
    )
