"""The readers that `isolated` runs as a script: a file's bytes on standard input, plain values on standard output.

It imports nothing of the product, so that it starts quickly.
"""

import contextlib
import io
import json
import pickle
import sys
from typing import Any

Result = dict[str, Any]
Limits = dict[str, int]


def _too_large(rows: int, columns: int, limits: Limits) -> bool:
    return rows > limits["rows"] or columns > limits["columns"] or rows * columns > limits["cells"]


def workbook(file: io.BytesIO, limits: Limits, sheet: str | None, every: bool = False) -> Result:
    """The cells of the named sheet, of ``every`` sheet, or else of the first that holds a table."""
    import python_calamine as calamine

    try:
        book = calamine.CalamineWorkbook.from_filelike(file)
    except calamine.PasswordError:
        return {"locked": True}
    about = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
    names = [s.name for s in about]
    visible = [s.name for s in about if s.visible == calamine.SheetVisibleEnum.Visible] or names
    if sheet is not None:
        visible = [n for n in names if n == sheet] or [n for n in names if n.strip().lower() == sheet.strip().lower()]
        if not visible and sheet.isdecimal() and len(sheet) < 6 and 0 < int(sheet) <= len(names):
            visible = [names[int(sheet) - 1]]
    found: dict[str, Any] = {}
    best = -1
    for name in visible:
        cells = book.get_sheet_by_name(name)
        if _too_large(cells.height, cells.width, limits):
            return {"shape": (cells.height, cells.width)}
        rows = cells.to_python()
        entry = {"top": (cells.start or (0, 0))[0], "columns": list(zip(*rows, strict=True))}
        if every:
            found[name] = entry
            continue
        full = [row for row in rows[:200] if sum(cell != "" for cell in row) > 1]
        numeric = sum(any(isinstance(cell, float | int) for cell in row) for row in full)
        if (score := 2 * numeric + len(full) + bool(rows)) > 3 * best:  # a later sheet must be far more like a table
            found, best = {name: entry}, score
        if numeric >= 10 or len(full) >= 100:
            break
    return {"sheets": names, "found": found}


def labelled(file: io.BytesIO, limits: Limits, format: str, encoding: str | None) -> Result:
    import numpy as np
    import pyreadstat

    read: Any = pyreadstat.read_dta if format == "Stata" else pyreadstat.read_sav
    _, about = read(file, metadataonly=True, output_format="dict", encoding=encoding)
    if _too_large(about.number_rows or 0, about.number_columns, limits):
        return {"shape": (about.number_rows or 0, about.number_columns)}
    file.seek(0)
    columns, about = read(file, output_format="dict", encoding=encoding, row_limit=limits["rows"] + 1)
    for name, values in columns.items():
        is_numeric = all(value is None or isinstance(value, float | int) for value in values)
        columns[name] = np.array(values, float) if is_numeric else list(values)
    return {
        "columns": columns,
        "descriptions": about.column_names_to_labels,
        "value_labels": about.variable_value_labels,
        "measures": about.variable_measure,
    }


def pdf(file: io.BytesIO, limits: Limits) -> Result:
    import pypdf

    try:
        reader = pypdf.PdfReader(file)
        if reader.is_encrypted and not reader.decrypt(""):
            return {"locked": True}
        pages, size = [], 0
        for page in reader.pages:
            pages.append(page.extract_text())
            if (size := size + len(pages[-1])) > limits["text"]:
                break
    except pypdf.errors.DependencyError:  # encrypted with AES
        return {"locked": True}
    return {"pages": pages}


def word(file: io.BytesIO, limits: Limits) -> Result:
    """Paragraphs as (style, text) and tables as ("table", rows), in order."""
    import docx
    import docx.table

    document = docx.Document(file)
    styles = {style.style_id: style.name or "" for style in document.styles}
    blocks: list[tuple[str, Any]] = []
    for block in document.iter_inner_content():
        if isinstance(block, docx.table.Table):
            blocks.append(("table", [[cell.text for cell in row.cells] for row in block.rows]))
        else:
            blocks.append((styles.get(block._p.style, ""), block.text))  # `block.style` searches all styles each time
    return {"blocks": blocks}


def main() -> None:
    job, limits, arguments = sys.argv[1], json.loads(sys.argv[2]), json.loads(sys.argv[3])
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(ValueError, OSError):  # a tighter limit is already set, or the system has none
            resource.setrlimit(resource.RLIMIT_AS, (limits["memory"], limits["memory"]))
    jobs: dict[str, Any] = {"workbook": workbook, "labelled": labelled, "pdf": pdf, "word": word}
    with contextlib.redirect_stdout(sys.stderr):
        result = jobs[job](io.BytesIO(sys.stdin.buffer.read()), limits, **arguments)
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    main()
