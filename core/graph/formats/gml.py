"""The Graph Modelling Language, as networkx, DoWhy, igraph and Gephi write it.

GML has one kind of edge to a file. Beside arrows, other links are written as ``link`` records, which other programs
pass over instead of reading them as arrows.
"""

import re
from typing import Any

from .builder import DEEPEST, GraphBuilder, Unreadable, is_latent, is_yes, lag_of, mark_of, unexpected
from .format import Document, Format, lines, number
from .text import dereferenced, referenced

_OPENING = re.compile(r"^[ \t]*+(?:Creator[ \t]*+\"[^\"\n]*+\"[ \t]*+)?graph\s*+\[", re.MULTILINE)
_TOKEN = re.compile(r'(?:\s|\#[^\n]*+)*+(?P<token>"[^"]*+"|[][]|[^][\s"]++)?')
_KINDS = {"--": "undirected", "<->": "bidirected"}

_Record = list[tuple[str, Any]]


def _parse(text: str, start: int) -> _Record:
    """The keys and values between the bracket before ``start`` and its partner."""
    stack: list[_Record] = [[]]
    key = ""
    for match in _TOKEN.finditer(text, start):
        token = match["token"]
        if not token or (token == "]" if key else not (token == "]" or token[0].isalpha() or token[0] == "_")):
            raise unexpected(text, match.end() - len(token or ""))
        if token == "]":
            closed = stack.pop()
            if not stack:
                if re.search(r"[][]", text[match.end() :]):
                    raise Unreadable("more follows the end of the graph. Check the brackets, and keep one graph.")
                return closed
        elif not key:
            key = token.lower()
        else:
            value: _Record | str = [] if token == "[" else dereferenced(token.strip('"'))
            stack[-1].append((key, value))
            key = ""
            if isinstance(value, list):
                stack.append(value)
            if len(stack) > DEEPEST:
                raise Unreadable(f"its brackets are nested more than {DEEPEST} deep. Flatten them.")
    raise unexpected(text, len(text))


def _fields(record: _Record) -> dict[str, str]:
    return {key: value for key, value in record if isinstance(value, str)}


def _records(record: _Record, *keys: str) -> list[_Record]:
    return [value for key, value in record if key in keys and isinstance(value, list)]


def _read(text: str) -> GraphBuilder:
    draft, top = GraphBuilder(), _parse(text, next(_OPENING.finditer(text)).end())
    nodes = [_fields(node) | _fields(next(iter(_records(node, "graphics")), [])) for node in _records(top, "node")]
    by_id = {node.get("id", node.get("label", "")): node for node in nodes}
    if len(by_id) < len(nodes):
        raise Unreadable("two nodes have the same id. Give each its own.")
    names = draft.name_nodes({key: node.get("label", node.get("name", "")) for key, node in by_id.items()}, always=True)
    for key, node in by_id.items():
        draft.place(draft.node(names[key], is_latent(node)), node.get("x"), node.get("y"))
    directed = is_yes(_fields(top).get("directed"))
    for edge in map(_fields, _records(top, "edge", "link")):
        draft.link_ids(names, edge.get("source"), mark_of(edge, directed), edge.get("target"), lag_of(edge.get("lag")))
    if draft.links and not directed:
        draft.note("The file lacks 'directed 1', so its edges have no direction. Add it if they are arrows.")
    return draft


def _write(document: Document) -> bytes:
    graph, rows = document.graph, []
    ids = {name: index for index, name in enumerate(graph.nodes)}
    for name in graph.nodes:
        label = referenced(name, '[^ -~]|["&]')
        rows += ["  node [", f"    id {ids[name]}", f'    label "{label}"']
        if name in graph.latent:
            rows += ["    latent 1", '    observed "no"']
        if name in document.positions:
            rows.append("    graphics [ x {} y {} ]".format(*map(number, document.positions[name])))
        rows.append("  ]")
    for a, mark, b in document.links():
        ends = f"source {ids[a]} target {ids[b]}"
        rows.append(f"  edge [ {ends} ]" if mark == "->" else f'  link [ {ends} kind "{_KINDS[mark]}" ]')
    rows += [f"  edge [ source {ids[a]} target {ids[b]} lag {lag} ]" for a, b, lag in graph.lagged]
    pairs = [edge[:2] for edge in (*graph.edges, *graph.lagged)]
    rows[:0] = ["  multigraph 1"] * (len(set(pairs)) < len(pairs))
    document.note_lags("in the attribute lag")
    if graph.undirected or graph.bidirected:
        document.notes.append("GML holds arrows only: other programs will not see the undirected or bidirected edges.")
    return lines(["graph [", "  directed 1", *rows, "]"])


FORMAT = Format("gml", "GML (networkx, DoWhy)", ".gml", "text/plain", _write, _read, _OPENING)
