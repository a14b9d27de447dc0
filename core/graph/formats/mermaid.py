"""A Mermaid flowchart, for Markdown pages. Ids are generated, and every sign in a label is written as a code."""

import re

from ..delays import delay_label
from ..labels import wrap_label
from .format import Document, Format, lines

_LINKS = {"->": "-->", "--": "---", "<->": "<-.->"}


def _label(name: str) -> str:
    rows = wrap_label(name).split("\n")
    return "<br>".join(re.sub(r"[^\w ]|_", lambda match: f"#{ord(match[0])};", row) for row in rows)


def _write(document: Document) -> bytes:
    graph = document.graph
    ids = {name: f"n{index}" for index, name in enumerate(graph.nodes)}
    rows = [f'  {ids[name]}("{_label(name)}")' for name in graph.nodes]
    rows += [f"  {ids[a]} {_LINKS[mark]} {ids[b]}" for a, mark, b in document.links()]
    rows += [f'  {ids[a]} -->|"{delay_label([lag], document.step)}"| {ids[b]}' for a, b, lag in graph.lagged]
    rows += [f"  style {ids[name]} stroke-dasharray: 5 4" for name in graph.latent]
    return lines(["flowchart TD", *rows])


FORMAT = Format(
    "mermaid", "Mermaid", ".mmd", "text/vnd.mermaid", _write, other_suffixes=(".mermaid",), holds_positions=False
)
