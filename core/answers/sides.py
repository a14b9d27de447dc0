"""The two sets of rows that a change compares."""

from dataclasses import replace

import numpy as np

from ..data import Kind, Table
from ..errors import InputError
from ..wording import counted, listed
from .context import QueryContext
from .flaws import copies_note, left_out, taken, wild_cells
from .questions import ChangeQuestion, Rows
from .results import Value
from .scales import Cells, Outcome, Scale, scale_of
from .structural_model import StructuralModel, barely_overlap


def two_sides(
    context: QueryContext, asked: ChangeQuestion, names: tuple[str, ...]
) -> tuple[dict[str, Scale], list[Cells], list[str], list[np.ndarray]]:
    """The variables; and for each side its cells, its name, and the places of its rows in their table."""
    variables, cells = context.columns(names)
    if asked.before and asked.after:
        (first, before), (second, after) = (chosen_rows(context.table, rows) for rows in (asked.before, asked.after))
        if shared := int((first & second).sum()):
            raise InputError(f"The two sides share {counted(shared, 'row')}. Choose sides that do not overlap.")
        places = [np.flatnonzero(first), np.flatnonzero(second)]
        return variables, [taken(cells, rows) for rows in places], [before, after], places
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
    sides = [cells, {name: variable.cells(other) for name, variable in variables.items()}]
    return variables, sides, labels, [np.arange(context.table.rows), np.arange(other.rows)]


def chosen_rows(table: Table, rows: Rows) -> tuple[np.ndarray, str]:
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


def without_copies(
    context: QueryContext, asked: ChangeQuestion, sides: list[Cells], places: list[np.ndarray]
) -> tuple[list[Cells], list[np.ndarray], list[str]]:
    """And a note if there were any."""
    tables = (context.table, context.table if asked.before else context.other())
    kept = [np.isin(rows, table.originals) for rows, table in zip(places, tables, strict=True)]
    if not all(map(np.any, kept)):  # one side is a copy of the other
        return sides, places, []
    note = copies_note(sum(int((~rows).sum()) for rows in kept))
    return list(map(taken, sides, kept)), [rows[keep] for rows, keep in zip(places, kept, strict=True)], note


def tamed_sides(
    context: QueryContext,
    sides: list[Cells],
    variables: dict[str, Scale],
    outcome: Outcome,
    places: list[np.ndarray],
    tables: list[str] | None,
) -> tuple[list[Cells], list[np.ndarray], list[str]]:
    """Without the rows that are wild within their own side. They may be real, so the change with them is given too."""
    found = [wild_cells(side, variables) for side in sides]
    if not (names := list(dict.fromkeys(name for _, names in found for name in names))):
        return sides, places, []
    rows = [rows[wild] for rows, (wild, _) in zip(places, found, strict=True)]
    if tables:
        where = listed(f"{context.rows_named(r)} of {table}" for r, table in zip(rows, tables, strict=True) if len(r))
    else:
        where = context.rows_named(np.concatenate(rows))
    before, after = (float(np.nanmean(outcome.of(side[outcome.name]))) for side in sides)
    warning = f"{left_out(where, names)} With every row, the change is {outcome.amount(after - before, True)}."
    kept = [~wild for wild, _ in found]
    return list(map(taken, sides, kept)), [rows[keep] for rows, keep in zip(places, kept, strict=True)], [warning]


def overlap_warnings(
    system: StructuralModel, sides: list[Cells], variables: dict[str, Scale], parts: tuple[Value, ...], divider: str
) -> list[str]:
    """Beyond the values that both sides share, a variable that changed looks like one that bends."""
    causes = {cause for causes in system.inputs.values() for cause in causes} - {divider}
    apart = [n for n in system.inputs if n in causes and barely_overlap(sides[0][n], sides[1][n], variables[n])]
    for part in parts:
        notable = abs(part.value) > abs(parts[0].value) / 5 and not part.low <= 0 <= part.high
        if notable and (unshared := [cause for cause in system.inputs[part.label] if cause in apart]):
            return [
                f"The two sides barely overlap in {listed(unshared, 3)}, so the data cannot tell whether "
                f"{part.label} changed of itself or only follows."
            ]
    first = [name for name in apart if set(system.inputs[name]).isdisjoint(apart)]
    return [
        f"The two sides barely overlap in {listed(first, 3)}, so a change further down the graph could be counted "
        f"as {'theirs' if first[1:] else 'its own'}."
    ] * bool(first)
