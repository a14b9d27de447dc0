"""Tables, their columns' kinds, and the user's domain knowledge."""

from ._kind import Kind
from ._knowledge import Excerpt, Knowledge, read_knowledge
from ._open import TABLE_SUFFIXES
from ._options import DECIMAL_MARKS, ENCODINGS, OPERATORS, SEPARATORS, Reading, ReadOptions, RowFilter
from ._read import Preview, preview_table, read_table, table_from_frame
from ._table import MAX_VARIABLES, Column, Table

__all__ = [
    "DECIMAL_MARKS",
    "ENCODINGS",
    "MAX_VARIABLES",
    "OPERATORS",
    "SEPARATORS",
    "TABLE_SUFFIXES",
    "Column",
    "Excerpt",
    "Kind",
    "Knowledge",
    "Preview",
    "ReadOptions",
    "Reading",
    "RowFilter",
    "Table",
    "preview_table",
    "read_knowledge",
    "read_table",
    "table_from_frame",
]
