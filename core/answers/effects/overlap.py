"""Whether the two groups of a treatment can be compared: where they overlap, and how alike weighting makes them."""

import numpy as np

from ...wording import listed
from ..results import Balance, Overlap
from .study import Study

_BINS = 20
_TELLING = 0.2
"""A variable describes the comparable rows if it alone rules out this share of the others."""


def comparable_rows(propensity: np.ndarray) -> np.ndarray:
    """The rows whose average effect can be measured most precisely (Crump, Hotz, Imbens and Mitnik, 2009)."""
    costs = (1 / propensity).sum(axis=0)
    ordered = np.sort(costs)
    worthwhile = ordered <= 2 * ordered.cumsum() / np.arange(1, len(costs) + 1)
    return costs <= ordered[worthwhile][-1]


def who(study: Study, kept: np.ndarray) -> str:
    """What sets these rows apart, in brackets; empty if no single variable does."""
    found = []
    for variable, column in zip(study.variables, study.columns, strict=True) if not kept.all() else ():
        if variable.levels:
            codes, counts = np.unique(column[kept], return_counts=True)
            usual = codes[counts >= 0.05 * kept.sum()]
            inside, words = np.isin(column, usual), listed(map(variable.written, usual), 4).replace(" and ", " or ")
        else:
            low, high = np.quantile(column[kept], (0.025, 0.975), method="nearest")
            inside = (column >= low) & (column <= high)
            words = f"from {variable.written(low, 2)} to {variable.written(high, 2)}"
        if inside[kept].mean() > 0.9 and (ruled_out := 1 - inside[~kept].mean()) > _TELLING:
            found.append((ruled_out, f"{variable.name} {words}"))
    return f" (mostly with {listed(words for _, words in sorted(found, reverse=True)[:2])})" if found else ""


def overlap_of(study: Study, propensity: np.ndarray, weights: np.ndarray) -> Overlap:
    assert study.contrast.ends
    chances, arms = propensity[1] / propensity.sum(axis=0), [study.x == code for code in study.contrast.ends]
    bins = np.linspace(0, next(top for top in (0.05, 0.1, 0.2, 0.5, 1) if chances.max() <= top), _BINS + 1)
    start, end = (tuple((np.histogram(chances[arm], bins)[0] / arm.sum()).tolist()) for arm in arms)
    balance = []
    for name, column, levelled in zip(study.names, study.columns, study.levelled, strict=True):
        values = (column[:, None] == np.unique(column)) * 1.0 if levelled else column[:, None]
        spread = np.sqrt((values[arms[0]].var(axis=0) + values[arms[1]].var(axis=0)) / 2)
        gaps = (
            np.abs((high / high.sum() - low / low.sum()) @ values / np.where(spread > 0, spread, 1)).max()
            for low, high in (arms, weights)
        )
        balance.append(Balance(name, *map(float, gaps)))
    return Overlap(tuple(bins.tolist()), start, end, tuple(sorted(balance, key=lambda gap: -gap.before)))
