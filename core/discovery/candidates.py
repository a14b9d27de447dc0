"""The links on which candidate graphs differ."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..graph import Edge, Graph, unordered


@dataclass(frozen=True)
class Disagreement:
    pair: Edge
    edges: tuple[Edge | None, ...]
    """What each candidate has between the two: an edge, or nothing."""


def disagreements(candidates: Sequence[Graph]) -> tuple[Disagreement, ...]:
    held = [{unordered(*edge): edge for edge in graph.arrows} for graph in candidates]
    found = (Disagreement(pair, tuple(edges.get(pair) for edges in held)) for pair in sorted(set().union(*held)))
    return tuple(disagreement for disagreement in found if len(set(disagreement.edges)) > 1)
