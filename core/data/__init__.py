"""Tables, their columns' kinds, and the user's domain knowledge."""

from ._knowledge import Excerpt, Knowledge, read_knowledge
from ._read import read_table, table_from_frame
from ._table import MAX_VARIABLES, Column, Kind, Table

__all__ = [
    "MAX_VARIABLES",
    "Column",
    "Excerpt",
    "Kind",
    "Knowledge",
    "Table",
    "read_knowledge",
    "read_table",
    "table_from_frame",
]
