"""The model code of DAGitty and its R package."""

import re

from ...wording import listed
from ..delays import split_lag
from . import braces
from .braces import BARE, QUOTED, UNQUOTABLE, in_quotes
from .builder import GraphBuilder, lag_of
from .format import CONTROL, Document, Format, distinct_spellings, lines, number
from .unrolling import fold, unrolled_document

_TOKENS = braces.tokens(
    skipped=r"\s+|//[^\n]*|\#[^\n]*", mark="<->|@->|<-@|@-@|--@|@--|->|<-|--", bare=rf"(?<![\w.])-[\d.]+|{BARE}"
)
_OPENING = re.compile(
    rf"""^[ \t]*+(?:.{{0,80}}?dagitty\(\s*+)?['"]?\s?(?:dag|pdag|mag|pag)\b\s*+(?:{QUOTED}|{BARE})?\s*+\{{""",
    re.IGNORECASE | re.MULTILINE,
)
_BETWEEN_PERIODS = 240
_LATENT = {"latent", "unobserved", "l", "u"}
_ROLES = {"exposure", "outcome", "adjusted", "selected", "source", "target", "e", "o", "a", "s"}


def _read(text: str) -> GraphBuilder:
    draft = GraphBuilder()
    parsed = braces.parse(text, _OPENING, _TOKENS, draft, dot=False)
    for name, attributes in parsed.nodes.items():
        braces.place(draft, draft.node(name, latent=bool(_LATENT & attributes.keys())), attributes, upwards=False)
    for a, mark, b, _ in parsed.links:
        draft.link(a, mark, b)
    copies = {name: at for name, at in parsed.nodes.items() if at.get("of") in parsed.nodes and lag_of(at.get("lag"))}
    fold(draft, {name: (at["of"], lag_of(at["lag"])) for name, at in copies.items()})
    if with_roles := [name for name, attributes in parsed.nodes.items() if _ROLES & attributes.keys()]:
        draft.note(f"Roles such as exposure, outcome and adjusted are not kept: {listed(with_roles)}.")
    return draft


def _fit(name: str) -> str:
    return UNQUOTABLE.sub("/", CONTROL.sub("_", name))


def _write(document: Document) -> bytes:
    names = document.respelled(_fit, "DAGitty cannot hold a line break, or a backslash before a quote")
    document = unrolled_document(document, "X (t-1)")
    graph, places, rows = document.graph, document.positions, []

    def dated(node: str) -> str:
        variable, lag = split_lag(node)
        return f"{names[variable]} (t-{lag})" if lag else names[variable]

    taken = set(names.values())
    copies = distinct_spellings(
        [*taken, *(n for n in graph.nodes if n not in names)], lambda n: n if n in taken else dated(n)
    )
    names = copies | names
    across = [x for x, _ in places.values()] or [0.0]
    for name in graph.nodes:
        attributes = ["latent"] if name in graph.latent else []
        variable, lag = split_lag(name)
        if lag:
            attributes.append(f'of={in_quotes(names[variable])},lag="{lag}"')
        if variable in places:
            x, y = places[variable]
            attributes.append(f'pos="{number(x - lag * (max(across) - min(across) + _BETWEEN_PERIODS))},{number(y)}"')
        rows.append(in_quotes(names[name]) + (f" [{','.join(attributes)}]" if attributes else ""))
    rows += [f"{in_quotes(names[a])} {mark} {in_quotes(names[b])}" for a, mark, b in document.links()]
    return lines(["pdag {" if graph.undirected else "dag {", *rows, "}"])


FORMAT = Format("dagitty", "DAGitty", ".dagitty.txt", "text/plain", _write, _read, _OPENING, (".dagitty", ".dag"))
