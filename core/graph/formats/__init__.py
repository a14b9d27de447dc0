"""The file formats, one a module. Each module ends with a `Format` that says what it reads, writes and holds."""

from . import dagitty, dot, edge_list, gml, graphml, html_page, json_graph, mermaid, png, svg, tetrad, tetrad_knowledge
from .builder import GraphBuilder, Unreadable
from .format import Document, EdgeMarks, Format
from .tetrad_knowledge import read as read_knowledge
from .text import decode

KNOWLEDGE = tetrad_knowledge.FORMAT

FORMATS = (
    edge_list.FORMAT,
    json_graph.FORMAT,
    dot.FORMAT,
    gml.FORMAT,
    graphml.FORMAT,
    dagitty.FORMAT,
    tetrad.FORMAT,
    KNOWLEDGE,
    mermaid.FORMAT,
    svg.FORMAT,
    png.FORMAT,
    html_page.FORMAT,
)
