"""Why an average changed: the difference between two sets of rows, shared out among the mechanisms that made it."""

from dataclasses import replace

import numpy as np

from ..data import Kind, Table
from ..errors import InputError
from ..stats import thinned
from ..wording import counted, listed
from .context import QueryContext, hidden_cause_notes
from .noise_sample import NoiseSample, cycled
from .questions import ChangeQuestion, Rows
from .results import Answer, Chart, Value
from .scales import Cells, Outcome, Scale, outcome_of, scale_of
from .shapley import Z95, Walks, adding_up, average, ranked, samples_for, variance_over_draws
from .structural_model import StructuralModel, fit_structural_model

_FEWEST_ROWS = 3
_POOR_OVERLAP = 0.5


def change(context: QueryContext, asked: ChangeQuestion) -> Answer:
    context.variable(asked.outcome)
    graph = context.leading_to(asked.outcome)
    variables, sides, labels = _sides(context, asked, graph.nodes)
    outcome = outcome_of(variables[asked.outcome], asked.level)
    scores = [outcome.of(side[outcome.name]) for side in sides]
    usable = [np.flatnonzero(np.isfinite(side)) for side in scores]
    for label, rows in zip(labels, usable, strict=True):
        if len(rows) < _FEWEST_ROWS:
            found = counted(len(rows), "row")
            raise InputError(
                f"There is too little to compare: {found} with {outcome.name} for {label}. Choose more rows."
            )
    both = {name: np.concatenate([side[name] for side in sides]) for name in variables}
    periods = np.repeat((0.0, 1.0), [len(side) for side in scores])
    system = fit_structural_model(context, graph, variables, both, periods)

    context.watcher.status("Sharing out the change", 0.4)
    names, random, (samples, repeated) = list(system.inputs), context.random, samples_for(system, max(map(len, usable)))
    picks = [cycled(thinned(rows, samples // 3), samples, random) for rows in usable]
    before, after = (NoiseSample(system, sides[period], picks[period], random, period) for period in (0, 1))
    walks = Walks(system, outcome, samples, random, context.watcher)
    steps = walks.steps(before.noises(), after.noises())

    def redrawn(draw: int) -> np.ndarray:
        return walks.steps(before.noises(draw, repeated), after.noises(draw, repeated), draw).mean(axis=1)

    sampling = _sampling(steps, picks[0], before) + _sampling(steps, picks[1], after)
    variances = sampling + variance_over_draws(redrawn, context.watcher)
    start, end = (average(label, side[rows]) for label, side, rows in zip(labels, scores, usable, strict=True))
    parts = adding_up(steps.mean(axis=1), end.value - start.value, sampling)
    notes = {
        name: "Within chance"
        if abs(part) <= Z95 * np.sqrt(variance)
        else "Changed by more than its causes explain"
        if system.inputs[name]
        else "Its own values changed"
        for name, part, variance in zip(names, parts, variances, strict=True)
    }
    notes |= {f.variable: "The same exact formula" for f in system.fits if f.explained == 1}
    notes |= dict.fromkeys(system.changed, "Responds differently to its causes")
    values = ranked(names, parts, variances, notes)
    caveats = (*_overlap(system, sides, variables), *hidden_cause_notes(graph), *system.notes(outcome.name, both))
    return Answer(
        asked,
        f"Why did {outcome.label} change from {labels[0]} to {labels[1]}?",
        _headline(outcome, start, end, values),
        Chart.WATERFALL,
        f"Contribution to the average of {outcome.measure}",
        values,
        (*caveats, *outcome.notes),
        start,
        end,
        rows=sum(map(len, usable)),
        fits=system.fits,
    )


def _sides(
    context: QueryContext, asked: ChangeQuestion, names: tuple[str, ...]
) -> tuple[dict[str, Scale], list[Cells], list[str]]:
    variables, cells = context.columns(names)
    if asked.before and asked.after:
        (first, before), (second, after) = (_chosen(context.table, rows) for rows in (asked.before, asked.after))
        if shared := int((first & second).sum()):
            raise InputError(f"The two sides share {counted(shared, 'row')}. Choose sides that do not overlap.")
        return variables, [{name: cells[name][rows] for name in names} for rows in (first, second)], [before, after]
    if asked.before or asked.after:
        raise InputError("A comparison needs two sides. Say which rows come before and which after.")
    other = context.other()
    for name, variable in variables.items():
        other.column(name)
        if new := variable.new_levels(other):
            if len(new) > max(len(variable.levels), 20):
                raise InputError(
                    f"{name} has {len(new):,} new values in {other.name}. Give it one kind in both tables."
                )
            variables[name] = replace(variable, levels=(*variable.levels, *new))
    labels = [context.table.name, other.name + " (second)" * (other.name == context.table.name)]
    return variables, [cells, {name: variable.cells(other) for name, variable in variables.items()}], labels


def _chosen(table: Table, rows: Rows) -> tuple[np.ndarray, str]:
    """Which rows these are, and a name for them."""
    variable = scale_of(table, rows.column) if rows.column else Scale("rows", Kind.COUNT)
    values = variable.cells(table) if rows.column else table.row_numbers.astype(float)
    if rows.levels:
        named = " or ".join(rows.levels) if len(rows.levels) < 4 else listed(rows.levels, 3)
        return np.isin(values, [variable.code(level) for level in rows.levels]), f"{variable.name} {named}"
    low = np.nanmin(values) if rows.low is None else variable.code(rows.low)
    high = np.nanmax(values) if rows.high is None else variable.code(rows.high)
    dated = variable.kind is Kind.DATE
    if dated and (rows.high is None or high % 1 == 0):  # a last day counts whole
        values, low, high = np.floor(values), np.floor(low), np.floor(high)
    ends = " – ".join(dict.fromkeys(variable.written(end, 6).replace(",", "") for end in (low, high)))
    return (values >= low) & (values <= high), ends if dated else f"{variable.name} {ends}"


def _sampling(steps: np.ndarray, picks: np.ndarray, sample: NoiseSample) -> np.ndarray:
    """The variance of each part that comes from having only these rows of one side."""
    _, rows, counts = np.unique(picks, return_inverse=True, return_counts=True)
    means = np.array([np.bincount(rows, step) / counts for step in steps])
    # A row's mean also holds the chance of the few partners that it met, which is taken out again.
    within = ((steps - means[:, rows]) ** 2).sum(axis=1) / (len(picks) - len(counts))
    between = np.maximum(means.var(axis=1, ddof=1) - within * np.mean(1 / counts), 0)
    return between / len(counts) / np.array(list(sample.known.values())) + within / len(picks) / 2


def _overlap(system: StructuralModel, sides: list[Cells], variables: dict[str, Scale]) -> list[str]:
    apart = []
    for name in sorted({cause for causes in system.inputs.values() for cause in causes}):
        before, after = (side[name][np.isfinite(side[name])] for side in sides)
        if variables[name].levels:
            inside = min(np.isin(after, before).mean(), np.isin(before, after).mean())
        else:
            ranges = ((a, *np.quantile(b, (0.025, 0.975))) for a, b in ((after, before), (before, after)))
            inside = min(np.mean((values >= low) & (values <= high)) for values, low, high in ranges)
        if inside < _POOR_OVERLAP:
            apart.append(name)
    return [
        f"The two sides barely overlap in {listed(apart, 5)}. How the change divides between "
        f"{'these' if apart[1:] else 'it'} and the variables that follow rests on extending the fitted curves."
    ] * bool(apart)


def _headline(outcome: Outcome, start: Value, end: Value, values: tuple[Value, ...]) -> str:
    moved, subject = end.value - start.value, outcome.label if outcome.level else f"average {outcome.name}"
    subject = subject[0].upper() + subject[1:]
    if not moved:
        opening = f"{subject} stayed at {outcome.written(start.value)}"
    else:
        ends = f"from {outcome.written(start.value)} to {outcome.written(end.value)}"
        opening = f"{subject} {'rose' if moved > 0 else 'fell'} by {outcome.amount(abs(moved))}, {ends}"
        if abs(moved) <= np.hypot(start.high - start.value, end.high - end.value):
            opening += ", which could be chance"
    clear = [value for value in values if value.low > 0 or value.high < 0]
    if not clear:
        return f"{opening}. No single variable stands out."
    main = next((value for value in clear if value.value * moved > 0), clear[0])
    source = f"{main.label} itself" if main.label == outcome.name else main.label
    sentence = f"{opening}. The largest clear part comes from {source} ({outcome.amount(main.value, True)})"
    against = next((v for v in clear if v.value * main.value < 0 and abs(v.value) > abs(main.value) / 5), None)
    return sentence + (
        f"; {against.label} pulled the other way ({outcome.amount(against.value, True)})." if against else "."
    )
