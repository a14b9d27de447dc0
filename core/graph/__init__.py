"""The causal graph, the expert's rules, distances between graphs, layout and file formats."""

from .compare import Difference, difference, structural_hamming_distance
from .files import FORMATS, Format, GraphFile, Written, format_for, read_graph, read_rules, write_graph, write_rules
from .graph import CycleError, Edge, Graph, Positions, find_cycle, unordered
from .labels import node_size, wrap_label
from .layout import layered_layout
from .rules import Rules, Tier

__all__ = [
    "FORMATS",
    "CycleError",
    "Difference",
    "Edge",
    "Format",
    "Graph",
    "GraphFile",
    "Positions",
    "Rules",
    "Tier",
    "Written",
    "difference",
    "find_cycle",
    "format_for",
    "layered_layout",
    "node_size",
    "read_graph",
    "read_rules",
    "structural_hamming_distance",
    "unordered",
    "wrap_label",
    "write_graph",
    "write_rules",
]
