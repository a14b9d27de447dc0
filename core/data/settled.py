"""Turning a table's guesses about zeros and codes into choices, so that another reading comes out alike."""

from dataclasses import replace

from .columns.names import names_a_category, names_a_vital_measurement
from .kind import NUMERIC
from .options import ReadOptions
from .table import Table


def zeros_as_in(table: Table, options: ReadOptions) -> ReadOptions:
    """For another file with the same columns, which may be too short to show what its zeros mean."""
    codes = {name: (*options.column_missing.get(name, ()), "0") for name in table.reading.blank_zeros or ()}
    return replace(options, not_missing=(*options.not_missing, "0"), column_missing=options.column_missing | codes)


def roles_as_in(table: Table, options: ReadOptions) -> ReadOptions:
    """For another file with the same columns, which may be too short to show its step."""
    line = table.timeline
    return replace(options, step=line.step) if line and line.ordered else options


def as_first_read(table: Table, options: ReadOptions) -> ReadOptions:
    """For the table's own file. If it was read before zeros and codes were guessed, they stay as they were."""
    if table.reading.blank_zeros is not None:
        return options
    numbers = [column for column in table.columns if column.kind in NUMERIC]
    if any(names_a_vital_measurement(c.name) and (table.values(c.name) == 0).any() for c in numbers):
        options = replace(options, not_missing=tuple(dict.fromkeys((*options.not_missing, "0"))))
    kinds = {c.name: c.kind for c in numbers if names_a_category(c.name) and c.name not in options.levels}
    return replace(options, kinds=kinds | options.kinds)
