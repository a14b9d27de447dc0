"""Where the variables of the graph under review are drawn."""

import math
from functools import lru_cache

from ..graph import Graph, Positions, joined, layered_layout, node_size

_GAP = 40
_MOST_IN_A_RING = 14


@lru_cache(maxsize=32)
def _fresh(graph: Graph) -> Positions:
    if joined(graph) or len(graph.nodes) > _MOST_IN_A_RING:
        return layered_layout(graph)
    return _ring(graph.nodes)


def _ring(names: tuple[str, ...]) -> Positions:
    """For drawing by hand: in a ring, hardly any edge has to pass behind a third variable."""
    sizes, turn = [node_size(name) for name in names], math.tau / max(len(names), 4)
    # Neighbours are at least this far apart along one axis or the other, as a share of the ring's radius on it.
    apart = math.sqrt(2) * math.sin(turn / 2)
    across, down = ((max((size[axis] for size in sizes), default=0) + 8) / apart for axis in (0, 1))
    angles = [math.tau * place / len(names) for place in range(len(names))]
    return {
        name: (round(max(across, 260) * math.sin(angle)), round(-max(down, 0.62 * across, 190) * math.cos(angle)))
        for name, angle in zip(names, angles, strict=True)
    }


def placed(graph: Graph, saved: Positions | None = None) -> Positions:
    """A place for every node. Saved ones stay put, and newcomers get a row of their own beneath them."""
    kept = {name: saved[name] for name in graph.nodes if name in saved} if saved else {}
    if not kept:
        return dict(_fresh(graph))
    left, right = min(x for x, _ in kept.values()), max(x for x, _ in kept.values())
    top = max(y + node_size(name)[1] / 2 for name, (_, y) in kept.items()) + _GAP
    x, tallest, positions = left, 0.0, dict(kept)
    for name in graph.nodes:
        if name not in kept:
            width, height = node_size(name)
            if x > max(right, left + 600):
                x, top, tallest = left, top + tallest + _GAP, 0.0
            positions[name] = (x + width / 2, top + height / 2)
            x, tallest = x + width + _GAP, max(tallest, height)
    return positions
