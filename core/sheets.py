"""Tables for download, in which users' text stays text when a spreadsheet opens them."""

import io
import re
from collections.abc import Mapping

import pandas as pd

EXCEL_MIME = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_LONGEST_SHEET_NAME = 31


def to_csv(frame: pd.DataFrame, float_format: str | None = None) -> bytes:
    """CSV has no cell types, so a text that would run as a formula gets an apostrophe in front."""
    inert = frame.map(_defused).rename(columns=_defused)
    return inert.to_csv(index=False, float_format=float_format, lineterminator="\n").encode("utf-8-sig")


def to_excel(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    """One sheet a table. Every text is stored as a text cell, exactly as typed."""
    content = io.BytesIO()
    options = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
    with pd.ExcelWriter(content, engine="xlsxwriter", engine_kwargs={"options": options}) as workbook:
        for title, frame in sheets.items():
            sheet = workbook.book.add_worksheet(
                name := _sheet_name(title, {taken.lower() for taken in workbook.sheets})
            )
            # Whatever the options, xlsxwriter would take "{=...}" for an array formula.
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell) if cell[2] else None)
            frame.to_excel(workbook, sheet_name=name, index=False, freeze_panes=(1, 0))
            sheet.autofit(420)
    return content.getvalue()


def _defused(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _sheet_name(title: str, taken: set[str]) -> str:
    stem = re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", title).strip() or "Table"
    endings = ("", *(f" {number}" for number in range(2, len(taken) + 3)))
    names = (stem[: _LONGEST_SHEET_NAME - len(ending)] + ending for ending in endings)
    return next(name for name in names if name.lower() not in taken)
