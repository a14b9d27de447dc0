"""The rows and values of a table that a test may use."""

import zlib
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from ..data import Kind, Table
from .cache import Cache
from .variable import Variable

Gaps = tuple[str, ...]
"""The columns whose blank cells rule rows out. Tests with the same gaps use the same rows."""

_BYTES = 128 * 2**20
_BYTES_PER_CELL = 64


class Columns:
    """Complete rows, and of those a seeded sample if there are more than ``most_rows``."""

    def __init__(self, table: Table, most_rows: int, seed: int) -> None:
        self.table, self._most_rows, self._seed = table, most_rows, seed
        self._values: dict[str, tuple[np.ndarray, bool]] = {}
        self._rows: Cache[Gaps, tuple[np.ndarray, int]] = Cache(_BYTES // 8)
        self._variables: Cache[tuple[str, Gaps], Variable] = Cache(_BYTES)

    def _column(self, name: str) -> tuple[np.ndarray, bool]:
        if name not in self._values:
            values = self.table.values(name)
            self._values[name] = values, not np.isfinite(values).all()
        return self._values[name]

    def gaps(self, names: Iterable[str]) -> Gaps:
        return tuple(sorted(name for name in names if self._column(name)[1]))

    def rows(self, gaps: Gaps) -> tuple[np.ndarray, int]:
        """The rows to use, and the number of complete ones."""
        found = self._rows.get(gaps)
        if found is None:
            found = self._choose_rows(gaps)
            self._rows.put(gaps, found, found[0].nbytes + 1024)
        return found

    def _choose_rows(self, gaps: Gaps) -> tuple[np.ndarray, int]:
        complete = np.ones(self.table.rows, dtype=bool)
        for name in gaps:
            complete &= np.isfinite(self._column(name)[0])
        count = int(complete.sum())
        if count <= self._most_rows:
            return np.flatnonzero(complete), count
        return self._shuffled[complete[self._shuffled]][: self._most_rows].copy(), count

    def variable(self, name: str, gaps: Gaps) -> Variable:
        variable = self._variables.get((name, gaps))
        if variable is None:
            variable = self._on(name, self.rows(gaps)[0])
            self._variables.put((name, gaps), variable, _BYTES_PER_CELL * (len(variable.values) + 16))
        return variable

    def in_file_order(self, name: str) -> Variable:
        """The first filled cells of a column, as they follow each other."""
        return self._on(name, np.flatnonzero(np.isfinite(self._column(name)[0]))[: self._most_rows])

    def _on(self, name: str, rows: np.ndarray) -> Variable:
        return Variable(
            name, self._column(name)[0][rows], self.table.column(name).kind in (Kind.CATEGORICAL, Kind.TEXT)
        )

    @cached_property
    def _shuffled(self) -> np.ndarray:
        """A random order that is the same however the file was sorted: by a hash of each row's ranks, then shuffled."""
        keys = np.zeros(self.table.rows, dtype=np.uint64)
        for name in self.table.names:
            ranks = np.unique(self.table.values(name), return_inverse=True)[1].astype(np.uint64)
            mixed = (ranks + np.uint64(zlib.crc32(name.encode(errors="replace")))) * np.uint64(0x9E3779B97F4A7C15)
            keys += (mixed ^ (mixed >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)
        return np.random.default_rng(self._seed).permutation(np.argsort(keys))
