"""The dependence that remains between two variables, ready to plot."""

from dataclasses import dataclass

import numpy as np

from ..data import Column, Kind
from ..stats import Variable, cells
from ..wording import counted, listed
from .conditioning import ConditioningBasis

MOST_POINTS = 1500


@dataclass(frozen=True)
class Axis:
    """One variable of the plot. Either ``values`` or ``labels`` has an entry for each point."""

    name: str
    title: str
    values: tuple[float, ...] = ()
    """In the column's units; the residual if ``adjusted``."""
    labels: tuple[str, ...] = ()
    levels: tuple[str, ...] = ()
    """The distinct labels, in order."""
    adjusted: bool = False
    """What the conditioning variables explain has been taken out."""


@dataclass(frozen=True)
class Dependence:
    x: Axis
    y: Axis
    given: tuple[str, ...]
    rows: int
    """The complete rows."""
    shown: int
    """The points on each axis."""
    p_value: float | None
    effect: float
    note: str = ""
    """What a reader of the plot should know: thinning, or why there is no test."""


def points(x: Variable, y: Variable, given: list[Variable], seed: int) -> np.ndarray:
    """The rows to draw, whatever order the table had."""
    order = np.argsort(cells([x, y, *given], len(x.values)))
    return np.random.default_rng(seed).permutation(order)[:MOST_POINTS]


def axis(
    column: Column, variable: Variable, given: tuple[str, ...], basis: ConditioningBasis | None, shown: np.ndarray
) -> Axis:
    """Level labels for a categorical variable, and otherwise the residual where there is a ``basis``."""
    name = variable.name
    if column.levels:
        labels = tuple(column.levels[int(code)] for code in variable.values[shown])
        return Axis(name, name, labels=labels, levels=tuple(column.levels[int(code)] for code in variable.distinct))
    title = f"{name} (days)" if column.kind is Kind.DATE else name
    if basis is None or not (given or basis.background):
        return Axis(name, title, tuple(variable.values[shown].tolist()))
    left = basis.background.take_out(variable.standard) if basis.background else variable.standard
    residual = (left - basis.fitted(left))[shown] * variable.spread
    return Axis(
        name, f"{title}, beyond {listed(given, 3)}" if given else title, tuple(residual.tolist()), adjusted=True
    )


def thinning(shown: int, rows: int) -> str:
    return f"The plot shows a random {shown:,} of {counted(rows, 'row')}." if shown < rows else ""
