"""Which rows a test, a fit or a resample uses."""

import threading
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

import numpy as np
from cachetools import LRUCache, cachedmethod

from .variable import Variable

Gaps = tuple[str, ...]
"""The columns whose blank cells rule rows out. Analyses with the same gaps use the same rows."""

_CELLS = 2**21


def complete_rows(columns: Iterable[np.ndarray]) -> np.ndarray:
    return np.flatnonzero(np.logical_and.reduce([np.isfinite(column) for column in columns]))


def thinned(rows: np.ndarray, most: int, seed: int | np.random.Generator = 0) -> np.ndarray:
    """Up to ``most`` of the rows, drawn at random and left in their order."""
    if len(rows) <= most:
        return rows
    return rows[np.sort(np.random.default_rng(seed).choice(len(rows), most, replace=False))]


def halves(rows: np.ndarray, count: int, most: int, seed: int) -> Iterator[np.ndarray]:
    """Halves vary about as much as bootstrap samples do, and hold no repeated row to flatter a fit."""
    generator = np.random.default_rng(seed)
    return (thinned(rows, min(len(rows) // 2, most), generator) for _ in range(count))


def block_halves(blocks: np.ndarray, count: int, seed: int) -> Iterator[np.ndarray]:
    """The rows of a random half of the blocks; none if there are too few blocks for the halves to differ."""
    generator, distinct = np.random.default_rng(seed), np.unique(blocks)
    for _ in range(count * (len(distinct) >= 4)):
        yield np.flatnonzero(np.isin(blocks, thinned(distinct, len(distinct) // 2, generator)))


class Sampler:
    """Draws at most ``most`` rows of a table, the same ones however it is sorted. Threads may share one."""

    def __init__(self, names: Iterable[str], load: Callable[[str], Variable], most: int, seed: int) -> None:
        self._names, self._load, self._most, self._seed = sorted(names), load, most, seed
        self._columns: dict[str, Variable] = {}
        self._rows: LRUCache = LRUCache(_CELLS, lambda found: len(found[0]) + 128)
        self._variables: LRUCache = LRUCache(_CELLS, lambda variable: len(variable.values) + 16)
        self._lock = threading.Lock()

    def column(self, name: str) -> Variable:
        """On every row, blanks and all."""
        if name not in self._columns:
            self._columns[name] = self._load(name)
        return self._columns[name]

    def gaps(self, names: Iterable[str]) -> Gaps:
        return tuple(sorted(name for name in names if self.column(name).has_blanks))

    @cachedmethod(lambda self: self._rows, lock=lambda self: self._lock)
    def rows(self, gaps: Gaps) -> tuple[np.ndarray, int]:
        """The rows to use, and the number of complete ones."""
        every = np.zeros(len(self.column(self._names[0]).values))
        complete = complete_rows([every, *(self.column(name).values for name in gaps)])
        return complete if len(complete) <= self._most else self.draw(complete), len(complete)

    @cachedmethod(lambda self: self._variables, lock=lambda self: self._lock)
    def variable(self, name: str, gaps: Gaps) -> Variable:
        return self.column(name).taken(self.rows(gaps)[0])

    def draw(self, rows: np.ndarray) -> np.ndarray:
        """These rows, or a sample of them, in the order of their values."""
        return thinned(self._order[np.isin(self._order, rows)], self._most, self._seed)

    @cached_property
    def _order(self) -> np.ndarray:
        return np.lexsort([self.column(name).values for name in self._names])
