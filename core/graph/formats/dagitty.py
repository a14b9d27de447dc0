"""The model code of DAGitty and its R package."""

import re

from ...wording import listed
from . import braces
from .braces import BARE, QUOTED, UNQUOTABLE, in_quotes
from .builder import GraphBuilder
from .format import CONTROL, Document, Format, lines, number

_TOKENS = braces.tokens(
    skipped=r"\s+|//[^\n]*|\#[^\n]*", mark="<->|@->|<-@|@-@|--@|@--|->|<-|--", bare=rf"(?<![\w.])-[\d.]+|{BARE}"
)
_OPENING = re.compile(
    rf"""^[ \t]*+(?:.{{0,80}}?dagitty\(\s*+)?['"]?\s?(?:dag|pdag|mag|pag)\b\s*+(?:{QUOTED}|{BARE})?\s*+\{{""",
    re.IGNORECASE | re.MULTILINE,
)
_LATENT = {"latent", "unobserved", "l", "u"}
_ROLES = {"exposure", "outcome", "adjusted", "selected", "source", "target", "e", "o", "a", "s"}


def _read(text: str) -> GraphBuilder:
    draft = GraphBuilder()
    parsed = braces.parse(text, _OPENING, _TOKENS, draft, dot=False)
    for name, attributes in parsed.nodes.items():
        braces.place(draft, draft.node(name, latent=bool(_LATENT & attributes.keys())), attributes, upwards=False)
    for a, mark, b, _ in parsed.links:
        draft.link(a, mark, b)
    if with_roles := [name for name, attributes in parsed.nodes.items() if _ROLES & attributes.keys()]:
        draft.note(f"Roles such as exposure, outcome and adjusted are not kept: {listed(with_roles)}.")
    return draft


def _fit(name: str) -> str:
    return UNQUOTABLE.sub("/", CONTROL.sub("_", name))


def _write(document: Document) -> bytes:
    graph, rows = document.graph, []
    names = document.respelled(_fit, "DAGitty cannot hold a line break, or a backslash before a quote")
    for name in graph.nodes:
        attributes = ["latent"] if name in graph.latent else []
        if name in document.positions:
            attributes.append(f'pos="{",".join(map(number, document.positions[name]))}"')
        rows.append(in_quotes(names[name]) + (f" [{','.join(attributes)}]" if attributes else ""))
    rows += [f"{in_quotes(names[a])} {mark} {in_quotes(names[b])}" for a, mark, b in document.links()]
    return lines(["pdag {" if graph.undirected else "dag {", *rows, "}"])


FORMAT = Format("dagitty", "DAGitty", ".dagitty.txt", "text/plain", _write, _read, _OPENING, (".dagitty", ".dag"))
