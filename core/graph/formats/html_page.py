"""An interactive page in one file, on the copy of vis-network that pyvis ships.

pyvis's own template loads styles from a CDN and does not escape its heading, so only its script is used. Names reach
the page as JSON and are painted on a canvas; the page's policy forbids it to fetch anything.
"""

import json
from importlib import metadata
from pathlib import Path
from string import Template

from ..curves import LABEL_SIZE
from ..labels import FONT_SIZE, wrap_label
from .format import Document, Format
from .geometry import BORDER, FILL, FONTS, INK, LINE, PAPER, bowed, delayed_lines, legend, look, placed

_SCRIPT = "pyvis/lib/vis-9.1.2/vis-network.min.js"
_ARROWS = {"->": "to", "--": "", "<->": "from,to"}
_DELAYED = {
    "arrows": "to",
    "font": {"size": LABEL_SIZE, "face": FONTS, "color": LINE, "background": PAPER, "strokeWidth": 0},
    "selfReference": {"size": 11},
}
_OPTIONS = {
    "physics": False,
    "interaction": {"hover": True, "keyboard": True},
    "nodes": {
        "shape": "box",
        "margin": 10,
        "color": {"border": BORDER, "background": FILL},
        "font": {"size": FONT_SIZE, "face": FONTS, "color": INK, "multi": False},
    },
    "edges": {"smooth": False, "width": 1.4, "color": {"color": LINE, "highlight": BORDER, "hover": BORDER}},
}
_PAGE = Template("""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<title>Causal graph</title>
<style>
body { margin: 0; height: 100vh; display: flex; flex-direction: column; background: $paper; font: 13px $fonts; }
#graph { flex: 1; min-height: 0; }
p { margin: 12px 16px; color: $line; }
</style>
</head>
<body>
<div id="graph" role="img" aria-label="Causal graph"></div>
<p>Arrows point from cause to effect. $legend Drag to move, scroll to zoom.</p>
<script>$script</script>
<script>
var network = new vis.Network(document.getElementById("graph"), $data, $options);
</script>
</body>
</html>
""")


def _write(document: Document) -> bytes:
    graph, positions, curved = document.graph, placed(document), bowed(document)
    ids = {name: index for index, name in enumerate(graph.nodes)}
    unmeasured = {"shapeProperties": {"borderDashes": [5, 4]}, "color": {"border": BORDER, "background": PAPER}}
    nodes = [
        {"id": ids[name], "name": name, "label": wrap_label(name), "x": positions[name][0], "y": positions[name][1]}
        | (unmeasured if name in graph.latent else {})
        for name in graph.nodes
    ]
    edges = [
        {"from": ids[a], "to": ids[b], "arrows": _ARROWS[drawn], "dashes": mark == "<->"}
        | ({} if colour == LINE else {"color": {"color": colour}})
        | ({"smooth": {"enabled": True, "type": "curvedCW", "roundness": 0.25}} if (a, mark, b) in curved else {})
        for a, mark, b in document.links()
        for drawn, colour in [look(document, (a, mark, b))]
    ]
    for a, b, lane, label, colour in delayed_lines(document, positions):
        turn = {
            "enabled": bool(lane),
            "type": "curvedCW" if lane > 0 else "curvedCCW",
            "roundness": min(0.25 * abs(lane), 1),
        }
        edges.append(
            {"from": ids[a], "to": ids[b], "label": label, "color": {"color": colour}, "smooth": turn} | _DELAYED
        )
    script = Path(str(metadata.distribution("pyvis").locate_file(_SCRIPT))).read_text(encoding="utf-8")
    return _PAGE.substitute(
        script=script.partition("//# sourceMappingURL")[0],
        data=json.dumps({"nodes": nodes, "edges": edges}).replace("<", "\\u003c"),
        options=json.dumps(_OPTIONS),
        legend=" ".join(legend(document)),
        paper=PAPER,
        line=LINE,
        fonts=FONTS,
    ).encode()


FORMAT = Format("html", "Interactive page (pyvis)", ".html", "text/html", _write, other_suffixes=(".htm",))
