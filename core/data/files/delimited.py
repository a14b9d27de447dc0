"""CSV, TSV and their kin, as a grid of texts."""

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ...errors import InputError
from ..cells import Cells, Grid, flags, trimmed
from ..limits import MAX_ROWS, MB, check_shape
from ..notes import Notes
from .dialect import Dialect, detect_dialect

_SPARE_ROWS = 1000  # for titles and footnotes: the limit is on rows of data
_SAMPLE, _LONGEST_ROW = 2**16, 2 * MB


def read_delimited(text: bytes, name: str, separator: str | None, notes: Notes) -> tuple[Grid, str]:
    """The grid, and the separator that was used."""
    if b"\r\r\n" in text[:MB]:
        text = text.replace(b"\r\r\n", b"\n")
    if declared := re.match(rb'"?sep=([^"\r\n\0\x80-\xff])"?[,;\t]*(?=[\r\n])', text, re.IGNORECASE):
        separator, text = separator or declared[1].decode(), text[declared.end() :]
    found = detect_dialect(text, separator, notes)
    text, dialect = _unpadded(text, found)
    start = text[:_SAMPLE].decode("utf-8", "ignore").encode()
    widths = _split(start, name, dialect, 1).widths
    width = int(np.bincount([1, *widths[widths > 1]]).argmax())
    grid = _split(text, name, dialect, width)
    if str(dialect.quote).encode() in text and (row := _runaway_quote(grid, dialect.separator, width)) is not None:
        notes.ask(
            f"A quotation mark in row {row + 1} is never closed, so quotation marks were ignored. Check that row."
        )
        grid = _split(text, name, replace(dialect, quote=None), width)
        grid = replace(grid, columns=[Cells(trimmed(pc.utf8_trim(c.array, '"'))) for c in grid.columns])
    return grid, found.separator


def _unpadded(text: bytes, dialect: Dialect) -> tuple[bytes, Dialect]:
    """Arrow needs a separator of one byte, and no spaces between it and a quoted cell."""
    separator, quote = dialect.separator.encode(), str(dialect.quote).encode()
    if separator == b" ":
        text = b"\n".join(line.strip() for line in text.replace(b"\t", b" ").splitlines())
    elif len(separator) == 1 and not (quote in text and separator + b" " + quote in text):
        return text, dialect
    byte = separator if len(separator) == 1 else b"\x1f"
    quoted_or_padded = rb"(%b[^%b]*%b)|%b *" % (quote, quote, quote, re.escape(separator))
    return re.sub(quoted_or_padded, lambda match: match[1] or byte, text), replace(dialect, separator=byte.decode())


def _check_size(name: str, rows: int, width: int) -> None:
    """Stops early on a file far past the limits. Every other row may yet prove empty."""
    check_shape(name, max(rows // 2, min(rows, MAX_ROWS)) - _SPARE_ROWS, width)


def _split(text: bytes, name: str, dialect: Dialect, width: int) -> Grid:
    """Arrow reads rows of one width at a time: first the usual ``width``, then each other that it came across."""
    others: dict[int, dict[int, str]] = defaultdict(dict)
    columns = _read(text, name, dialect, width, others)
    widths = np.full(len(columns[0]) + sum(map(len, others.values())), width, np.int32)
    if others:
        _check_size(name, len(widths), widest := max(width, *others))
        blocks = {width: columns}
        for cells, rows in others.items():
            widths[list(rows)] = cells
            blocks[cells] = _read("\n".join(rows.values()).encode(), name, dialect, cells, defaultdict(dict))
        order = np.argsort(np.concatenate([np.flatnonzero(widths == cells) for cells in blocks]), kind="stable")
        columns = [
            pa.concat_arrays([b[i] if i < len(b) else pa.nulls(len(b[0]), pa.string()) for b in blocks.values()]).take(
                order
            )
            for i in range(widest)
        ]
    return Grid([Cells(column) for column in columns], widths)


def _read(text: bytes, name: str, dialect: Dialect, width: int, others: dict[int, dict[int, str]]) -> list[pa.Array]:
    """The columns of the rows that have ``width`` cells. The rest go into ``others``, by width and place."""

    def put_aside(row: pyarrow.csv.InvalidRow) -> str:
        others[row.actual_columns][row.number - 1] = row.text
        return "skip" if row.number < 2 * MAX_ROWS else "error"

    labels = [str(index) for index in range(width)]
    parts: list[list[pa.Array]] = [[pa.array([], pa.string())] for _ in labels]
    rows = 0
    try:
        for batch in pyarrow.csv.open_csv(
            pa.BufferReader(text if text.endswith(b"\n") else text + b"\n"),
            pyarrow.csv.ReadOptions(column_names=labels, use_threads=False, block_size=_LONGEST_ROW),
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
        ):
            rows += batch.num_rows
            _check_size(name, rows, width)
            for part, array in zip(parts, batch.columns, strict=True):
                part.append(array)
    except pa.ArrowInvalid as error:
        check_shape(name, rows := rows + sum(map(len, others.values())), width)
        raise InputError(
            f"Row {rows + 1} of {name} opens a quotation mark that is never closed, or is longer than the limit of "
            f"{_LONGEST_ROW // MB} MB. Correct that row."
        ) from error
    return [trimmed(pa.concat_arrays(parts.pop(0))) for _ in labels]  # popped, so that the file is never held twice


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
