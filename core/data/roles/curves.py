"""One variable over time, ready to be drawn."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..table import Table

_MOST_POINTS, _MOST_UNITS = 1500, 5


@dataclass(frozen=True, eq=False)
class Curves:
    """Each curve is NaN over a gap. A long series is averaged over stretches of `merged` periods."""

    times: np.ndarray
    mean: np.ndarray
    """Over all the units."""
    baseline: np.ndarray
    """The part of the mean that levels, trend and seasons account for."""
    units: dict[str, np.ndarray]
    """A few units of a panel, from the lowest to the highest."""
    merged: int


def curves_of(table: Table, name: str, adjusted: bool = False) -> Curves:
    line, raw = table.timeline, table.values(name)
    assert line
    left = line.adjusted(raw)
    values, merged = left if adjusted else raw, int(line.periods.max()) // _MOST_POINTS + 1
    points = line.periods // merged
    every = np.arange(points.max() + 1)

    def averaged(column: np.ndarray, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        return pd.Series(column[rows]).groupby(points[rows]).mean().reindex(every).to_numpy()

    ranked = pd.Series(raw).groupby(line.units).mean().dropna().sort_values().index
    shown = (
        ranked[np.unique(np.linspace(0, len(ranked) - 1, _MOST_UNITS).round().astype(int))] if ranked[1:].size else []
    )
    units = {line.unit_labels[unit]: averaged(values, line.units == unit) for unit in shown}
    return Curves(line.when(every * merged), averaged(values), averaged(values - left), units, merged)
