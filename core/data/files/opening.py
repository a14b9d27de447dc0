"""Hands a file to the reader for its format."""

import re
from dataclasses import replace
from pathlib import Path

from ...errors import InputError
from ...paths import read_file
from ...wording import listed
from ..cells import Body, Grid
from ..limits import MAX_FILE_BYTES, MB
from ..notes import Notes, quoted
from ..options import Reading, ReadOptions
from .delimited import read_delimited
from .encoding import accented_word, is_binary, to_utf8, unfenced
from .formats import ARCHIVES, format_of, unpack
from .json_table import is_json, read_json
from .typed import read_labelled, read_parquet
from .workbook import read_sheets

_REMEDY = "Save the table as CSV, Excel, Parquet, JSON, Stata or SPSS."
_UNREADABLE = "\ufffd".encode()
_MARKUP = re.compile(rb"\s*<(\?xml|!doctype|html|table|head|meta|body)\b", re.IGNORECASE)


def table_bytes(source: str | Path | bytes, name: str) -> tuple[bytes, str]:
    """The content of a path or an upload, and the name for messages."""
    if not isinstance(source, bytes):
        return read_file(source, MAX_FILE_BYTES, "table"), name or Path(source).name
    name = name or "table"
    if len(source) > MAX_FILE_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_FILE_BYTES // MB} MB. Use a smaller file.")
    return source, name


def takes_encoding(content: bytes, name: str) -> bool:
    """Whether choosing another encoding could change how the file is read."""
    try:
        return bool(content) and format_of(content, name) in ("text", "Stata", "SPSS", *ARCHIVES)
    except InputError:
        return False


def open_table(content: bytes, name: str, options: ReadOptions, notes: Notes) -> tuple[Grid | Body, Reading]:
    format = format_of(content, name)
    if format not in ARCHIVES:
        cells, reading = _open(content, name, format, options, notes)
    else:
        content, members, member = unpack(content, name, format, options.sheet)
        if (format := format_of(content, name)) in ARCHIVES:
            raise InputError(f"{name} is an archive inside an archive. Unpack it first.")
        inner = replace(options, sheet=None) if len(members) > 1 or options.sheet in members else options
        cells, reading = _open(content, name, format, inner, notes)
        if len(members) > 1:
            if len(reading.sheets) > 1:
                notes.ask(f"Read the sheet '{reading.sheet}' of {member}. To choose another, unpack the archive.")
            reading = replace(reading, sheets=tuple(members), sheet=member)
    if options.sheet is None and (others := [sheet for sheet in reading.sheets if sheet != reading.sheet]):
        notes.add(f"Read the sheet '{reading.sheet}'. The file also has {listed(others)}.")
    return cells, replace(reading, options=options)


def _open(content: bytes, name: str, format: str, options: ReadOptions, notes: Notes) -> tuple[Grid | Body, Reading]:
    if format in ("Excel", "OpenDocument"):
        grids, sheets = read_sheets(content, name, options.sheet)
        sheet, grid = next(iter(grids.items()))
        return grid, Reading(format, tuple(sheets), sheet)
    if format not in ("text", "Parquet", "Stata", "SPSS"):
        what = "an image" if format == "image" else f"a {format.removeprefix('old ')} document"
        raise InputError(f"{name} is {what}, not a table. {_REMEDY}")
    if format == "text":
        cells, reading = _open_text(content, name, options, notes)
    elif format == "Parquet":
        cells, reading = read_parquet(content, name), Reading(format)
    else:
        cells, reading = read_labelled(content, name, format, options.encoding, notes), Reading(format)
    if options.sheet is not None and not reading.sheets:
        notes.add(f"{name} has no sheets, so the choice of '{options.sheet}' was ignored.")
    return cells, reading


def _open_text(content: bytes, name: str, options: ReadOptions, notes: Notes) -> tuple[Grid | Body, Reading]:
    text, encoding = to_utf8(content, name, options.encoding)
    text = unfenced(text)
    if not text or text.isspace():
        raise InputError(f"{name} is empty. Choose a file with a header row and rows of data.")
    if is_binary(text):
        raise InputError(f"{name} is damaged, or is not in a format or an encoding that can be read. {_REMEDY}")
    if _MARKUP.match(text):
        raise InputError(f"{name} is a web page or XML, not a table. Open it in a spreadsheet and save it as xlsx.")
    if not options.encoding and (encoding not in ("utf-8", "utf-16", "utf-32") or _UNREADABLE in text):
        word = accented_word(text)
        example = f", which gives {quoted(word)}" if word else ""
        notes.ask(f"The text was read as {encoding}{example}. If letters look wrong, choose another encoding.")
    if options.separator is None and is_json(text, name):
        cells, sheets, sheet = read_json(text, name, options.sheet)
        return cells, Reading("JSON", tuple(sheets), sheet, encoding)
    grid, separator = read_delimited(text, name, options.separator, notes)
    return grid, Reading("text", encoding=encoding, separator=separator if len(grid.columns) > 1 else None)
