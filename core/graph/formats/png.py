"""A bitmap of the same picture as the SVG, at twice the size for slides."""

import io
import warnings
from collections.abc import Iterable
from typing import Any

from ...wording import listed
from ..curves import LABEL_SIZE
from ..labels import FONT_SIZE
from .format import Document, Format
from .geometry import BORDER, CAPTION_SIZE, CORNER, FAINT, FILL, INK, LINE, PAPER, scene

_LONGEST_SIDE = 5000
_FONT = "DejaVu Sans"
_NARROWING = 0.95
"""That font, which comes with matplotlib, is wider than most."""


def _fonts_for(names: Iterable[str]) -> tuple[list[str], set[str]]:
    """Installed font families that between them draw these names, and the characters that none can draw."""
    from matplotlib import font_manager

    missing, families = {character for name in names for character in name if character.isprintable()}, list[str]()
    regular = {font.name for font in font_manager.fontManager.ttflist if font.weight == 400}
    for family in (_FONT, *sorted(name for name in regular if "Last Resort" not in name)):
        try:
            font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties(family=[family])))
        except (OSError, RuntimeError):  # removed since matplotlib listed it, or a bitmap font
            continue
        drawn = {character for character in missing if font.get_char_index(ord(character))}
        if drawn or not families:
            families.append(family)
        if not (missing := missing - drawn):
            break
    return families, missing


def _xy(points: Iterable[complex]) -> list[tuple[float, float]]:
    return [(point.real, point.imag) for point in points]


def _write(document: Document) -> bytes:
    from matplotlib.collections import PathCollection, PolyCollection
    from matplotlib.figure import Figure
    from matplotlib.patches import FancyBboxPatch
    from matplotlib.path import Path

    drawn, (families, missing) = scene(document), _fonts_for(document.graph.nodes)
    if lacking := [name for name in document.graph.nodes if missing.intersection(name)]:
        document.notes.append(f"No installed font can draw all of {listed(lacking)}. The SVG picture keeps the text.")

    # One unit of the scene is one point, unless the picture would be too large.
    scale = min(1.0, _LONGEST_SIDE / 2 / max(drawn.size.real, drawn.size.imag))
    figure = Figure((max(drawn.size.real * scale, 1) / 72, max(drawn.size.imag * scale, 1) / 72), 144, facecolor=PAPER)
    (left, top), (right, bottom) = _xy((drawn.corner, drawn.corner + drawn.size))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(left, right), ylim=(bottom, top))
    axes.set_axis_off()

    def line(dashed: bool) -> dict[str, Any]:
        return {"linewidth": 1.4 * scale, "linestyle": "--" if dashed else "-"}

    def write(text: str, baseline: complex, size: float, **style: Any) -> None:
        font = {"size": max(size * scale * _NARROWING, 1), "family": families}
        axes.text(baseline.real, baseline.imag, text, font, **style, parse_math=False, usetex=False)

    for dashed in (False, True):
        codes = [Path.MOVETO, Path.CURVE3, Path.CURVE3]
        strokes = [stroke for stroke in drawn.strokes if stroke.dashed == dashed]
        curves, colours = [Path(_xy(stroke.curve), codes) for stroke in strokes], [stroke.colour for stroke in strokes]
        axes.add_collection(PathCollection(curves, facecolor="none", edgecolor=colours, **line(dashed)), autolim=False)
    heads = [_xy(head) for stroke in drawn.strokes for head in stroke.heads]
    colours = [stroke.colour for stroke in drawn.strokes for _ in stroke.heads]
    axes.add_collection(PolyCollection(heads, facecolor=colours, linewidth=0), autolim=False)
    for box in drawn.boxes:
        corner, size = _xy((box.corner, box.size))
        patch = FancyBboxPatch(corner, *size, f"round,pad=0,rounding_size={CORNER}", **line(box.latent))
        patch.set(facecolor=PAPER if box.latent else FILL, edgecolor=BORDER, zorder=2)
        axes.add_artist(patch)
        for text, baseline in box.rows():
            write(text, baseline, FONT_SIZE, color=INK, ha="center")
    pill = {"boxstyle": "round,pad=0.3,rounding_size=0.7", "fc": PAPER, "ec": FAINT, "lw": scale}
    for text, centre in drawn.delays:
        write(text, centre + 4j, LABEL_SIZE, color=LINE, ha="center", bbox=pill)
    for text, start in drawn.captions:
        write(text, start, CAPTION_SIZE, color=LINE)

    out = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")  # reported above
        figure.savefig(out, format="png", metadata={"Software": None})
    return out.getvalue()


FORMAT = Format("png", "Picture (PNG)", ".png", "image/png", _write)
