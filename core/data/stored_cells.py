"""A table's cells as projects and experiments store them: Parquet, with the columns known by their place.

The timeline is stored with them, since a stored selection of the columns may lack its time and unit.
"""

import io
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
import pandas as pd

from ..stats import Timeline
from ..stats.clock import Clock
from .table import Column, Table

_PLAIN = ("step", "max_lag", "ordered", "time_column", "unit_column")


def encode_cells(table: Table) -> bytes:
    stored = table.frame.set_axis([str(place) for place in range(len(table.columns))], axis="columns")
    if line := table.timeline:
        stored = stored.assign(periods=line.periods, units=line.units, numbers=table.row_numbers)
        clock = asdict(line.clock) | ({"origin": str(line.clock.origin)} if line.clock.dated else {})
        stored.attrs = {name: getattr(line, name) for name in (*_PLAIN, "seasons", "unit_labels")} | {"clock": clock}
    return stored.to_parquet(index=False)


def decode_cells(name: str, content: bytes, columns: Sequence[Column]) -> Table:
    """Damaged content raises `ValueError`, `KeyError`, `OSError` or `TypeError`."""
    stored, line, numbers = pd.read_parquet(io.BytesIO(content)), None, None
    if "periods" in stored:
        saved, stored.attrs = stored.attrs, {}
        periods, units, numbers = (stored.pop(key).to_numpy(np.int64) for key in ("periods", "units", "numbers"))
        origin = saved["clock"]["origin"]
        line = Timeline(
            periods,
            units,
            seasons=tuple(saved["seasons"]),
            unit_labels=tuple(saved["unit_labels"]),
            clock=Clock(**saved["clock"] | {"origin": np.datetime64(origin) if isinstance(origin, str) else origin}),
            **{key: saved[key] for key in _PLAIN},
        )
    frame = stored.set_axis([column.name for column in columns], axis="columns")
    for column in columns:
        if column.levels:
            frame[column.name] = frame[column.name].astype("category").cat.set_categories(column.levels)
    return Table(name, frame, tuple(columns), timeline=line, numbers=numbers)
