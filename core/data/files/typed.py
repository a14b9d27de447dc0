"""Sources whose columns already have names and types: DataFrames, Parquet, Stata and SPSS."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ...wording import listed
from ..cells import Body, Cells, floats, mixed_cells, number_text, numbered, trimmed
from ..limits import check_shape, check_unpacked
from ..notes import Notes, quoted
from .isolated import run_isolated


def read_frame(frame: pd.DataFrame, name: str) -> Body:
    check_shape(name, *frame.shape)
    names = [" ".join(map(str, label)) if isinstance(label, tuple) else label for label in frame.columns]
    return numbered(names, [_from_series(series, name) for _, series in frame.items()])


def _from_series(series: pd.Series, name: str) -> Cells:
    if series.dtype != object:
        try:
            array = pa.array(series)
            if not isinstance(array.type, pa.BaseExtensionType):
                return _from_arrow(array, name)
        except pa.ArrowException:
            pass
    values = series.astype(object).where(series.notna(), None)
    return mixed_cells([value.item() if isinstance(value, np.generic) else value for value in values])


def _from_arrow(array: pa.Array | pa.ChunkedArray, name: str, declared: bool = True) -> Cells:
    if isinstance(array, pa.ChunkedArray):
        array = array.combine_chunks()
    kind = array.type
    if pa.types.is_dictionary(kind):
        labels = _from_arrow(array.dictionary, name).array
        if pa.types.is_floating(labels.type) and declared:
            labels = pa.array(map(number_text, floats(labels).tolist()), pa.string())
        if not pa.types.is_string(labels.type):
            return Cells(labels.take(array.indices))
        check_unpacked(name, pc.sum(pc.binary_length(labels).take(array.indices)).as_py() or 0)
        levels = tuple(labels.drop_null().unique().to_pylist()) if declared else ()
        return Cells(labels.take(array.indices), levels=levels, ordered=bool(kind.ordered))
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return Cells(array.cast(pa.float64(), safe=False))
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return Cells(array.cast(pa.timestamp("us"), safe=False))
    if pa.types.is_boolean(kind):
        return Cells(pc.if_else(array, "True", "False"))
    if pa.types.is_string(kind) or pa.types.is_large_string(kind):
        return Cells(trimmed(array.cast(pa.string())))
    return mixed_cells(array.to_pylist())


def read_parquet(content: bytes, name: str) -> Body:
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(content))
        about, schema = file.metadata, file.schema_arrow
        check_shape(name, about.num_rows, about.num_columns)
        groups = [about.row_group(index) for index in range(about.num_row_groups)]
        check_unpacked(name, sum(group.total_byte_size for group in groups))
        values = sum(group.column(index).num_values for group in groups for index in range(group.num_columns))
        check_unpacked(name, 8 * values)
        # Texts stay in their dictionary until their full size is known.
        texts = [f.name for f in schema if f.type in (pa.string(), pa.large_string(), pa.binary(), pa.large_binary())]
        table = pyarrow.parquet.ParquetFile(pa.BufferReader(content), read_dictionary=texts).read()
        table.validate(full=True)
        while any(pa.types.is_struct(field.type) for field in table.schema):
            table = table.flatten()
        names, columns, size = [], [], 0
        for label, array in zip(table.column_names, table.columns, strict=True):
            if not label.startswith("__index_level_"):
                names.append(label)
                columns.append(_from_arrow(array, name, declared=label not in texts))
                check_unpacked(name, size := size + columns[-1].array.nbytes)
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(f"{name} is a damaged Parquet file. Export it again.") from error
    return numbered(names, columns)


def read_labelled(content: bytes, name: str, format: str, encoding: str | None, notes: Notes) -> Body:
    """A Stata or SPSS file, with its variable labels as descriptions and its value labels as levels."""
    found = run_isolated("labelled", content, name, f"{format} file", format=format, encoding=encoding)
    columns = []
    for label, values in found["columns"].items():
        cells = mixed_cells(values) if isinstance(values, list) else Cells(pa.array(values, from_pandas=True))
        if labels := found["value_labels"].get(label):
            cells = _with_labels(cells, values, labels, label, notes)
        description = found["descriptions"].get(label) or ""
        columns.append(replace(cells, ordered=found["measures"].get(label) == "ordinal", description=description))
    return numbered(list(found["columns"]), columns)


def _with_labels(cells: Cells, values: Any, labels: dict[Any, str], name: str, notes: Notes) -> Cells:
    codes, found = pd.factorize(pd.Series(values).replace("", None), sort=True)
    unlabelled = [value for value in found if value not in labels]
    if unlabelled and not isinstance(unlabelled[0], str):
        if used := [f"{number_text(value)} is {quoted(labels[value])}" for value in found if value in labels]:
            notes.ask(
                f"only some values have labels ({listed(used, 4)}), so it was read as numbers. Add any that mean "
                "missing as codes for missing.",
                name,
            )
        return cells
    levels = trimmed(pa.array([str(labels.get(value, "")).strip() or str(value) for value in found], pa.string()))
    return Cells(levels.take(pa.array(codes, mask=codes < 0)), levels=tuple(levels.drop_null().unique().to_pylist()))
