"""The causal graph, the expert's rules, distances between graphs, layout and file formats."""

from ._compare import Difference, difference, structural_hamming_distance
from ._graph import CycleError, Edge, Graph, Positions, find_cycle, unordered
from ._rules import Rules, Tier

__all__ = [
    "CycleError",
    "Difference",
    "Edge",
    "Graph",
    "Positions",
    "Rules",
    "Tier",
    "difference",
    "find_cycle",
    "structural_hamming_distance",
    "unordered",
]
