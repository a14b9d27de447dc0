"""Cells as the readers hand them over: Arrow arrays, null where a cell is empty."""

import datetime
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

PADDING = " \t\r\n\v\f\0\x1a\xa0\u2002\u2003\u2007\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"
_NO_TEXT = pa.scalar(None, pa.string())


@dataclass(frozen=True)
class Cells:
    """One column before its kind is known."""

    array: pa.Array
    """Texts, floats or timestamps."""
    stored: np.ndarray | None = None
    """Beside texts: the value of each cell that the file stores as a number, else NaN."""
    levels: tuple[str, ...] = ()
    """The categories that the file declares, in order."""
    ordered: bool = False
    description: str = ""

    def take(self, rows: np.ndarray) -> "Cells":
        """``rows`` ascend; where they have no gap, nothing is copied."""
        if len(rows) and rows[-1] - rows[0] + 1 == len(rows):
            span = slice(int(rows[0]), int(rows[-1]) + 1)
            return replace(self, array=self.array[span], stored=None if self.stored is None else self.stored[span])
        return replace(self, array=self.array.take(rows), stored=None if self.stored is None else self.stored[rows])


@dataclass(frozen=True)
class Grid:
    """A sheet or a text file, cell by cell, before its header is known."""

    columns: list[Cells]
    widths: np.ndarray
    """How many cells the file gives for each row."""

    def row(self, index: int) -> list[str]:
        return [column.array[int(index)].as_py() or "" for column in self.columns]

    def head(self, rows: int) -> list[list[str]]:
        columns = (column.array[:rows].to_pylist() for column in self.columns)
        return [[cell or "" for cell in row] for row in zip(*columns, strict=True)]


@dataclass(frozen=True)
class Body:
    """Named columns that hold data rows only."""

    names: list[str]
    columns: list[Cells]
    rows: np.ndarray = field(default_factory=lambda: np.arange(0))
    """The number of each row in the file, for messages."""


def numbered(names: Sequence[object], columns: list[Cells]) -> Body:
    return Body([str(name) for name in names], columns, np.arange(len(columns[0].array) if columns else 0) + 1)


def flags(mask: pa.Array) -> np.ndarray:
    return mask.fill_null(False).to_numpy(zero_copy_only=False)


def floats(array: pa.Array) -> np.ndarray:
    return array.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)


def blanked(texts: pa.Array, mask: pa.Array | np.ndarray) -> pa.Array:
    return pc.if_else(mask, _NO_TEXT, texts)


def text_bytes(texts: pa.Array) -> np.ndarray:
    """The bytes of all the texts, end to end."""
    _, offsets, data = texts.buffers()
    if data is None or not len(texts):
        return np.zeros(0, np.uint8)
    ends = np.frombuffer(offsets, np.int32, len(texts) + 1, 4 * texts.offset)
    return np.frombuffer(data, np.uint8)[ends[0] : ends[-1]]


def trimmed(texts: pa.Array) -> pa.Array:
    """Without outer spaces, and null where nothing is left."""
    data = text_bytes(texts)
    if len(data) and data.view(np.int8).min() <= ord(" "):  # bytes beyond ASCII are negative
        texts = pc.utf8_trim(texts, PADDING)
    lengths = pc.binary_length(texts)
    if pc.min(lengths).as_py() != 0:
        return texts
    return blanked(texts, pc.equal(lengths, 0))


def distinct(texts: pa.Array) -> tuple[pa.Array, np.ndarray, np.ndarray]:
    """The different texts, how often each occurs, and each cell's place among them (-1 if empty)."""
    encoded = texts.dictionary_encode()
    codes = encoded.indices.fill_null(-1).to_numpy()
    return encoded.dictionary, np.bincount(codes + 1, minlength=len(encoded.dictionary) + 1)[1:], codes


def number_text(value: float) -> str:
    return str(int(value)) if value % 1 == 0 and abs(value) < 1e18 else repr(float(value))


def _text(value: Any) -> str:
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    return str(value).encode("utf-8", "replace").decode()  # JSON can hold half of a surrogate pair


def mixed_cells(values: Sequence[Any]) -> Cells:
    """A column of Python values of any types, as a sheet or JSON gives them."""
    stored = np.full(len(values), np.nan)
    texts: list[str | None] = [None] * len(values)
    for row, value in enumerate(values):
        if isinstance(value, datetime.timedelta):
            value = value.total_seconds()
        if isinstance(value, float) or (type(value) is int and abs(value) < 2**53):
            stored[row] = value
        elif value is not None:
            texts[row] = _text(value)
    array = trimmed(pa.array(texts, pa.string()))
    is_number = ~np.isnan(stored)
    if not is_number.any():
        return Cells(array)
    written = pa.array(stored).cast(pa.string())
    if math.isfinite(largest := np.nanmax(np.abs(stored))) and 1e9 <= largest < 1e18:  # Arrow would write 1e+10
        written = pa.array([number_text(value) for value in stored.tolist()], pa.string())
    return Cells(pc.if_else(is_number, written, array), stored)
