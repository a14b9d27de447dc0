"""The geometry and colours that the pictures share. Points are complex numbers, with y growing downwards."""

from dataclasses import dataclass

from ..curves import label_places, label_size, lane_control, own_past, strands
from ..delays import delay_label
from ..graph import Positions, unordered
from ..labels import LINE_HEIGHT, node_size, wrap_label
from ..layout import layered_layout
from .format import CONTROL, Document

INK, LINE, BORDER, FILL, PAPER = "#1b2434", "#55617a", "#4763c7", "#eef2ff", "#ffffff"
FAINT, DISPUTED = "#c3c9d8", "#c56f00"
CORNER, CAPTION_SIZE = 9, 12
FONTS = "Helvetica, Arial, sans-serif"
_MARGIN, _HEAD, _BOW = 24, 11, 45


@dataclass(frozen=True)
class Box:
    name: str
    centre: complex
    size: complex
    latent: bool

    @property
    def corner(self) -> complex:
        return self.centre - self.size / 2

    def rows(self) -> list[tuple[str, complex]]:
        """Each line of the label, with the middle of its baseline."""
        texts = wrap_label(CONTROL.sub(" ", self.name)).split("\n")
        return [
            (text, self.centre + 1j * (LINE_HEIGHT * (i - (len(texts) - 1) / 2) + 5)) for i, text in enumerate(texts)
        ]

    def rim(self, towards: complex, gap: float = 2) -> complex:
        """Where a line from the centre is ``gap`` pixels clear of the box."""
        way = (towards - self.centre) or 1
        return self.centre + way / max(
            abs(way.real) / (self.size.real / 2 + gap), abs(way.imag) / (self.size.imag / 2 + gap)
        )


@dataclass(frozen=True)
class Stroke:
    curve: tuple[complex, complex, complex]
    """A quadratic Bézier curve, straight unless another link joins the same two nodes."""
    heads: tuple[tuple[complex, complex, complex], ...]
    dashed: bool
    colour: str


@dataclass(frozen=True)
class Geometry:
    boxes: list[Box]
    strokes: list[Stroke]
    captions: list[tuple[str, complex]]
    delays: list[tuple[str, complex]]
    """The label of each line that has a delay, with its centre."""
    corner: complex
    size: complex


def placed(document: Document) -> Positions:
    """The given positions if every node has one; otherwise a layout that keeps near them."""
    if document.positions.keys() >= set(document.graph.nodes):
        return document.positions
    return layered_layout(document.graph, document.positions)


def legend(document: Document) -> list[str]:
    graph, marks = document.graph, document.marks
    meanings = {
        "Line without an arrow: the direction is open.": graph.undirected or marks.unsure.intersection(graph.edges),
        "Pale line: a faint link.": (marks.faint - marks.disputed).intersection(graph.arrows),
        "Orange line: the data disagree with the causal order.": marks.disputed.intersection(graph.edges),
        "Dashed line with two arrows: a hidden common cause.": graph.bidirected,
        "Arrow without a delay: the effect comes within the same period.": graph.lagged and graph.edges,
        "Small loop: it depends on its own past.": any(cause == effect for cause, effect, _ in graph.lagged),
        "Dashed box: not measured.": graph.latent,
    }
    return [meaning for meaning, cases in meanings.items() if cases]


def look(document: Document, link: tuple[str, str, str]) -> tuple[str, str]:
    """The mark that a link is drawn with, and its colour."""
    (a, mark, b), marks = link, document.marks
    if mark != "->":
        return mark, LINE
    colour = DISPUTED if (a, b) in marks.disputed else FAINT if (a, b) in marks.faint else LINE
    return "--" if (a, b) in marks.unsure else mark, colour


def _head(tip: complex, behind: complex, length: float = _HEAD) -> tuple[complex, complex, complex]:
    back = length * (behind - tip) / (abs(behind - tip) or 1)
    return tip, tip + back * (1 + 0.4j), tip + back * (1 - 0.4j)


def _stroke(a: Box, b: Box, mark: str, colour: str, bowed: bool) -> Stroke:
    span = b.centre - a.centre
    bend = a.centre + span / 2 + (_BOW * 1j * span / (abs(span) or 1) if bowed else 0)
    start, end = a.rim(bend), b.rim(bend)
    bend = bend if bowed else (start + end) / 2
    tips = {"->": (end,), "--": (), "<->": (start, end)}[mark]
    return Stroke((start, bend, end), tuple(_head(tip, bend) for tip in tips), mark == "<->", colour)


def bowed(document: Document) -> set[tuple[str, str, str]]:
    """The links that are drawn curved, because a straight one between the same nodes would hide them."""
    taken, curved = set(), set()
    for a, mark, b in document.links():
        if unordered(a, b) in taken:
            curved.add((a, mark, b))
        taken.add(unordered(a, b))
    return curved


def delayed_lines(document: Document, positions: Positions) -> list[tuple[str, str, float, str, str]]:
    """Each line for edges with a delay, as (cause, effect, lane, label, colour). A loop has no label."""
    graph, curved = document.graph, bowed(document)
    looks = [(edge, look(document, (edge[0], "->", edge[1]))[1]) for edge in graph.arrows[len(graph.edges) :]]
    boxes = {name: (complex(*positions[name]), complex(*node_size(name))) for name in graph.nodes}
    others = [
        ((a, b), lane_control(boxes[a][0], boxes[b][0], -0.6 * ((a, mark, b) in curved)))
        for a, mark, b in document.links()
    ]
    lines = (
        (a, b, 0, "", FAINT) if a == b else (a, b, strand.lane, delay_label(strand.lags, document.step), colour)
        for (a, b, _), (_, colour), strand in zip(graph.lagged, looks, strands(looks, boxes, others), strict=True)
    )
    return list(dict.fromkeys(lines))


def delayed_curve(a: Box, b: Box, lane: float) -> tuple[complex, complex, complex]:
    if a is b:
        return own_past((a.centre, a.size))
    control = lane_control(a.centre, b.centre, lane)
    start, end = a.rim(control), b.rim(control)
    return start, control if lane else (start + end) / 2, end


def scene(document: Document) -> Geometry:
    graph, positions, curved = document.graph, placed(document), bowed(document)
    boxes = {n: Box(n, complex(*positions[n]), complex(*node_size(n)), n in graph.latent) for n in graph.nodes}
    strokes = [
        _stroke(boxes[link[0]], boxes[link[2]], *look(document, link), link in curved) for link in document.links()
    ]
    labels = []
    for a, b, lane, label, colour in delayed_lines(document, positions):
        curve = delayed_curve(boxes[a], boxes[b], lane)
        strokes.append(Stroke(curve, (_head(curve[2], curve[1], _HEAD if label else 7),), False, colour))
        labels += [(label, curve)] * bool(label)
    places = label_places(
        labels, ((box.centre, box.size) for box in boxes.values()), (stroke.curve for stroke in strokes)
    )
    delays = [(label, place) for (label, _), place in zip(labels, places, strict=True)]
    points = [box.corner + side * box.size for box in boxes.values() for side in (0, 1)]
    points += [place + side * label_size(label) for label, place in delays for side in (-0.5, 0.5)]
    points = [*points, *(stroke.curve[1] for stroke in strokes)] or [0j]
    low = complex(min(p.real for p in points), min(p.imag for p in points))
    high = complex(max(p.real for p in points), max(p.imag for p in points))
    captions = [(text, complex(low.real, high.imag + 32 + 17 * i)) for i, text in enumerate(legend(document))]
    for text, start in captions:
        high = complex(max(high.real, start.real + 0.55 * CAPTION_SIZE * len(text)), start.imag)
    margin = _MARGIN * (1 + 1j)
    return Geometry(list(boxes.values()), strokes, captions, delays, low - margin, high - low + 2 * margin)
