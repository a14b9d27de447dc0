"""Excel and OpenDocument workbooks."""

from typing import Any

import numpy as np

from ...errors import InputError
from ...wording import did_you_mean
from ..cells import Grid, mixed_cells
from .isolated import run_isolated


def read_sheets(content: bytes, name: str, sheet: str | None, every: bool = False) -> tuple[dict[str, Grid], list[str]]:
    """The named sheet, ``every`` visible one, or else the first that holds a table; and the names of all."""
    result = run_isolated("workbook", content, name, "workbook", sheet=sheet, every=every)
    if not result["sheets"]:
        raise InputError(f"{name} has no sheet of cells. Choose a workbook with a table in it.")
    if not result["found"]:
        raise no_such_sheet(name, sheet, result["sheets"])
    return {title: _grid(**found) for title, found in result["found"].items()}, result["sheets"]


def no_such_sheet(name: str, sheet: str | None, sheets: list[str]) -> InputError:
    return InputError(f"{name} has no sheet '{sheet}'. {did_you_mean(sheet or '', sheets)}")


def _grid(top: int, columns: list[tuple[Any, ...]]) -> Grid:
    """The empty rows above the cells are put back, so that rows have the numbers that the user sees."""
    cells = [mixed_cells((None,) * top + columns.pop(0)) for _ in range(len(columns))]
    return Grid(cells, np.full(len(cells[0].array) if cells else 0, len(cells), np.int32))
