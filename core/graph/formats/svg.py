"""A vector picture whose labels are real text."""

from xml.sax.saxutils import escape

from ..curves import LABEL_SIZE, label_size
from ..labels import FONT_SIZE
from .format import CONTROL, Document, Format, lines, number
from .geometry import BORDER, CAPTION_SIZE, CORNER, FAINT, FILL, FONTS, INK, LINE, PAPER, Box, Stroke, scene

_DASHED = ' stroke-dasharray="5 4"'


def _point(point: complex) -> str:
    return f"{number(point.real)} {number(point.imag)}"


def _at(point: complex) -> str:
    return f'x="{number(point.real)}" y="{number(point.imag)}"'


def _sized(size: complex) -> str:
    return f'width="{number(size.real)}" height="{number(size.imag)}"'


def _stroke(stroke: Stroke) -> str:
    start, bend, end = map(_point, stroke.curve)
    paint = f'fill="none" stroke="{stroke.colour}" stroke-width="1.4"{_DASHED * stroke.dashed}'
    heads = (f'<polygon points="{" ".join(map(_point, head))}" fill="{stroke.colour}"/>' for head in stroke.heads)
    return f'<path d="M {start} Q {bend} {end}" {paint}/>{"".join(heads)}'


def _box(box: Box) -> str:
    paint = f'fill="{PAPER if box.latent else FILL}" stroke="{BORDER}" stroke-width="1.4"{_DASHED * box.latent}'
    rows = "".join(f"<tspan {_at(baseline)}>{escape(text)}</tspan>" for text, baseline in box.rows())
    return (
        f"<g><title>{escape(CONTROL.sub(' ', box.name))}</title>"
        f'<rect {_at(box.corner)} {_sized(box.size)} rx="{CORNER}" {paint}/>'
        f'<text text-anchor="middle" fill="{INK}">{rows}</text></g>'
    )


def _delay(label: str, centre: complex) -> str:
    size = label_size(label)
    return (
        f'<rect {_at(centre - size / 2)} {_sized(size)} rx="{CORNER}" fill="{PAPER}" stroke="{FAINT}"/>'
        f'<text {_at(centre + 4j)} text-anchor="middle" font-size="{LABEL_SIZE}" fill="{LINE}">{escape(label)}</text>'
    )


def _write(document: Document) -> bytes:
    drawn = scene(document)
    frame = f'{_sized(drawn.size)} viewBox="{_point(drawn.corner)} {_point(drawn.size)}"'
    return lines(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {frame} font-family="{FONTS}" font-size="{FONT_SIZE}">',
            f'<rect {_at(drawn.corner)} {_sized(drawn.size)} fill="{PAPER}"/>',
            *map(_stroke, drawn.strokes),
            *map(_box, drawn.boxes),
            *(_delay(*delay) for delay in drawn.delays),
            *(f'<text {_at(at)} font-size="{CAPTION_SIZE}" fill="{LINE}">{text}</text>' for text, at in drawn.captions),
            "</svg>",
        ]
    )


FORMAT = Format("svg", "Picture (SVG)", ".svg", "image/svg+xml", _write)
