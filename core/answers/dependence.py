"""Rows that resemble each other beyond what the graph explains, and so hold less evidence than their number."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..data import Kind
from ..data.columns.names import names_a_category, names_an_identifier
from ..stats import Variable, complete_rows, serial_correlation
from .context import QueryContext
from .flaws import taken
from .scales import Cells, Outcome
from .structural_model import StructuralModel

_FEWEST_GROUPS = 4
_NOTABLE = 2  # a design effect
_MOST_ROWS = 50_000
STREAKS = (
    "Neighbouring rows resemble each other, as in a time series, so this may be wrong and too sure. "
    "Name the time column, and the unit if there is one."
)


@dataclass(frozen=True)
class Dependence:
    design_effect: float = 1.0
    """How many times larger a variance is than it would be with independent rows."""
    warnings: tuple[str, ...] = ()


def dependence(
    context: QueryContext,
    system: StructuralModel,
    cells: Cells,
    places: np.ndarray,
    outcome: Outcome,
    causes: Collection[str] = (),
    period: int = 0,
) -> Dependence:
    """It takes both one of the ``causes`` and the outcome's noise to run in groups or streaks (Moulton, 1986).

    ``places`` are those of the cells' rows in the table. By default the causes are the outcome's direct ones.
    """
    causes = causes or system.inputs[outcome.name]
    if not system.inputs[outcome.name]:
        return Dependence()
    rows = complete_rows(cells[name] for name in {outcome.name, *system.inputs[outcome.name], *causes})
    if len(rows := rows[:_MOST_ROWS]) < 2 * _FEWEST_GROUPS:
        return Dependence()
    cells = taken(cells, rows)
    seen = outcome.of(cells[outcome.name])
    noise, columns = seen - system.expected(outcome, cells, 0, period), [cells[name] for name in causes]
    if noise.var() <= 1e-8 * seen.var():
        return Dependence()
    effect, name = 1.0, ""
    for column, groups in _groupings(context, places[rows]):
        size = np.mean(np.bincount(groups)[groups])
        found = 1 + (size - 1) * _shared(noise, groups) * max(_shared(cause, groups) for cause in columns)
        effect, name = max((effect, name), (float(found), column))
    if effect >= _NOTABLE:
        return Dependence(effect, (f"Rows with the same {name} resemble each other, so the intervals are widened.",))
    if _in_streaks(noise) and any(map(_in_streaks, columns)) and not in_order(seen):
        return Dependence(warnings=(STREAKS,))
    return Dependence()


def _groupings(context: QueryContext, rows: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    table = context.table
    units = table.timeline.columns if table.timeline else ()
    for column in table.columns:
        named = column.name in units or names_an_identifier(column.name) or names_a_category(column.name)
        if column.name not in context.graph.nodes and (named or column.kind in (Kind.CATEGORICAL, Kind.TEXT)):
            groups = pd.factorize(table.frame[column.name].iloc[rows], use_na_sentinel=False)[0]
            if _FEWEST_GROUPS <= groups.max() + 1 <= len(rows) / 2:
                yield column.name, groups


def _shared(values: np.ndarray, groups: np.ndarray) -> float:
    """The intraclass correlation."""
    sizes = np.bincount(groups)
    inside = values - (np.bincount(groups, values) / sizes)[groups]
    count = len(sizes)
    within, whole = inside @ inside / (len(values) - count), values.var(ddof=1)
    return float(np.clip((1 - within / whole) * count / (count - 1), 0, 1)) if whole else 0.0


def _in_streaks(values: np.ndarray) -> bool:
    return serial_correlation(Variable("", values)) > 0


def in_order(values: np.ndarray) -> bool:
    return any((np.diff(values) * sign >= 0).all() for sign in (1, -1))
