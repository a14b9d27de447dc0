"""The causal graph, the expert's rules, distances between graphs, layout and file formats."""

from ._compare import Difference, difference, structural_hamming_distance
from ._files import FORMATS, Format, GraphFile, Written, read_graph, read_rules, write_graph, write_rules
from ._graph import CycleError, Edge, Graph, Positions, find_cycle, unordered
from ._rules import Rules, Tier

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
    "read_graph",
    "read_rules",
    "structural_hamming_distance",
    "unordered",
    "write_graph",
    "write_rules",
]
