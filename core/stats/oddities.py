"""Numbers that are not the amounts that they seem: a cell with a slipped decimal point, and codes for categories."""

import numpy as np
from scipy.special import fdtrc

from .variable import FEW_LEVELS, rank_scores

_WILD = 10
"""A wild cell lies this many times as far from the median as any that is not wild."""
_MOST_WILD = 0.005
_FEWEST_DISTINCT = 20
_ROWS_A_CODE = 5
_MEDIAN_SQUARE = 0.455  # of a standard normal variable


def wild_rows(values: np.ndarray) -> np.ndarray:
    """The few rows that lie far beyond all the others. A long tail has no such gap. No cell may be missing."""
    if len(np.unique(values)) < _FEWEST_DISTINCT:
        return np.array([], int)
    distances = np.abs(values - np.median(values))
    farthest = np.argsort(-distances)[: max(int(_MOST_WILD * len(values)), 2) + 1]
    gaps = np.flatnonzero(distances[farthest[:-1]] > _WILD * distances[farthest[1:]])
    return np.sort(farthest[: gaps[-1] + 1 if len(gaps) else 0])


def acts_as_code(values: np.ndarray, target: np.ndarray) -> bool:
    """Whether the target's mean jumps about from one whole number to the next, as it would between branches."""
    levels, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    if not FEW_LEVELS < len(levels) <= len(values) / _ROWS_A_CODE or (levels % 1).any() or not np.ptp(target):
        return False
    scores = rank_scores(target, 0)
    means = np.bincount(codes, scores) / counts
    noise = np.sum((scores - means[codes]) ** 2) / (len(values) - len(levels)) or 1e-12
    between = counts @ (means - scores.mean()) ** 2 / (len(levels) - 1)
    # Between unrelated levels, neighbours differ as much as any two. Along a curve or a few steps, they differ less.
    steps = np.diff(means) ** 2 / (1 / counts[1:] + 1 / counts[:-1])
    typical = np.median(steps) / _MEDIAN_SQUARE
    return bool(typical > between / 4 and fdtrc(len(levels) // 3, len(values) - len(levels), typical / noise) < 1e-3)
