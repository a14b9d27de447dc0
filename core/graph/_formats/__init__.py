"""The file formats, one a module. Each module ends with a `Format` that says what it reads, writes and holds."""

from . import _csv, _dagitty, _dot, _gml, _graphml, _html, _json, _mermaid, _png, _svg, _tetrad, _tetrad_knowledge
from ._draft import Draft, Unreadable
from ._format import Document, Format
from ._tetrad_knowledge import read as read_knowledge
from ._text import decode

KNOWLEDGE = _tetrad_knowledge.FORMAT

FORMATS = (
    _csv.FORMAT,
    _json.FORMAT,
    _dot.FORMAT,
    _gml.FORMAT,
    _graphml.FORMAT,
    _dagitty.FORMAT,
    _tetrad.FORMAT,
    KNOWLEDGE,
    _mermaid.FORMAT,
    _svg.FORMAT,
    _png.FORMAT,
    _html.FORMAT,
)

__all__ = ["FORMATS", "KNOWLEDGE", "Document", "Draft", "Format", "Unreadable", "decode", "read_knowledge"]
