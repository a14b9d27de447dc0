"""JSON: records, one record a line, columns, or rows; bare or inside a wrapper."""

import json
import re
from typing import Any

import numpy as np

from ...errors import InputError
from ..cells import Body, Grid, mixed_cells, numbered
from ..limits import MAX_NESTING, MAX_ROWS, check_shape, too_deep
from .workbook import no_such_sheet

_START = re.compile(rb'\s*(//[^\n\r]*[\n\r]\s*){0,50}(\{\s*["}/]|\[\s*([{\[]|\]\s*$))')
_LAX = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|//[^\n\r]*|/\*.*?(?:\*/|\Z)|,(?=\s*+[\]}])', re.DOTALL)
_BETWEEN = re.compile(r"[\s,]*")
_MOST_CONTAINERS = 10 * MAX_ROWS


def is_json(text: bytes, name: str) -> bool:
    return bool(_START.match(text)) or (name.lower().endswith(".json") and text.lstrip()[:1] in (b"[", b"{"))


def load_json(text: bytes, name: str) -> Any:
    """The document, or a list if there are several. Comments and trailing commas are forgiven."""
    if text.count(b"{") + text.count(b"[") > _MOST_CONTAINERS:
        check_shape(name, _MOST_CONTAINERS, 1)
    source = text.decode()
    try:
        try:
            return _documents(source)
        except json.JSONDecodeError:
            return _documents(_LAX.sub(lambda match: match[1] or "", source))
    except RecursionError as error:
        raise too_deep(name) from error
    except ValueError as error:
        where = f" at line {error.lineno}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(f"{name} is not valid JSON{where}. Correct it or export it again.") from error


def _documents(source: str) -> Any:
    decoder, found, position = json.JSONDecoder(strict=False), [], 0
    while (gap := _BETWEEN.match(source, position)) and gap.end() < len(source):
        document, position = decoder.raw_decode(source, gap.end())
        found.append(document)
    return found[0] if len(found) == 1 else found


def read_json(text: bytes, name: str, sheet: str | None) -> tuple[Body | Grid, list[str], str | None]:
    """The table, the names of the tables in the document, and the name of this one."""
    tables = _tables(load_json(text, name), name, "", 0)
    if not tables:
        raise InputError(f'{name} holds no table. Save it as a list of records, like [{{"price": 1, "units": 2}}].')
    if sheet is not None and sheet not in tables and len(tables) > 1:
        raise no_such_sheet(name, sheet, list(tables))
    key = sheet if sheet is not None and sheet in tables else max(tables, key=lambda key: len(tables[key]))
    rows = tables[key]
    check_shape(name, len(rows), 1)
    table = _from_records(rows, name) if isinstance(rows[0], dict) else _from_lists(rows, name)
    return (table, list(tables), key) if len(tables) > 1 else (table, [], None)


def _is_scalar(value: Any) -> bool:
    return not isinstance(value, dict | list)


def _tables(value: Any, name: str, path: str, depth: int) -> dict[str, list[Any]]:
    """Every list of records or of rows in the document, by its path."""
    if depth > MAX_NESTING:
        raise too_deep(name)
    if isinstance(value, list):
        first = next((item for item in value if item is not None), None)
        if _is_scalar(first):
            return {}
        if not all(item is None or type(item) is type(first) for item in value):
            raise InputError(f"{name} mixes records with other values in one list. Save it as a list of records.")
        return {path: [type(first)() if item is None else item for item in value]}
    if not isinstance(value, dict) or not value:
        return {}
    items = list(value.values())
    header, rows = value.get("columns"), value.get("data")
    if isinstance(header, list) and isinstance(rows, list) and all(isinstance(row, list) for row in rows):
        labels = [label.get("name", "") if isinstance(label, dict) else label for label in header]
        if len(set(map(str, labels))) == len(labels) and all(len(row) == len(labels) for row in rows) and rows:
            return {path: [dict(zip(map(str, labels), row, strict=True)) for row in rows]}
        return {path: [labels, *rows]}
    if all(isinstance(item, list) and item and _is_scalar(item[0]) for item in items):
        if len(set(map(len, items))) > 1:
            raise InputError(f"The columns in {name} have different lengths. Give each one value for every row.")
        check_shape(name, len(items[0]), len(items))
        return {path: [dict(zip(value, row, strict=True)) for row in zip(*items, strict=True)]}
    if all(isinstance(item, dict) and item and all(map(_is_scalar, item.values())) for item in items):
        labels = list(dict.fromkeys(key for item in items for key in item))
        if not all(map(str.isdigit, value)) and (all(map(str.isdigit, labels)) or len(labels) > len(items)):
            check_shape(name, len(labels), len(items))
            return {path: [{column: cells.get(label) for column, cells in value.items()} for label in labels]}
        return {path: items}
    tables: dict[str, list[Any]] = {}
    for key, item in value.items():
        if not (key == "schema" and "data" in value):
            tables |= _tables(item, name, f"{path}.{key}" if path else key, depth + 1)
    return tables or ({path: [value]} if not depth and all(map(_is_scalar, items)) else {})


def _from_records(records: list[dict[str, Any]], name: str) -> Body:
    columns: dict[str, list[Any]] = {}

    def put(record: dict[str, Any], row: int, prefix: str, depth: int) -> None:
        if depth > MAX_NESTING:
            raise too_deep(name)
        for key, value in record.items():
            if isinstance(value, dict):
                put(value, row, f"{prefix}{key}.", depth + 1)
                continue
            if (cells := columns.get(prefix + key)) is None:
                check_shape(name, len(records), len(columns) + 1)
                cells = columns[prefix + key] = [None] * len(records)
            cells[row] = _cell(value, name) if isinstance(value, list) else value

    for row, record in enumerate(records):
        put(record, row, "", 1)
    records.clear()
    names = list(columns)
    labels = [label.encode("utf-8", "replace").decode() for label in names]
    return numbered(labels, [mixed_cells(columns.pop(label)) for label in names])


def _cell(value: Any, name: str, depth: int = 1) -> Any:
    """A list or object inside a cell, as text."""
    if _is_scalar(value):
        return value
    if depth > MAX_NESTING:
        raise too_deep(name)
    items = value.values() if isinstance(value, dict) else value
    return "; ".join(str(_cell(item, name, depth + 1)) for item in items)


def _from_lists(rows: list[list[Any]], name: str) -> Grid:
    widths = np.array([len(row) for row in rows])
    check_shape(name, len(rows), width := int(widths.max()))
    columns = ([_cell(row[index], name) if index < len(row) else None for row in rows] for index in range(width))
    return Grid([mixed_cells(column) for column in columns], widths)
