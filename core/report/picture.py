"""The geometry of the report's graph, with decisions and test results drawn over it. Points are complex numbers."""

from dataclasses import dataclass, replace

import numpy as np

from ..graph import Edge, delay_label, forwards, node_size, split_edge, strands, wrap_label
from ..graph.curves import Curve, label_places, label_size, points_on
from ..graph.formats.geometry import Box, delayed_curve
from ..projects import step_of
from .contents import Contents
from .edges import EdgeAccount

_MARGIN, _CLEARANCE = 12, 4
_MOST_VIOLATIONS = 10
_STRAIGHT, _BENT = (0, 0.15, -0.15, 0.3, -0.3), (0.22, -0.22, 0.4, -0.4)
_SIGNS = {"accepted": "✓", "disputed": "!"}
_LEGEND = {
    "accepted": "Causes, accepted in review",
    "edge": "Causes, not reviewed",
    "faint": "A faint link",
    "disputed": "The data disagree with the order",
    "unneeded": "The data do not need it",
    "undirected": "Direction open",
    "own-past": "Depends on its own past",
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
    pair: Edge
    style: str
    start: complex
    control: complex
    end: complex
    strength: float
    unsure: bool = False
    coin_toss: bool = False
    """It gets no arrowhead."""
    delay: str = ""

    def at(self, share: np.ndarray) -> np.ndarray:
        return points_on(self.curve, share)

    @property
    def sign(self) -> str:
        return "" if self.delay else _SIGNS.get(self.style, "") + "?" * self.unsure

    @property
    def curve(self) -> Curve:
        return self.start, self.control, self.end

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
    delays: list[tuple[EdgeLine, complex, complex]]
    """The lines that have a label, each with its centre and size."""


def picture_of(contents: Contents) -> Picture:
    graph, places = contents.graph, contents.positions
    boxes = {n: NodeBox(n, complex(*places[n]), complex(*node_size(n)), n in graph.latent) for n in graph.nodes}
    violated = [forwards(pair) for pair in contents.tested.violated_pairs][:_MOST_VIOLATIONS]
    drawn = [(pair, "violation", 0.3) for pair in violated if split_edge(pair)[2]]
    lines = [_line(boxes, pair, "violation") for pair in violated if not split_edge(pair)[2]]
    lines += [_line(boxes, pair, "hidden") for pair in graph.bidirected]
    for edge in (edge for edge in contents.edges if edge.facts.present):
        if edge.facts.lag:
            drawn.append((edge.facts.edge, _style(edge), edge.strength or 0))
        else:
            line = _line(boxes, edge.facts.edge, _style(edge), edge.strength or 0)
            lines.append(replace(line, unsure=edge.unsure and edge.facts.directed, coin_toss=edge.coin_toss))
    lines += _delayed(boxes, drawn, lines, step_of(contents.table))
    labelled = [line for line in lines if line.delay]
    filled = [*((box.centre, box.size) for box in boxes.values()), *((x.middle, 18 + 18j) for x in lines if x.sign)]
    centres = label_places([(line.delay, line.curve) for line in labelled], filled, (line.curve for line in lines))
    delays = [(line, centre, label_size(line.delay)) for line, centre in zip(labelled, centres, strict=True)]
    corners = [centre + side * size for centre, size in (*filled, *(d[1:] for d in delays)) for side in (-0.5, 0.5)]
    points = np.concatenate([corners or [0j], *(line.at(np.linspace(0, 1, 9)) for line in lines)])
    low, high = (complex(end(points.real), end(points.imag)) for end in (np.min, np.max))
    margin, used = _MARGIN * (1 + 1j), {line.style for line in lines}
    legend = {style: meaning for style, meaning in _LEGEND.items() if style in used}
    return Picture(list(boxes.values()), lines, low - margin, high - low + 2 * margin, legend, delays)


def _style(edge: EdgeAccount) -> str:
    styles = {
        "own-past": edge.facts.own_past,
        "undirected": not edge.facts.directed,
        "accepted": edge.accepted,
        "disputed": bool(edge.dispute),
        "faint": edge.faint,
        "unneeded": edge.unneeded,
    }
    return next((style for style in styles if styles[style]), "edge")


def _delayed(
    boxes: dict[str, NodeBox], drawn: list[tuple[Edge, str, float]], others: list[EdgeLine], step: str
) -> list[EdgeLine]:
    """The lines for edges that are given with their style and strength. The strongest stands for those it shares."""
    lines: dict[tuple[str, str, str], EdgeLine] = {}
    rectangles = {name: (box.centre, box.size) for name, box in boxes.items()}
    routes = strands((d[:2] for d in drawn), rectangles, ((line.pair, line.control) for line in others))
    for (edge, style, strength), strand in zip(drawn, routes, strict=True):
        a, b, _ = split_edge(edge)
        curve = delayed_curve(boxes[a], boxes[b], strand.lane)
        label = "" if a == b else f"{_SIGNS.get(style, '')} {delay_label(strand.lags, step)}".strip()
        lines.setdefault((a, b, style), EdgeLine((a, b), style, *curve, strength * (a != b), delay=label))
    return list(lines.values())


def _line(boxes: dict[str, NodeBox], pair: Edge, style: str, strength: float = 0.3) -> EdgeLine:
    """The least bent of the curves that pass behind the fewest other boxes."""
    a, b = (boxes[name] for name in pair)
    others = [box for name, box in boxes.items() if name not in pair]
    tried: dict[int, EdgeLine] = {}
    for bend in _BENT if style in ("violation", "hidden") else _STRAIGHT:
        aside = (a.centre + b.centre) / 2 - 1j * bend * (b.centre - a.centre)
        start, end = a.rim(aside, gap=3), b.rim(aside, gap=3)
        line = EdgeLine(pair, style, start, aside if bend else (start + end) / 2, end, strength)
        points = line.at(np.linspace(0, 1, 30))
        tried.setdefault(sum(box.covers(points) for box in others), line)
        if 0 in tried:
            break
    return tried[min(tried)]
