"""A table's cells as projects and experiments store them: Parquet, with the columns known by their place."""

import io
from collections.abc import Sequence

import pandas as pd

from .table import Column, Table


def encode_cells(table: Table) -> bytes:
    numbered = table.frame.set_axis([str(place) for place in range(len(table.columns))], axis="columns")
    return numbered.to_parquet(index=False)


def decode_cells(content: bytes, columns: Sequence[Column]) -> pd.DataFrame:
    """Damaged content raises `ValueError`, `OSError` or `TypeError`."""
    frame = pd.read_parquet(io.BytesIO(content)).set_axis([column.name for column in columns], axis="columns")
    for column in columns:
        if column.levels:
            frame[column.name] = frame[column.name].astype("category").cat.set_categories(column.levels)
    return frame
