"""Zeros that stand for blanks, as when a blood pressure that was not taken is written as 0.

The values alone cannot settle it: hours worked also pile up at 0, far below the rest. So zeros become blanks only in a
measurement that is named as one that cannot be zero. Other suspects are kept, with a warning.
"""

import numpy as np
import scipy

from ...wording import listed
from ..kind import Kind
from ..notes import Notes
from ..options import ReadOptions
from .names import names_a_true_zero, names_a_vital_measurement
from .values import Values

_FEWEST_ZEROS = 3
_FEWEST_VALUES = 12
_EMPTY_STEPS = 4
_BY_CHANCE = 0.001


def blank_zeros(values: dict[str, Values], options: ReadOptions, notes: Notes) -> tuple[str, ...]:
    """The columns in which 0 means missing."""
    if any(word.strip() in ("0", "0.0") for word in options.not_missing):
        return ()
    suspects = {
        name: cells
        for name, found in values.items()
        if found.series.dtype.kind == "f"
        and options.kinds.get(name) in (None, Kind.CONTINUOUS)
        and not names_a_true_zero(name)
        and _stands_apart(cells := found.series.to_numpy())
    }
    vital = [name for name in suspects if names_a_vital_measurement(name)]
    far = [name for name, cells in suspects.items() if _far_below(cells)]
    clear = [suspects[name] == 0 for name in vital if name in far]
    # A row that lacks one measurement tends to lack others.
    blank = [name for name in vital if name in far or any(_coincide(suspects[name] == 0, rows) for rows in clear)]
    if blank:
        counts = listed((f"{np.count_nonzero(suspects[name] == 0):,} in {name}" for name in blank), 20)
        notes.ask(
            f"Some zeros counted as missing, because such a measurement cannot be 0: {counts}. "
            "If they are real, mark 0 as not missing."
        )
    for name in suspects:
        if name not in blank and (name in vital or name in far):
            notes.ask(
                "the zeros lie apart from the other values and were kept. If 0 means missing, add it as a code for "
                "missing in that column.",
                name,
            )
    return tuple(blank)


def _stands_apart(cells: np.ndarray) -> bool:
    """Several cells are 0, none is negative, and the values just above 0 do not occur."""
    if np.fmin.reduce(cells) != 0 or np.count_nonzero(cells == 0) < _FEWEST_ZEROS:
        return False
    others = np.unique(cells[cells > 0])
    return len(others) >= _FEWEST_VALUES and others[0] > _EMPTY_STEPS * np.median(np.diff(others[:_FEWEST_VALUES]))


def _far_below(cells: np.ndarray) -> bool:
    """The lowest of the other values are nearer to their median than to 0."""
    low, median = np.quantile(cells[cells > 0], [0.02, 0.5])
    return bool(low > median / 2)


def _coincide(first: np.ndarray, second: np.ndarray) -> bool:
    return bool(
        scipy.stats.hypergeom.sf((first & second).sum() - 1, len(first), first.sum(), second.sum()) < _BY_CHANCE
    )
