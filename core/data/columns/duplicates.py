"""Finds columns that repeat another, in the same or other units, or under other labels."""

import hashlib
from dataclasses import replace

import numpy as np
import pandas as pd

from ...stats import standardised
from ..kind import Kind
from ..table import Column, Table

_TOLERANCE = 1e-4  # in standard deviations: what is left of a change of units after rounding to six digits
_FEWEST_ROWS = 10  # with fewer, columns agree up to a scale by chance


def mark_duplicates(table: Table) -> tuple[Column, ...]:
    """Of columns that repeat each other, the one with the shortest name (then the first in the alphabet) is kept."""
    columns = sorted((c for c in table.columns if not c.set_aside), key=lambda c: (len(c.name), c.name))
    if table.timeline:  # so that a store's name is a duplicate of its number
        columns[:0] = [c for c in table.columns if c.name == table.timeline.unit_column]
    probe = np.random.default_rng(0).uniform(-1, 1, table.rows) / np.sqrt(table.rows)
    originals: dict[str, str] = {}
    partitions: dict[bytes, str] = {}
    kept: list[str] = []
    prints = np.zeros(len(columns))  # of the kept columns: equal for copies, so that few pairs are compared in full
    for column in columns:
        values = table.values(column.name)
        if column.kind in (Kind.CATEGORICAL, Kind.ORDINAL) or column.set_aside:
            if table.rows >= max(_FEWEST_ROWS, 3 * len(column.levels)):
                key = hashlib.sha256(pd.factorize(values)[0].astype(np.int16).tobytes()).digest()
                if partitions.setdefault(key, column.name) != column.name:
                    originals[column.name] = partitions[key]
            continue
        scores = standardised(values)
        mark = abs(np.einsum("i,i", np.nan_to_num(scores) if column.missing else scores, probe))
        near = (kept[index] for index in np.flatnonzero(np.abs(prints[: len(kept)] - mark) < 3 * _TOLERANCE))
        original = next((name for name in near if _repeats(values, scores, table.values(name))), None)
        if original is None:
            prints[len(kept)] = mark
            kept.append(column.name)
        else:
            originals[column.name] = original
    return tuple(
        replace(c, set_aside=f"It is a duplicate of {originals[c.name]}.") if c.name in originals else c
        for c in table.columns
    )


def _repeats(values: np.ndarray, scores: np.ndarray, other: np.ndarray) -> bool:
    if np.count_nonzero(~np.isnan(values)) < _FEWEST_ROWS:
        return np.array_equal(values, other, equal_nan=True)
    theirs = standardised(other)
    return any(np.allclose(scores, sign * theirs, rtol=0, atol=_TOLERANCE, equal_nan=True) for sign in (1, -1))
