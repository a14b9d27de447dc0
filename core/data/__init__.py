"""Tables, their columns' kinds, and the user's domain knowledge."""

from ._choice import ColumnChanges, choose_variables, column_changes
from ._documents import KNOWLEDGE_SUFFIXES
from ._encoding import to_utf8, unfenced
from ._identities import Identity, find_identities
from ._kind import Kind
from ._knowledge import Excerpt, Knowledge, read_knowledge
from ._open import TABLE_SUFFIXES
from ._options import DECIMAL_MARKS, ENCODINGS, OPERATORS, SEPARATORS, Reading, ReadOptions, RowFilter
from ._profile import Caution, Distribution, Profile, profile_table
from ._read import Preview, preview_table, read_table, table_from_frame
from ._table import MAX_VARIABLES, Column, Table

__all__ = [
    "DECIMAL_MARKS",
    "ENCODINGS",
    "KNOWLEDGE_SUFFIXES",
    "MAX_VARIABLES",
    "OPERATORS",
    "SEPARATORS",
    "TABLE_SUFFIXES",
    "Caution",
    "Column",
    "ColumnChanges",
    "Distribution",
    "Excerpt",
    "Identity",
    "Kind",
    "Knowledge",
    "Preview",
    "Profile",
    "ReadOptions",
    "Reading",
    "RowFilter",
    "Table",
    "choose_variables",
    "column_changes",
    "find_identities",
    "preview_table",
    "profile_table",
    "read_knowledge",
    "read_table",
    "table_from_frame",
    "to_utf8",
    "unfenced",
]
