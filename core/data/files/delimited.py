"""CSV, TSV and their kin, as a grid of texts. Arrow splits the regular rows and Python's `csv` the others."""

import io
import itertools
import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ..cells import Cells, Grid, flags, trimmed
from ..limits import MAX_ROWS, MB, check_shape
from ..notes import Notes
from .dialect import Dialect, detect_dialect

_SPARE_ROWS = 1000  # for titles and footnotes: the limit is on rows of data
_MOST_ODD_ROWS = 20_000


def read_delimited(text: bytes, name: str, separator: str | None, notes: Notes) -> tuple[Grid, str]:
    """The grid, and the separator that was used."""
    if b"\r\r\n" in text[:MB]:
        text = text.replace(b"\r\r\n", b"\n")
    if declared := re.match(rb'"?sep=([^"\r\n\0\x80-\xff])"?[,;\t]*(?=[\r\n])', text, re.IGNORECASE):
        separator, text = separator or declared[1].decode(), text[declared.end() :]
    dialect, width = detect_dialect(text, separator)
    lines = _count(text, b"\n") or _count(text, b"\r")
    check_shape(name, min(lines - _SPARE_ROWS, MAX_ROWS), width)
    grid = _split(text, name, dialect, width)
    if len(grid.widths) < lines and (row := _runaway_quote(grid, dialect.separator, width)) is not None:
        notes.ask(
            f"A quotation mark in row {row + 1} is never closed, so quotation marks were ignored. Check that row."
        )
        dialect = replace(dialect, quote=None)
        grid = _split(text, name, dialect, width)
        grid = replace(grid, columns=[Cells(trimmed(pc.utf8_trim(c.array, '"'))) for c in grid.columns])
    return grid, dialect.separator


def _count(text: bytes, byte: bytes) -> int:
    """Several times quicker than `bytes.count`."""
    data = np.frombuffer(text, np.uint8)
    return sum(int(np.count_nonzero(data[start : start + MB] == byte[0])) for start in range(0, len(data), MB))


def _split(text: bytes, name: str, dialect: Dialect, width: int) -> Grid:
    if not dialect.padded and dialect.separator != " " and dialect.separator.isascii():
        try:
            return _split_quickly(text, name, dialect, width)
        except pa.ArrowInvalid:
            pass  # too many ragged rows, or one enormous row
    return _from_rows(dialect.split(io.TextIOWrapper(io.BytesIO(text), "utf-8", newline=None)), name)


def _check_size(name: str, rows: int, width: int) -> None:
    """Stops early on a file far past the limits. Every other row may yet prove empty."""
    check_shape(name, rows // 2 - _SPARE_ROWS, width)


def _split_quickly(text: bytes, name: str, dialect: Dialect, width: int) -> Grid:
    odd: dict[int, str] = {}

    def put_aside(row: pyarrow.csv.InvalidRow) -> str:
        odd[row.number - 1] = row.text
        return "skip" if len(odd) < _MOST_ODD_ROWS else "error"

    labels = [str(index) for index in range(width)]
    batches = pyarrow.csv.open_csv(
        pa.BufferReader(text),
        pyarrow.csv.ReadOptions(column_names=labels, use_threads=False, block_size=2 * MB),
        pyarrow.csv.ParseOptions(
            delimiter=dialect.separator,
            quote_char=dialect.quote or False,
            escape_char=dialect.escape or False,
            newlines_in_values=bool(dialect.quote) and str(dialect.quote).encode() in text,
            ignore_empty_lines=False,
            invalid_row_handler=put_aside,
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(labels, pa.string()),
            null_values=[""],
            strings_can_be_null=True,
            check_utf8=False,
        ),
    )
    parts: list[list[pa.Array]] = [[] for _ in labels]
    rows = 0
    for batch in batches:
        rows += batch.num_rows
        _check_size(name, rows, width)
        for part, array in zip(parts, batch.columns, strict=True):
            part.append(array)
    widths = np.full(rows + len(odd), width, np.int32)
    if not odd:
        return Grid([Cells(_joined(part)) for part in parts], widths)

    others = _from_rows((next(dialect.split(io.StringIO(line, newline=None)), []) for line in odd.values()), name)
    _check_size(name, len(widths), len(others.columns))
    places = np.fromiter(odd, int)
    widths[places] = others.widths
    order = np.insert(np.arange(rows), places - np.arange(len(odd)), rows + np.arange(len(odd)))
    columns = []
    for found, other in itertools.zip_longest(parts, others.columns):
        part = found or [pa.nulls(rows, pa.string())]
        part.append(other.array if other else pa.nulls(len(odd), pa.string()))
        columns.append(Cells(_joined(part).take(order)))
    return Grid(columns, widths)


def _joined(part: list[pa.Array]) -> pa.Array:
    """One array from the pieces, which are let go so that the file is never held twice."""
    array = pa.concat_arrays(part) if part else pa.array([], pa.string())
    part.clear()
    return trimmed(array)


def _from_rows(rows: Iterable[list[str]], name: str) -> Grid:
    parts: list[list[pa.Array]] = []
    widths: list[int] = []
    remaining = iter(rows)
    while batch := list(itertools.islice(remaining, 2000)):
        done = len(widths)
        widths.extend(map(len, batch))
        width = max(len(parts), *widths[done:])
        _check_size(name, len(widths), width)
        parts.extend([pa.nulls(done, pa.string())] for _ in range(width - len(parts)))
        for part, cells in itertools.zip_longest(parts, itertools.zip_longest(*batch)):
            part.append(pa.array(cells, pa.string()) if cells else pa.nulls(len(batch), pa.string()))
    return Grid([Cells(_joined(part)) for part in parts], np.array(widths, np.int32))


def _runaway_quote(grid: Grid, separator: str, width: int) -> int | None:
    """The first row in which a stray quotation mark has swallowed the rows after it."""
    found = []
    for index, column in enumerate(grid.columns[:width]):
        for row in np.flatnonzero(flags(pc.match_substring_regex(column.array, r"[\r\n]")))[:200]:
            first, *rest = column.array[int(row)].as_py().splitlines()
            whole = sum(line.count(separator) >= width - 1 for line in rest)
            ends_its_row = first.count(separator) >= width - 1 - index
            # Prose has a space after its commas; rows of a table seldom do.
            tight = any(re.search(rf"{re.escape(separator)}\S", line) for line in rest)
            if ends_its_row and tight and whole >= max(len(rest) - 1, 1) * 0.8:
                found.append(int(row))
                break
    return min(found, default=None)
