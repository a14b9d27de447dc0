"""A table whose columns have kinds."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..errors import InputError
from ..stats import Timeline, Variable, original_rows
from ..wording import did_you_mean
from .kind import Kind
from .options import Reading

MAX_VARIABLES = 100


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    missing: int = 0
    levels: tuple[str, ...] = ()
    """In order, for a binary, ordinal or categorical column."""
    set_aside: str = ""
    """Why the column is left out of an analysis unless asked for, as a sentence; empty for a usable column."""
    unit: str = ""
    """What stood beside the numbers, such as $ or %."""
    description: str = ""
    """From the file itself: a Stata or SPSS label, or a row of units."""


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    frame: pd.DataFrame
    """Floats for continuous and count columns, pandas categoricals in the order of `Column.levels`, dates, texts."""
    columns: tuple[Column, ...]
    notes: tuple[str, ...] = ()
    """What the user should know about how the file was read, as sentences."""
    reading: Reading = field(default_factory=Reading)
    timeline: Timeline | None = None
    """None unless a time or a unit column is named."""
    numbers: np.ndarray | None = None
    """Where the rows were put in order of unit and time: the place that each had in the file, from 1."""

    @property
    def rows(self) -> int:
        return len(self.frame)

    @property
    def row_numbers(self) -> np.ndarray:
        """The number by which the user knows each row."""
        return np.arange(1, self.rows + 1) if self.numbers is None else self.numbers

    def place_of(self, row: int) -> int:
        """Where the row with that number stands in `frame`."""
        if not len(places := np.flatnonzero(self.row_numbers == row)):
            last = int(self.row_numbers.max())
            remedy = (
                "It has no time or unit. Choose another." if 1 <= row <= last else f"Choose one from 1 to {last:,}."
            )
            raise InputError(f"{self.name} has no row {row:,}. {remedy}")
        return int(places[0])

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def usable(self) -> tuple[str, ...]:
        """The columns that an analysis takes by default."""
        return tuple(column.name for column in self.columns if not column.set_aside)

    @cached_property
    def digest(self) -> str:
        """Identifies the content, for caches."""
        cells = pd.util.hash_pandas_object(self.frame, index=False).to_numpy()
        roles = self.timeline.digest.encode() + self.row_numbers.astype(np.int64).tobytes() if self.timeline else b""
        return hashlib.sha256(repr(self.columns).encode() + cells.tobytes() + roles).hexdigest()

    @cached_property
    def originals(self) -> np.ndarray:
        """The rows that count: each once, if many are copies in all the usable columns; otherwise all."""
        if not self.usable or (self.timeline and self.timeline.ordered):
            return np.arange(self.rows)
        keys = pd.util.hash_pandas_object(self.frame[list(self.usable)], index=False).to_numpy()
        return original_rows(map(self.variable, self.usable), keys)

    @cached_property
    def without_copies(self) -> "Table":
        return self if len(self.originals) == self.rows else self.taken(self.originals)

    def taken(self, rows: np.ndarray) -> "Table":
        """The table of these rows alone."""
        frame = self.frame.iloc[rows].reset_index(drop=True)
        columns = tuple(replace(column, missing=int(frame[column.name].isna().sum())) for column in self.columns)
        timeline, numbers = self.timeline and self.timeline.taken(rows), self.numbers
        numbers = None if numbers is None else numbers[rows]
        return replace(self, frame=frame, columns=columns, timeline=timeline, numbers=numbers)

    def column(self, name: str) -> Column:
        for column in self.columns:
            if column.name == name:
                return column
        raise InputError(f"'{name}' is not a column of {self.name}. {did_you_mean(name, self.names)}")

    def values(self, name: str) -> np.ndarray:
        """The column as floats, with NaN where a cell is missing. Levels become 0, 1, 2, ...; dates become days."""
        column, cells = self.column(name), self.frame[name]
        if column.kind is Kind.DATE:
            return ((cells - cells.min()) / pd.Timedelta(days=1)).to_numpy(float, na_value=np.nan)
        if column.levels or column.kind is Kind.TEXT:
            codes = cells.astype("category").cat.codes.to_numpy(float)
            return np.where(codes < 0, np.nan, codes)
        return cells.to_numpy(float, na_value=np.nan)

    def variable(self, name: str) -> Variable:
        column = self.column(name)
        nominal = column.kind in (Kind.CATEGORICAL, Kind.BINARY, Kind.TEXT)
        unit = "days since the first" if column.kind is Kind.DATE else column.unit
        return Variable(name, self.values(name), nominal, column.levels, unit)

    def select(self, names: Iterable[str]) -> "Table":
        """The table of these columns alone."""
        columns = tuple(self.column(name) for name in names)
        return replace(self, frame=self.frame[[column.name for column in columns]], columns=columns)
