"""The edge list: a header ``cause,effect``, then one edge a row. A row with no effect names a variable.

Other links go in further columns of such a row, so a program that reads only the first two never sees them as arrows.
"""

import csv
import io
import re
from typing import Any

from ...wording import listed
from .builder import KIND_KEYS, MARKS, MOST_LINKS, MOST_VARIABLES, GraphBuilder, Unreadable, is_yes, lag_of, quoted
from .format import Document, Format

_HEADERS = {"cause": "effect", "causes": "effects", "source": "target", "from": "to", "parent": "child"}
_OTHER_LINKS = {"undirected_with": "--", "bidirected_with": "<->"}
_SEPARATORS = ",;\t|"

# A spreadsheet runs a cell that starts with one of these signs, unless an apostrophe comes first.
_FORMULA = re.compile("'*[=+@＝＋＠－-]")


def _cell(word: str) -> str:
    """A pattern that looks along a line for a cell that holds this word."""
    padding = '[ \xa0"]*+'
    return f"(?=(?:.{{0,300}}[{_SEPARATORS}])?{padding}{word}{padding}(?:[{_SEPARATORS}]|$))"


_OPENING = re.compile("|".join(f"^{_cell(a)}{_cell(b)}" for a, b in _HEADERS.items()), re.IGNORECASE | re.MULTILINE)


def _guarded(name: str) -> str:
    return f"'{name}" if _FORMULA.match(name) else name


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _rows(text: str, separator: str, first_line: int) -> list[tuple[int, list[str]]]:
    """The rows that hold anything, with their line numbers."""
    # Padding after a closing quote would pass for a damaged cell, which strict reading is there to catch.
    padded = re.compile(rf'(?:^|(?<=[{separator}]))( *"(?:[^"]|"")*+") *', re.MULTILINE)
    reader = csv.reader(io.StringIO(padded.sub(r"\1", text)), delimiter=separator, skipinitialspace=True, strict=True)
    rows: list[tuple[int, list[str]]] = []
    line = first_line
    try:
        for row in reader:
            if len(rows) > 2 * MOST_LINKS or len(row) > MOST_VARIABLES:
                raise Unreadable(f"it has more rows or columns than a list of {MOST_LINKS:,} edges. Use a smaller one.")
            if any(cells := [_unguarded(cell.strip()) for cell in row]):
                rows.append((line, cells))
            line = first_line + reader.line_num
    except csv.Error as error:
        raise Unreadable(f"line {line} has a cell that does not end where it should. Check its quotes.") from error
    return rows


def _separator(header: str) -> tuple[str, str, str]:
    """The separator under which the header names both ends of an edge, and those two headings."""
    for separator in _SEPARATORS:
        cells = {cell.strip().strip('"').strip().lower() for cell in header.split(separator)}
        for cause, effect in _HEADERS.items():
            if {cause, effect} <= cells:
                return separator, cause, effect
    raise Unreadable(f"its header {quoted(header)} mixes separators. Write it as cause,effect.")


def _records(header: list[str], rows: list[tuple[int, list[str]]]) -> list[tuple[int, dict[str, str]]]:
    """The filled cells of each row, by heading."""
    last = max(index for index, heading in enumerate(header) if heading)
    for line, cells in rows:
        if extra := [cell for cell in cells[last + 1 :] if cell]:
            raise Unreadable(
                f"line {line} has {quoted(extra[0])} beyond the last heading. "
                "Give each edge a row, and put quotes round a name that holds the separator."
            )
    return [(line, {key: cell for key, cell in zip(header, cells, strict=False) if cell}) for line, cells in rows]


def _add_row(draft: GraphBuilder, line: int, row: dict[str, str], cause: str, effect: str, kind: str | None) -> None:
    if cause not in row:
        if row.keys() & {effect, *_OTHER_LINKS}:
            raise Unreadable(f"line {line} has nothing under '{cause}'. Fill it in.")
        return
    draft.node(row[cause], latent=is_yes(row.get("latent")))
    if effect in row:
        if (mark := row.get(kind, "->").lower() if kind else "->") not in MARKS:
            raise Unreadable(f"line {line} has the {kind} {quoted(mark)}. Use directed, undirected or bidirected.")
        if (row[cause].lower(), row[effect].lower()) == (cause, effect):
            draft.note("A row that looks like a second header was read as an edge.")
        draft.link(row[cause], mark, row[effect], lag_of(row.get("lag")))
    elif re.search(r"[,;\t]|->|→", row[cause]) and len(row) == 1:
        draft.note(f"{quoted(row[cause])} is alone in its row, and was read as one variable, not an edge.")
    for heading, mark in _OTHER_LINKS.items():
        if heading in row:
            draft.link(row[cause], mark, row[heading])


def _read(text: str) -> GraphBuilder:
    draft = GraphBuilder()
    start = next(_OPENING.finditer(text)).start()
    separator, cause, effect = _separator(text[start:].partition("\n")[0])
    (_, headings), *rows = _rows(text[start:], separator, text.count("\n", 0, start) + 1)
    header = [heading.lower() for heading in headings]
    if header.count(cause) != 1 or header.count(effect) != 1:
        raise Unreadable(f"its header must hold '{cause}' and '{effect}' once each. Correct it.")
    records = _records(header, rows)
    kinds = (key for key in KIND_KEYS if any(row.get(key, "").lower() in MARKS for _, row in records))
    kind = next(kinds, None)
    for line, row in records:
        _add_row(draft, line, row, cause, effect, kind)
    if re.sub(r"sep=.|[\s,;\"]", "", text[:start]):
        draft.note("The text above the header was left out.")
    used = {"", cause, effect, kind, "lag", "latent", *_OTHER_LINKS}
    if unused := [quoted(heading) for heading in headings if heading.lower() not in used]:
        draft.note(f"Columns that were not read: {listed(unused)}.")
    return draft


def _write(document: Document) -> bytes:
    graph = document.graph
    names = document.respelled(lambda name: re.sub("[\r\0]", "_", name), "CSV cannot hold some control characters")
    rows: list[dict[str, Any]] = [{"cause": cause, "effect": effect} for cause, effect in graph.edges]
    rows += [{"cause": cause, "effect": effect, "lag": lag} for cause, effect, lag in graph.lagged]
    rows += [{"cause": a, "undirected_with": b} for a, b in graph.undirected]
    rows += [{"cause": a, "bidirected_with": b} for a, b in graph.bidirected]
    rows += [{"cause": name, "latent": "yes"} for name in graph.latent]
    named = {row[end] for row in rows for end in ("cause", "effect") if end in row}
    rows += [{"cause": name} for name in graph.nodes if name not in named]
    further = [heading for heading in ("lag", *_OTHER_LINKS, "latent") if any(heading in row for row in rows)]
    if missed := [heading for heading in further if heading != "lag"]:
        document.notes.append(f"Programs that read only cause and effect will miss what is under {listed(missed)}.")
    document.note_lags("in the column lag")

    out = io.StringIO()
    writer = csv.DictWriter(out, ["cause", "effect", *further], lineterminator="\n")
    writer.writeheader()
    for row in rows:
        cells = {heading: _guarded(names.get(cell, cell)) for heading, cell in row.items() if heading != "lag"}
        writer.writerow(cells | ({"lag": row.get("lag", 0)} if graph.lagged and "effect" in row else {}))
    return out.getvalue().encode("utf-8" if out.getvalue().isascii() else "utf-8-sig")  # Excel needs the mark


FORMAT = Format("csv", "Edge list (CSV)", ".csv", "text/csv", _write, _read, _OPENING, holds_positions=False)
