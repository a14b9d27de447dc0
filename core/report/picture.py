"""The geometry of the report's graph, with decisions and test results drawn over it. Points are complex numbers."""

from dataclasses import dataclass, replace

import numpy as np

from ..graph import Edge, node_size, wrap_label
from ..graph.formats.geometry import Box
from .contents import Contents

_MARGIN, _CLEARANCE = 12, 4
_MOST_VIOLATIONS = 10
_STRAIGHT, _BENT = (0, 0.15, -0.15, 0.3, -0.3), (0.22, -0.22, 0.4, -0.4)
_LEGEND = {
    "accepted": "Causes, accepted in review",
    "edge": "Causes, not reviewed",
    "faint": "A faint link",
    "disputed": "The data disagree with the order",
    "unneeded": "The data do not need it",
    "undirected": "Direction open",
    "hidden": "Hidden common cause",
    "violation": "Related, but not explained",
}


class NodeBox(Box):
    @property
    def lines(self) -> list[str]:
        return wrap_label(self.name).split("\n")

    def covers(self, points: np.ndarray) -> int:
        off, half = points - self.centre, self.size / 2 + _CLEARANCE * (1 + 1j)
        return int(np.sum((np.abs(off.real) < half.real) & (np.abs(off.imag) < half.imag)))


@dataclass(frozen=True)
class EdgeLine:
    style: str
    start: complex
    control: complex
    end: complex
    strength: float
    unsure: bool = False
    coin_toss: bool = False
    """It gets no arrowhead."""

    def at(self, share: np.ndarray) -> np.ndarray:
        return (1 - share) ** 2 * self.start + 2 * share * (1 - share) * self.control + share**2 * self.end

    @property
    def sign(self) -> str:
        return {"accepted": "✓", "disputed": "!"}.get(self.style, "") + "?" * self.unsure

    @property
    def middle(self) -> complex:
        return complex(self.at(np.array(0.5)))


@dataclass(frozen=True)
class Picture:
    boxes: list[NodeBox]
    lines: list[EdgeLine]
    corner: complex
    size: complex
    legend: dict[str, str]
    """What each style that occurs means."""


def picture_of(contents: Contents) -> Picture:
    graph, places = contents.graph, contents.positions
    boxes = {n: NodeBox(n, complex(*places[n]), complex(*node_size(n)), n in graph.latent) for n in graph.nodes}
    lines = [
        _line(boxes, test.pair, "violation") for test in [*contents.tested.violated_pairs.values()][:_MOST_VIOLATIONS]
    ]
    lines += [_line(boxes, pair, "hidden") for pair in graph.bidirected]
    for edge in contents.edges:
        if edge.facts.present:
            styles = {
                "undirected": not edge.facts.directed,
                "accepted": edge.accepted,
                "disputed": bool(edge.dispute),
                "faint": edge.faint,
                "unneeded": edge.unneeded,
            }
            style = next((style for style in styles if styles[style]), "edge")
            line = _line(boxes, edge.facts.edge, style, edge.strength or 0)
            lines.append(replace(line, unsure=edge.unsure and edge.facts.directed, coin_toss=edge.coin_toss))
    corners = [box.centre + side * box.size for box in boxes.values() for side in (-0.5, 0.5)]
    points = np.concatenate([corners or [0j], *(line.at(np.linspace(0, 1, 9)) for line in lines)])
    low, high = (complex(end(points.real), end(points.imag)) for end in (np.min, np.max))
    margin, used = _MARGIN * (1 + 1j), {line.style for line in lines}
    legend = {style: meaning for style, meaning in _LEGEND.items() if style in used}
    return Picture(list(boxes.values()), lines, low - margin, high - low + 2 * margin, legend)


def _line(boxes: dict[str, NodeBox], pair: Edge, style: str, strength: float = 0.3) -> EdgeLine:
    """The least bent of the curves that pass behind the fewest other boxes."""
    a, b = (boxes[name] for name in pair)
    others = [box for name, box in boxes.items() if name not in pair]
    tried: dict[int, EdgeLine] = {}
    for bend in _BENT if style in ("violation", "hidden") else _STRAIGHT:
        aside = (a.centre + b.centre) / 2 - 1j * bend * (b.centre - a.centre)
        start, end = a.rim(aside, gap=3), b.rim(aside, gap=3)
        line = EdgeLine(style, start, aside if bend else (start + end) / 2, end, strength)
        points = line.at(np.linspace(0, 1, 30))
        tried.setdefault(sum(box.covers(points) for box in others), line)
        if 0 in tried:
            break
    return tried[min(tried)]
