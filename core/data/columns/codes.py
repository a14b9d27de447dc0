"""Whole numbers that are codes for categories: branch 14 is not twice branch 7.

A column is read as categories if both its name and its values suggest a code. If only one of them does, it stays a
quantity, with a warning.
"""

import numpy as np

from ...stats import standardised, thinned
from ..kind import Kind
from ..notes import Notes
from ..options import ReadOptions
from ..table import MAX_VARIABLES
from .levels import MAX_CHOSEN_LEVELS, MAX_LEVELS
from .names import names_a_category, names_a_measurement, names_an_identifier
from .values import Values

_ROWS_A_CODE = 3
_SAMPLE = 2000
_FEWEST_TO_COMPARE = 8
"""Fewer values are fitted one by one anyway, and are too few to tell a curve from a scatter."""
_SMOOTH = 0.3
_LEAST_EXPLAINED = 0.1


def code_kinds(values: dict[str, Values], options: ReadOptions, notes: Notes) -> dict[str, Kind]:
    """The kind of each column of codes about which the user has said nothing."""
    numbers = {name: found.series.to_numpy() for name, found in values.items() if found.series.dtype.kind == "f"}
    kinds = {}
    for name, cells in numbers.items():
        if name in options.kinds or name in options.levels or values[name].unit or names_an_identifier(name):
            continue
        named = names_a_category(name)
        if not (named or _may_be_numbered(name, cells)) or (counts := _tally(cells)) is None:
            continue
        if named and len(counts) <= MAX_LEVELS and not _tails_off(counts):
            kinds[name] = Kind.CATEGORICAL
            notes.ask("the numbers were read as codes for categories. For amounts, set the kind to count.", name)
        elif named or _scatters(cells, [numbers[other] for other in numbers if other != name][:MAX_VARIABLES]):
            notes.ask(
                "the numbers were read as amounts, but may be codes. If so, set the kind to categorical.",
                name,
            )
    return kinds


def _may_be_numbered(name: str, cells: np.ndarray) -> bool:
    """A quick look at the top of the column, since most columns are neither named nor numbered like codes."""
    top = cells[:200][~np.isnan(cells[:200])]
    return not names_a_measurement(name) and bool(((top % 1 == 0) & (top >= 0) & (top <= MAX_LEVELS)).all())


def _tally(cells: np.ndarray) -> np.ndarray | None:
    """The rows of each value in order, if the values are whole and repeat as codes do."""
    present = cells[~np.isnan(cells)]
    if not len(present) or present.min() < 0 or (present != np.floor(present)).any():
        return None
    counts = np.unique(present, return_counts=True)[1]
    return counts if 2 < len(counts) <= min(MAX_CHOSEN_LEVELS, len(present) / _ROWS_A_CODE) else None


def _smoothness(series: np.ndarray) -> np.ndarray:
    """Down each column: 1 for a smooth curve, about 0 for values in random order (von Neumann's ratio)."""
    return 1 - (np.diff(series, axis=0) ** 2).mean(axis=0) / (2 * series.var(axis=0, ddof=1) + 1e-12)


def _tails_off(counts: np.ndarray) -> bool:
    """Like an amount, whose neighbouring values are about as common as each other and whose extremes are rare."""
    return len(counts) > 5 and min(counts[0], counts[-1]) < counts.mean() / 4 and bool(_smoothness(counts) > _SMOOTH)


def _scatters(cells: np.ndarray, others: list[np.ndarray]) -> bool:
    """Another column depends strongly on these values, but is no more alike at neighbouring ones than at any."""
    rows = thinned(np.flatnonzero(~np.isnan(cells)), _SAMPLE)
    levels, counts = np.unique(cells[rows], return_counts=True)
    if not others or not _FEWEST_TO_COMPARE <= len(levels) <= MAX_LEVELS or counts.min() < 10:
        return False
    scores = np.nan_to_num(np.column_stack([standardised(other[rows]) for other in others])).clip(-3, 3)
    means = (cells[rows] == levels[:, None]) @ scores / counts[:, None]
    explained = counts @ means**2 / len(rows)
    strong = explained > _LEAST_EXPLAINED + 3 * len(levels) / len(rows)
    return bool(strong.any() and (_smoothness(means[:, strong]) < _SMOOTH).all())
