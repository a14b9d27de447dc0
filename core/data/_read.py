"""From a file or a DataFrame to a `Table`."""

import io
from pathlib import Path

import pandas as pd

from ..errors import InputError
from ..paths import read_file
from ._table import Column, Kind, Table


def read_table(source: str | Path | bytes, name: str = "") -> Table:
    """Read a table from a path, or from the bytes of an uploaded file called ``name``."""
    if not isinstance(source, bytes):
        name, source = name or Path(source).name, read_file(source, 200 * 2**20, "table")
    try:
        return table_from_frame(pd.read_csv(io.BytesIO(source)), name)
    except ValueError as error:
        raise InputError(f"{name} is not a CSV file. Save it as CSV with a header row.") from error


def table_from_frame(frame: pd.DataFrame, name: str = "table") -> Table:
    """Give each column of a DataFrame its kind."""
    cells, columns = {}, []
    for label in frame.columns:
        series, title = frame[label].reset_index(drop=True), str(label).strip()
        distinct, levels = series.nunique(), ()
        if distinct > 2 and pd.api.types.is_numeric_dtype(series):
            kind = Kind.COUNT if ((series.dropna() % 1 == 0) & (series.dropna() >= 0)).all() else Kind.CONTINUOUS
            series = series.astype(float)
        elif distinct <= 50:
            kind = Kind.BINARY if distinct == 2 else Kind.CATEGORICAL
            series = series.astype("category").cat.rename_categories(str)
            levels = tuple(series.cat.categories)
        else:
            kind = Kind.TEXT
        set_aside = "It is free text." if kind is Kind.TEXT else "It never changes." if distinct < 2 else ""
        cells[title] = series
        columns.append(Column(title, kind, int(series.isna().sum()), levels, set_aside))
    return Table(name, pd.DataFrame(cells), tuple(columns))
