"""Columns that are computed from others: finding them in a table, and checking whether given ones determine another."""

from .determination import determines
from .finding import Formula, find_formulas
