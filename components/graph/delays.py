"""A scene's two views of time: folded, with one box for a variable and the delay on the edge, and unfolded."""

from collections.abc import Iterable
from dataclasses import replace

import networkx as nx

from core.graph import delay_label, forwards, in_steps, lag_name, node_size, split_edge, strands

from .scene import Link, Node, Scene

_BOWED = {"violation": 0.22, "refused": 0.3, "bidirected": -0.25}
"""As ``styles.js`` bends them."""
_ALL_PERIODS_UP_TO = 3
_COLUMN_GAP, _ROW_GAP = 90, 30


def folded(scene: Scene, step: str) -> Scene:
    """Ready to draw, in the words of the table's ``step``. Of links that share a line, the first has the label."""
    links = [_worded(link, step) for link in scene.links]
    delayed = [link for link in links if link.lag]
    boxes = {node.name: (complex(node.x, node.y), complex(*node_size(node.name))) for node in scene.nodes}
    others = [
        (link.ends, (start + end) / 2 - 1j * _BOWED.get(link.style, 0) * (end - start))
        for link in links
        if not link.lag
        for start, end in [(boxes[name][0] for name in link.ends)]
    ]
    lines = strands(((forwards(link.edge), (link.style, link.marks)) for link in delayed), boxes, others)
    placed = {
        link: replace(link, lane=line.lane, label=delay_label(line.lags, step), shared=link.lag > line.lags[0])
        for link, line in zip(delayed, lines, strict=True)
        if link.ends[0] != link.ends[1]
    }
    return replace(scene, links=tuple(placed.get(link, link) for link in links), caption=in_steps(scene.caption, step))


def _worded(link: Link, step: str) -> Link:
    cause, effect, lag = split_edge(forwards(link.edge))
    notes = tuple(in_steps(note, step) for note in link.notes)
    delay = delay_label([lag], step) if lag else ""
    return replace(link, ends=(cause, effect), lag=lag, delay=delay, title=in_steps(link.title, step), notes=notes)


def unfolded(scene: Scene, step: str) -> Scene:
    """A row for each variable and a column for each period, with every edge drawn once: into the present."""
    links = [replace(_worded(link, step), ends=forwards(link.edge)) for link in scene.links]
    longest = max((link.lag for link in links), default=0)
    lags = sorted({0, 1, *(link.lag for link in links), *range(min(longest, _ALL_PERIODS_UP_TO))}, reverse=True)
    sizes = [node_size(node.name) for node in scene.nodes]
    across, down = max(max(w for w, _ in sizes) + _COLUMN_GAP, 150), max(h for _, h in sizes) + _ROW_GAP
    rows, used = _in_causal_order(scene.nodes, links), {end for link in links for end in link.ends}
    cells = {
        lag_name(node.name, lag): (column, row) for row, node in enumerate(rows) for column, lag in enumerate(lags)
    }

    def copy(node: Node, lag: int) -> Node:
        name = lag_name(node.name, lag)
        (column, row), highlighted, accounted = cells[name], name in scene.highlighted, name in scene.accounted
        idle = bool(lag) and not (name in used or highlighted or accounted)
        return Node(name, node.label, column * across, row * down, node.latent, highlighted, accounted, idle)

    def lane(link: Link) -> float:
        """Within the present, edges arch out to the right. Others give way only to a box that they would cross."""
        (left, top), (right, bottom) = (cells[end] for end in link.ends)
        if left == right:
            arch = 0.35 * (abs(bottom - top) - 1) + 0.5 * (link.style in _BOWED)
            return (arch + (across - _COLUMN_GAP) / 112) * bool(arch) * (1 if bottom > top else -1)
        between = (cells[name] for name in used if left < cells[name][0] < right)
        crossed = any(abs(top + (bottom - top) * (x - left) / (right - left) - y) < 0.4 for x, y in between)
        return 1.1 if crossed or link.style in _BOWED else 0

    return replace(
        scene,
        nodes=tuple(copy(node, lag) for node in rows for lag in lags),
        links=tuple(replace(link, lane=lane(link)) for link in links),
        caption=in_steps(scene.caption, step),
        headings=tuple((_heading(lag, step), column * across, -down / 2 - 14) for column, lag in enumerate(lags)),
    )


def _heading(lag: int, step: str) -> str:
    return in_steps(lag_name("", lag), step).strip() or "Now"


def _in_causal_order(nodes: Iterable[Node], links: Iterable[Link]) -> list[Node]:
    by_name = {node.name: node for node in nodes}
    order = nx.DiGraph(link.edge for link in links if not link.lag and link.style in ("edge", "unnecessary"))
    order.add_nodes_from(by_name)
    names = nx.lexicographical_topological_sort(order, lambda name: (by_name[name].y, by_name[name].x))
    return [by_name[name] for name in names]
