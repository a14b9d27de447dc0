"""Rows that are copies of others, as a join or a repeated export leaves them. They add no evidence.

Equal rows are natural among categories and coarse numbers. They are taken for copies only where chance cannot explain
them: they agree on two finely measured values that no other row has, or all their counts have a common factor.
"""

from collections.abc import Iterable

import numpy as np

from .variable import Variable

_FEWEST_REPEATED = 20
_LEAST_SHARE = 0.05
_MOST_COPIES = 10
"""Rows that recur more often than this are the levels of a coarse variable, such as age beside its square."""
_PILE = 5
"""A row this many times as common as the other repeated ones is a real pile, such as nothing in every column."""


def original_rows(variables: Iterable[Variable], keys: np.ndarray) -> np.ndarray:
    """The rows to keep, in order. Equal rows have equal ``keys``."""
    every = np.arange(len(keys))
    _, first, groups, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    least = max(_FEWEST_REPEATED, _LEAST_SHARE * len(counts))
    if np.count_nonzero(counts > 1) < least:
        return every
    own = [_held_once(variable.values[first]) for variable in variables if not variable.nominal]
    telling = sum((once for once in own if once.mean() > 0.5), np.zeros(len(first))) >= 2
    if np.count_nonzero(repeated := telling & (counts > 1)) >= least and np.median(counts[repeated]) <= _MOST_COPIES:
        piled = counts > _PILE * np.median(counts[repeated])
        kept = np.where(piled, counts / counts[~piled].mean(), 1)
    else:
        kept = counts / np.gcd.reduce(counts)
    order = np.argsort(groups, kind="stable")
    turns = every - (counts.cumsum() - counts)[groups[order]]
    return np.sort(order[turns < kept[groups[order]]])


def _held_once(values: np.ndarray) -> np.ndarray:
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (counts[places] == 1) & ~np.isnan(values)
