"""What if: each row is run again with its own noises, but with some variables set or shifted."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..data import Kind
from ..errors import InputError
from ..graph import confounded_children, latent_projection
from ..stats import thinned
from ..wording import listed
from .context import QueryContext, row_of
from .mechanisms import ContinuousMechanism
from .noise_sample import NoiseSample, cycled, filled
from .questions import Intervention, WhatIfQuestion
from .results import Answer, Chart, Flow, Value
from .scales import Cells, Outcome, Scale, outcome_of
from .shapley import around, variance_over_draws
from .structural_model import Setter, StructuralModel, fit_structural_model
from .words import number

_SAMPLES, _REPEATED = 40_000, 2_000
_NOTABLY_OUTSIDE = 0.05
_MOST_WARNINGS = 2
_MUCH_LESS_SURE = 5


def what_if(context: QueryContext, asked: WhatIfQuestion) -> Answer:
    outcome, moved = context.outcome(asked.outcome, asked.level), [change.variable for change in asked.changes]
    if not moved or len(set(moved)) < len(moved) or outcome.name in moved:
        raise InputError(f"Choose one or more variables to change, each once, and not {outcome.name} itself.")
    setters = {change.variable: _setter(context.varying(change.variable), change) for change in asked.changes}
    changes = listed(_worded(context.variable(change.variable), change) for change in asked.changes)
    question = f"What if {changes}, {'for everyone' if asked.row is None else f'in row {asked.row:,}'}?"
    whole = latent_projection(context.graph)
    reached = set(moved).union(*map(whole.descendants, moved))
    graph = context.leading_to(outcome.name, *reached)
    if graph.bidirected:  # keep to what the outcome needs, which may be identified where the rest is not
        graph = whole.among({*context.leading_to(outcome.name).nodes, *moved})
    for name in moved:
        if tied := confounded_children(graph, name):
            why = f"something unmeasured ties {name} to {listed(tied)}, so its effect cannot be told from that"
            return Answer(asked, question, f"The data cannot answer this: {why}.", Chart.NONE)

    variables, cells = context.columns(graph.nodes)
    system = fit_structural_model(context, graph, variables, cells, moved=moved)
    context.watcher.status("Running the change through the graph", 0.4)
    system, base, caveats = _subjects(context, system, variables, cells, asked.row)
    rows = len(base[outcome.name])
    used = min(rows, _SAMPLES)
    size = _SAMPLES // used * used if system.by_chance else used
    sample = NoiseSample(system, base, cycled(thinned(np.arange(rows), used), size, context.random), context.random)

    def both_worlds(draw: int, first: int | None = None) -> tuple[Cells, Cells]:
        noises = sample.noises(draw, first)
        return system.run(noises, draw), system.run(noises, draw, setters=setters)

    before, after = both_worlds(0)
    shown = [name for name in system.inputs if name in reached or name == outcome.name]
    readings = [outcome if n == outcome.name else _reading(variables[n], before[n], after[n]) for n in shown]

    def differences(before: Cells, after: Cells) -> np.ndarray:
        return np.array([reading.of(after[reading.name]) - reading.of(before[reading.name]) for reading in readings])

    shifts = differences(before, after)
    variances = variance_over_draws(lambda d: differences(*both_worlds(d, _REPEATED)).mean(axis=1), context.watcher)
    variances += shifts.var(axis=1) / (used if asked.row is None else size)
    values, flow = [], []
    for reading, shift, variance in zip(readings, shifts.mean(axis=1), variances, strict=True):
        name, was = reading.name, float(np.nanmean(reading.of(base[reading.name])))
        becomes = float(reading.of(after[name]).mean()) if name in moved and np.ptp(after[name]) == 0 else was + shift
        becomes = float(np.clip(becomes, 0, 1) if reading.level else becomes)
        label = f"{name}: share “{reading.level}”" if reading.level else name
        written = variables[name].written if variables[name].kind is Kind.DATE else reading.written
        values.append(around(label, becomes - was, variance, f"From {written(was)} to {written(becomes)}"))
        flow.append(Flow(name, label, was, becomes, name in moved))
    place = shown.index(outcome.name)
    headline = _headline(outcome, values[place], flow[place], asked.row is None, outcome.name in reached)
    outside = list(_outside([n for n in shown if n in moved or graph.children(n)], variables, cells, after))
    if outside:
        outside = [f"{' '.join(outside[:_MOST_WARNINGS])} The data say nothing about what happens there."]
    else:
        outside = _unfamiliar(system, [n for n in shown if n not in moved], before, after)
    return Answer(
        asked,
        question,
        headline,
        Chart.TABLE,
        "Change",
        tuple(values),
        (*outside, *caveats, *system.notes(outcome.name, cells), *outcome.notes),
        flow=tuple(flow),
        rows=context.table.rows,
        fits=system.fits,
    )


def _subjects(
    context: QueryContext, system: StructuralModel, variables: dict[str, Scale], cells: Cells, row: int | None
) -> tuple[StructuralModel, Cells, list[str]]:
    if row is None:
        return system, cells, []
    base, gaps = filled(system, row_of(context.table, row, variables), cells, variables)
    mechanisms = {
        name: m.proportional() if isinstance(m, ContinuousMechanism) else m for name, m in system.mechanisms.items()
    }
    assumed = "This assumes that whatever else was particular to the row stays as it was, which no data can check."
    return replace(system, mechanisms=mechanisms), base, [*gaps, assumed]


def _setter(variable: Scale, change: Intervention) -> Setter:
    if change.how == "set":
        code = variable.code(change.value)
        return lambda values: np.full(values.shape, code)
    if variable.levels or (variable.kind is Kind.DATE and change.how == "percent"):
        raise InputError(f"{variable.name} cannot be shifted in that way. Set it to a value instead.")
    amount = Scale(variable.name, Kind.CONTINUOUS).code(change.value)
    return lambda values: values + amount if change.how == "shift" else values * (1 + amount / 100)


def _worded(variable: Scale, change: Intervention) -> str:
    if change.how == "set":
        return f"{variable.name} were {variable.written(variable.code(change.value), 6)}"
    amount = float(change.value)
    unit = "%" if change.how == "percent" else " days" * (variable.kind is Kind.DATE)
    return f"{variable.name} were {number(abs(amount), digits=6)}{unit} {'lower' if amount < 0 else 'higher'}"


def _reading(variable: Scale, before: np.ndarray, after: np.ndarray) -> Outcome:
    """A variable with levels is followed through the level that gains most."""
    if not variable.levels:
        return Outcome(variable)
    was, becomes = (np.bincount(side.astype(int), minlength=len(variable.levels)) for side in (before, after))
    return outcome_of(variable, variable.levels[int((becomes - was).argmax())])


def _outside(names: list[str], variables: dict[str, Scale], cells: Cells, after: Cells) -> Iterator[str]:
    for name in names:
        low, high, written = np.nanmin(cells[name]), np.nanmax(cells[name]), variables[name].written
        slack = 1e-6 * (high - low)
        share = np.mean((after[name] < low - slack) | (after[name] > high + slack))
        if share >= _NOTABLY_OUTSIDE:
            where = "" if share > 0.995 else f" in {share:.0%} of the rows"
            yield f"{name} goes outside the observed range ({written(low)} to {written(high)}){where}."


def _unfamiliar(system: StructuralModel, names: list[str], before: Cells, after: Cells) -> list[str]:
    """Values can each be in range and still never have been seen together. There, a fit is far less sure."""
    for name in names:
        mechanism, causes = system.mechanisms[name], system.inputs[name]
        if isinstance(mechanism, ContinuousMechanism) and causes[1:] and not mechanism.regression.exact:
            worlds = ([world[cause][:_REPEATED] for cause in causes] for world in (before, after))
            was, becomes = (np.median(mechanism.regression.predictions(world).std(axis=1)) for world in worlds)
            if becomes > _MUCH_LESS_SURE * was:
                return [f"The data seldom show {listed(causes)} together at these values, so {name} is partly a guess."]
    return []


def _headline(outcome: Outcome, shift: Value, flow: Flow, everyone: bool, reached: bool) -> str:
    if not reached:
        return f"Nothing would happen to {outcome.name}: the graph has no path to it from what you changed."
    subject = outcome.label.replace("the", "The", 1) if outcome.level else "Average " * everyone + outcome.name
    interval = outcome.interval(shift.low, shift.high)
    ends = f"from {outcome.written(flow.before)} to {outcome.written(flow.after)}"
    return f"{subject} would go {ends}, a change of {outcome.amount(shift.value, True)} ({interval})."
