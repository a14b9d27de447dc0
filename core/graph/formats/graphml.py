"""GraphML, as networkx, igraph, Gephi and yEd write it."""

import re
from xml.etree.ElementTree import Element, ParseError
from xml.sax.saxutils import escape, quoteattr

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from .builder import GraphBuilder, Unreadable, is_latent, lag_of, mark_of
from .format import CONTROL, Document, Format, lines, number

_OPENING = re.compile(r"\A\s*+<(?=(?s:.*?)graphml)")
_KEYS = {
    "label": "node string",
    "latent": "node boolean",
    "x": "node double",
    "y": "node double",
    "kind": "edge string",
}
_EDGE_ENDINGS = {
    "->": "/>",
    "--": ' directed="false"/>',
    "<->": ' directed="false"><data key="kind">bidirected</data></edge>',
}


def _root(text: str) -> Element:
    try:
        root = fromstring(text.lstrip())
    except ParseError as error:
        raise Unreadable(f"it is not well-formed XML at line {error.position[0]}. Export it again.") from error
    except DefusedXmlException as error:
        raise Unreadable("it declares XML entities, which are not read. Remove its DOCTYPE.") from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def _attributes(element: Element, titles: dict[str | None, str]) -> dict[str, str]:
    """An element's own attributes and its data. yEd keeps a label and a corner inside its drawing."""
    found = dict(element.attrib)
    for data in element.findall("data"):
        found[titles.get(data.get("key"), data.get("key", ""))] = data.text or ""
        if label := data.findtext("*/NodeLabel"):
            found["label"] = label
        if (box := data.find("*/Geometry")) is not None:
            found |= box.attrib
    return found | {key: element.attrib[key] for key in ("id", "source", "target") if key in element.attrib}


def _read(text: str) -> GraphBuilder:
    draft, root = GraphBuilder(), _root(text)
    graphs = root.findall("graph")
    if len(graphs) != 1:
        raise Unreadable(f"it holds {len(graphs) or 'no'} graphs. Keep one graph to a file.")
    if next(root.iter("hyperedge"), None) is not None:
        raise Unreadable("it has hyperedges. Write each as edges between two variables.")
    titles = {key.get("id"): key.get("attr.name", "").lower() for key in root.findall("key")}
    ends = {edge.get(end) for edge in root.iter("edge") for end in ("source", "target")}

    # A node that holds a graph is a group drawn round others, unless an edge ends at it.
    elements = [node for node in root.iter("node") if node.find("graph") is None or node.get("id") in ends]
    nodes = {node.get("id", ""): _attributes(node, titles) for node in elements}
    labels = {key: node.get("name", node.get("label", "")) for key, node in nodes.items()}
    names = draft.name_nodes(labels, always=all(re.fullmatch(r"n\d+(::n\d+)*", key) for key in nodes))
    for key, node in nodes.items():
        draft.place(draft.node(names[key], is_latent(node)), node.get("x"), node.get("y"))
    directed = graphs[0].get("edgedefault", "directed") == "directed"
    for edge in (_attributes(element, titles) for element in root.iter("edge")):
        draft.link_ids(names, edge.get("source"), mark_of(edge, directed), edge.get("target"), lag_of(edge.get("lag")))
    return draft


def _write(document: Document) -> bytes:
    graph = document.graph
    names = document.respelled(lambda name: CONTROL.sub("_", name), "GraphML cannot hold control characters")
    others = bool(graph.undirected or graph.bidirected)
    rows = ['<?xml version="1.0" encoding="UTF-8"?>', '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">']
    for key, declared in (_KEYS | ({"lag": "edge int"} if graph.lagged else {})).items():
        owner, kind = declared.split()
        rows.append(f'  <key id="{key}" for="{owner}" attr.name="{key}" attr.type="{kind}"/>')
    rows.append(f'  <graph edgedefault="{"undirected" if others and not graph.arrows else "directed"}">')
    for name in graph.nodes:
        data = {"label": escape(names[name])} | ({"latent": "true"} if name in graph.latent else {})
        data |= zip("xy", map(number, document.positions.get(name, ())), strict=False)
        inner = "".join(f'<data key="{key}">{value}</data>' for key, value in data.items())
        rows.append(f"    <node id={quoteattr(names[name])}>{inner}</node>")
    for a, mark, b in document.links():
        rows.append(f"    <edge source={quoteattr(names[a])} target={quoteattr(names[b])}{_EDGE_ENDINGS[mark]}")
    for a, b, lag in graph.lagged:
        ends = f"source={quoteattr(names[a])} target={quoteattr(names[b])}"
        rows.append(f'    <edge {ends}><data key="lag">{lag}</data></edge>')
    document.note_lags("in the attribute lag")
    if others and graph.arrows:
        document.notes.append("The file mixes arrows with other edges, which GraphML allows but networkx refuses.")
    if graph.bidirected:
        document.notes.append("Other programs will show the bidirected edges as undirected.")
    return lines([*rows, "  </graph>", "</graphml>"])


FORMAT = Format("graphml", "GraphML", ".graphml", "application/graphml+xml", _write, _read, _OPENING, (".xml",))
