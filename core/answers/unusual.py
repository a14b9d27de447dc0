"""Why one row is unusual: the outcome's distance from its average, shared out among that row's noises."""

import numpy as np

from ..data import Table
from ..errors import InputError
from ..wording import listed
from .context import QueryContext, hidden_cause_notes, row_of
from .noise_sample import NoiseSample, cycled, filled
from .questions import UnusualQuestion
from .results import Answer, Chart, Value
from .scales import Outcome, outcome_of, scale_of
from .shapley import Walks, adding_up, average, ranked, samples_for, variance_over_draws
from .structural_model import fit_structural_model

_ORDINARY = 0.1  # a row is not unusual if this share of the rows lie as far out


def unusual(context: QueryContext, asked: UnusualQuestion) -> Answer:
    outcome, graph = context.outcome(asked.outcome, asked.level), context.leading_to(asked.outcome)
    variables, cells = context.columns(graph.nodes)
    table = context.other() if asked.in_second else context.table
    row, where = row_of(table, asked.row, variables), f"row {asked.row:,}" + f" of {table.name}" * asked.in_second
    if np.isnan(row[outcome.name][0]):
        raise InputError(f"There is no usable {outcome.name} in {where}. Choose another row.")
    if outcome.level and not asked.level:  # what needs explaining is the level that the row has
        outcome = outcome_of(outcome.variable, str(outcome.variable.setting(row[outcome.name][0])))
    system = fit_structural_model(context, graph, variables, cells)
    row, gaps = filled(system, row, cells, variables)
    names, random, (samples, repeated) = list(system.inputs), context.random, samples_for(system, context.table.rows)

    context.watcher.status("Tracing the row back", 0.4)
    seen = outcome.of(cells[outcome.name])
    rows = np.flatnonzero(np.isfinite(seen))
    samples = samples // len(rows) * len(rows) or samples
    usual = NoiseSample(system, cells, cycled(rows, samples, random), random)
    this = NoiseSample(system, row, np.zeros(samples, int), random)
    walks = Walks(system, outcome, samples, random, context.watcher)
    steps = walks.steps(usual.noises(), this.noises())

    def redrawn(draw: int) -> np.ndarray:
        return walks.steps(usual.noises(draw, repeated), this.noises(draw, repeated), draw).mean(axis=1)

    sampling = steps.var(axis=1) / min(samples, len(rows))
    variances = sampling + variance_over_draws(redrawn, context.watcher)
    value, start = float(outcome.of(row[outcome.name])[0]), average("Average", seen[rows])
    parts = adding_up(steps.mean(axis=1), value - start.value, sampling)
    values = ranked(names, parts, variances, {name: f"Is {variables[name].written(row[name][0])}" for name in names})

    caveats = [*gaps, *hidden_cause_notes(graph), *system.notes(outcome.name, cells), *outcome.notes]
    outside = [n for n in names[:-1] if not np.nanmin(cells[n]) <= row[n][0] <= np.nanmax(cells[n])]
    if outside:
        caveats.insert(
            0, f"The row lies outside the table's range in {listed(outside, 5)}; the fits are extended there."
        )
    beyond = float(np.mean(seen[rows] >= value if value >= start.value else seen[rows] <= value))
    if beyond >= _ORDINARY:
        caveats.insert(0, f"This row is not very unusual: {beyond:.0%} of the rows lie as far out on that side.")
    return Answer(
        asked,
        f"Why is {outcome.name} unusual in {where}?",
        _headline(outcome, outcome.variable.written(row[outcome.name][0]), value, start.value, values),
        Chart.WATERFALL,
        f"Contribution to {outcome.measure}",
        values,
        tuple(caveats),
        start,
        Value(f"Row {asked.row:,}", value, value, value),
        rows=len(rows),
        fits=system.fits,
    )


def _headline(outcome: Outcome, written: str, value: float, mean: float, values: tuple[Value, ...]) -> str:
    if outcome.scores is not None and not outcome.level and outcome.variable.numerals is None:
        written += f" (step {value:.0f})"
    usual = f"as in {outcome.written(mean)} of the rows" if outcome.level and value else ""
    opening = f"{outcome.name} is {written} here, {usual or f'against {outcome.written(mean)} on average'}."
    root = max(values, key=lambda part: part.value * np.sign(value - mean))
    amount = outcome.amount(root.value, signed=True)
    if root.label == outcome.name:
        return f"{opening} The largest part ({amount}) arose in {outcome.name} itself: its causes do not explain it."
    return f"{opening} The main root cause is {root.label} ({amount})."


def most_unusual(table: Table, name: str, count: int = 10) -> list[int]:
    """The rows, from 1, whose value is rarest or lies farthest from the middle."""
    variable = scale_of(table, name)
    values = variable.cells(table)
    rows = np.flatnonzero(np.isfinite(values))
    if not len(rows):
        return []
    seen = values[rows]
    distance = -np.bincount(seen.astype(int))[seen.astype(int)] if variable.levels else np.abs(seen - np.median(seen))
    return table.row_numbers[rows[np.argsort(-distance, kind="stable")[:count]]].tolist()
