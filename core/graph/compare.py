"""How two graphs differ."""

from dataclasses import dataclass

from .graph import Edge, Graph, unordered


@dataclass(frozen=True)
class Difference:
    """The changes to the directed edges. A reversed edge is given as it points afterwards.

    Edges with a delay are named as in `Graph.arrows`. One whose delay changed is both removed and added.
    """

    added: tuple[Edge, ...] = ()
    removed: tuple[Edge, ...] = ()
    reversed: tuple[Edge, ...] = ()

    def __len__(self) -> int:
        return len(self.added) + len(self.removed) + len(self.reversed)


def difference(before: Graph, after: Graph) -> Difference:
    old, new = set(before.arrows), set(after.arrows)
    return Difference(
        added=tuple(edge for edge in after.arrows if edge not in old and edge[::-1] not in old),
        removed=tuple(edge for edge in before.arrows if edge not in new and edge[::-1] not in new),
        reversed=tuple(edge for edge in after.edges if edge[::-1] in old),
    )


def structural_hamming_distance(graph: Graph, truth: Graph) -> int:
    """The pairs that the two graphs join differently. A missing, extra, reversed or undirected edge counts once.

    So does each lagged edge that only one of them has, unless it is from a variable's own past.
    """
    ours, theirs = _marks(graph), _marks(truth)
    return sum(ours.get(pair) != theirs.get(pair) for pair in ours.keys() | theirs.keys())


def _marks(graph: Graph) -> dict[Edge, Edge | str]:
    marks: dict[Edge, Edge | str] = dict.fromkeys(graph.undirected, "undirected")
    marks.update({unordered(*edge): edge for edge in graph.without_own_past.arrows})
    return marks
