"""Where the variables of the graph under review are drawn."""

from functools import lru_cache

from ..graph import Graph, Positions, layered_layout, node_size

_GAP = 40


@lru_cache(maxsize=32)
def _fresh(graph: Graph) -> Positions:
    return layered_layout(graph)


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
