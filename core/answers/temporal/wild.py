"""Cells far beyond all others. They are blanked, since leaving out their rows would only move them into the lags."""

from collections.abc import Iterable

import numpy as np

from ...stats import wild_rows
from ..context import QueryContext
from ..flaws import left_out


def blanked(values: np.ndarray) -> np.ndarray:
    known, tame = np.flatnonzero(np.isfinite(values)), values.copy()
    tame[known[wild_rows(values[known])]] = np.nan
    return tame


def wild_warnings(context: QueryContext, names: Iterable[str]) -> list[str]:
    cells = context.columns(dict.fromkeys(names))[1]
    wild = {name: np.isnan(blanked(values)) & np.isfinite(values) for name, values in cells.items()}
    if not (found := [name for name, rows in wild.items() if rows.any()]):
        return []
    return [left_out(context.rows_named(np.flatnonzero(np.any(list(wild.values()), axis=0))), found)]
