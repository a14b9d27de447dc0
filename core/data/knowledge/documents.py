"""The text of one knowledge file, and its descriptions if it is a data dictionary."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from ...errors import InputError
from ...wording import counted, listed
from ..cells import Grid
from ..files.delimited import read_delimited
from ..files.encoding import is_binary, to_utf8
from ..files.formats import format_of
from ..files.isolated import run_isolated
from ..files.json_table import load_json
from ..files.workbook import read_sheets
from ..limits import MAX_KNOWLEDGE_BYTES, MAX_NESTING, check_unpacked, too_deep
from ..notes import Notes
from .descriptions import from_document, from_rows

KNOWLEDGE_SUFFIXES = ("md", "markdown", "txt", "pdf", "docx", "csv", "tsv", "xlsx", "xls", "ods", "json", "yaml", "yml")
_MOST_YAML_VALUES = 300_000


def read_document(content: bytes, name: str, notes: Notes) -> tuple[str, dict[str, str]]:
    format, suffix = format_of(content, name), PurePath(name).suffix.lower()
    if format == "PDF":
        return _pdf(content, name, notes), {}
    if format == "Word":
        blocks = run_isolated("word", content, name, "Word document")["blocks"]
        return "\n\n".join(_block(style, block) for style, block in blocks if block), {}
    if format in ("Excel", "OpenDocument"):
        return _dictionary(list(read_sheets(content, name, None, every=True)[0].values()), name)
    text, encoding = to_utf8(content, name) if format == "text" else (b"", "")
    if format != "text" or is_binary(text) or text.startswith(b"{\\rtf"):
        raise InputError(f"{name} cannot be read as knowledge. Save it as text, Markdown, PDF, docx or a spreadsheet.")
    if not encoding.startswith("utf"):
        notes.add(f"{name} was read as {encoding}. If letters look wrong, save it as UTF-8.")
    if suffix in (".csv", ".tsv") and text.strip():
        return _dictionary([read_delimited(text, name, None, notes)[0]], name)
    source = text.decode().replace("\r\n", "\n").replace("\r", "\n")
    if suffix in (".json", ".yaml", ".yml"):
        document = load_json(text, name) if suffix == ".json" else _yaml(source, name)
        return source, dict(from_document(document, name))
    return source, {}


def _pdf(content: bytes, name: str, notes: Notes) -> str:
    pages = run_isolated("pdf", content, name, "PDF")["pages"]
    blank = [str(number) for number, page in enumerate(pages, 1) if not page.strip()]
    if len(blank) == len(pages):
        raise InputError(f"{name} has no text; it looks like a scanned PDF. Run text recognition (OCR) on it first.")
    if blank:
        notes.add(f"{name} has {counted(len(blank), 'page')} without text, perhaps scanned: {listed(blank)}.")
    return "\n\n".join(pages).encode("utf-8", "replace").decode()


def _block(style: str, block: Any) -> str:
    if style == "table":
        return _table(block)
    return f"## {block}" if style.startswith("Heading") else f"- {block}" if style.startswith("List") else block


def _table(rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(' '.join(cell.split()) for cell in row)} |" for row in rows)


def _dictionary(grids: list[Grid], name: str) -> tuple[str, dict[str, str]]:
    check_unpacked(name, sum(len(grid.widths) * len(grid.columns) for grid in grids), MAX_KNOWLEDGE_BYTES)
    sheets = [[row for row in grid.head(len(grid.widths)) if any(row)] for grid in grids]
    return "\n\n".join(map(_table, sheets)), dict(pair for rows in sheets for pair in from_rows(rows))


def _yaml(source: str, name: str) -> Any:
    """With every scalar as text, so that a column called ``no`` keeps its name."""
    import yaml

    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    sizes: dict[str, int] = {}
    opened: list[tuple[str, int]] = []
    total = 0
    try:
        for event in yaml.parse(source, loader):  # first measure it, with its aliases written out
            total += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
            if isinstance(event, yaml.CollectionStartEvent):
                opened.append((event.anchor or "", total))
            elif isinstance(event, yaml.CollectionEndEvent):
                anchor, start = opened.pop()
                sizes[anchor] = total - start
            if len(opened) > MAX_NESTING:
                raise too_deep(name)
            if total > _MOST_YAML_VALUES:
                raise InputError(f"{name} holds more than the limit of {_MOST_YAML_VALUES:,} values. Save it as CSV.")
        documents = list(yaml.load_all(source, loader))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        raise InputError(f"{name} is not valid YAML{where}. Correct it, or rename it to .txt.") from error
    return documents[0] if len(documents) == 1 else documents
