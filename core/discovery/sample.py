"""The rows that a draft is made from, which do not depend on the order of the columns or of the rows."""

import numpy as np

from ..data import Table
from ..errors import InputError
from ..stats import Sampler, Variable, complete_rows, imputed
from ..wording import counted

_FEWEST_ROWS = 20
_ENOUGH_COMPLETE_ROWS = 500


def draw_sample(table: Table, seed: int, most_rows: int) -> tuple[list[Variable], tuple[str, ...]]:
    """The variables in the order of their names, with no blanks; and what was done to get that."""
    if table.rows < _FEWEST_ROWS:
        raise InputError(f"{table.name} has {counted(table.rows, 'row')}; discovery needs at least {_FEWEST_ROWS}.")
    sampler, notes = Sampler(table.names, table.variable, most_rows, seed), []
    variables = [sampler.column(name) for name in sorted(table.names)]
    rows = complete_rows(variable.values for variable in variables)
    if len(rows) < max(_FEWEST_ROWS, min(_ENOUGH_COMPLETE_ROWS, 0.7 * table.rows)):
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
        notes.append("Few rows are complete, so the draft fills missing cells with draws from a linear model.")
        variables = imputed(variables, seed)
    return variables, tuple(notes)
