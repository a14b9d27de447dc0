"""The rows that a draft is made from, which do not depend on the order of the columns or of the rows."""

import numpy as np

from ..data import Table
from ..errors import InputError
from ..stats import Sampler, Variable, complete_rows, imputed, predictors_of
from ..wording import counted, listed

_FEWEST_ROWS = 20
_ENOUGH_COMPLETE_ROWS = 500
_HARMLESS_SHARE = 0.05


def draw_sample(table: Table, seed: int, most_rows: int) -> tuple[list[Variable], tuple[str, ...]]:
    """The variables in the order of their names, with no blanks; and what was done to get that."""
    table = table.without_copies
    if table.rows < _FEWEST_ROWS:
        raise InputError(f"{table.name} has {counted(table.rows, 'row')}; discovery needs at least {_FEWEST_ROWS}.")
    sampler, variables, rows = _columns(table, seed, most_rows)
    notes = []
    if why_filled := _reason_to_fill(variables, rows, sampler):
        rows = np.arange(table.rows)
    elif len(rows) < table.rows:
        notes.append(f"The draft leaves out {counted(table.rows - len(rows), 'row')} with missing cells.")
    if len(rows) > most_rows:
        notes.append(f"The draft uses {most_rows:,} of {len(rows):,} rows, drawn at random.")
    rows = sampler.draw(rows)
    variables = [variable.taken(rows) for variable in variables]
    for name in (variable.name for variable in variables if np.isnan(variable.values).all()):
        raise InputError(f"'{name}' is empty in nearly every row. Leave it out of the analysis.")
    if any(variable.has_blanks for variable in variables):
        notes.append(f"{why_filled}, so the draft fills missing cells with draws from a regression.")
        variables = imputed(variables, seed)
    return variables, tuple(notes)


def _columns(table: Table, seed: int, most_rows: int) -> tuple[Sampler, list[Variable], np.ndarray]:
    """The table's sampler, its columns in the order of their names, and the rows that are complete."""
    sampler = Sampler(table.names, table.variable, most_rows, seed)
    variables = [sampler.column(name) for name in sorted(table.names)]
    return sampler, variables, complete_rows(variable.values for variable in variables)


def _reason_to_fill(variables: list[Variable], complete: np.ndarray, sampler: Sampler) -> str:
    """Why the complete rows will not do, as a clause; empty if they will."""
    rows = len(variables[0].values)
    if len(complete) < max(_FEWEST_ROWS, min(_ENOUGH_COMPLETE_ROWS, 0.7 * rows)):
        return "Few rows are complete"
    for name in (variable.name for variable in variables if np.isnan(variable.values).mean() > _HARMLESS_SHARE):
        # Rows that are selected by a common effect make its causes look related.
        others = (sampler.variable(other.name, ()) for other in variables if other.name != name)
        if predictors := predictors_of(np.isnan(sampler.variable(name, ()).values), others):
            return f"Blanks in {name} depend on {listed(predictors)}"
    return ""


def recorded_share(table: Table, seed: int, most_rows: int) -> float:
    """In the sample's most filled column, the share of the cells that are real."""
    sampler, variables, complete = _columns(table.without_copies, seed, most_rows)
    filled = _reason_to_fill(variables, complete, sampler)
    return min(float(np.isfinite(variable.values).mean()) for variable in variables) if filled else 1.0
