"""The layered layout against Graphviz's ``dot`` with straight edges, on random graphs with long names.

Usage: python -m benchmarks.layout (``dot`` must be on the path)
"""

import itertools
import json
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import astuple, dataclass

import numpy as np

from core.graph import Graph, Positions, layered_layout, node_size

_WORDS = ("customer", "order", "delivery", "backlog", "weekly", "average", "rate", "capacity", "spend", "price")
_SIZES = ((10, 13), (20, 28), (40, 55), (100, 140))
_GRAPHS = 10


def random_graph(variables: int, edges: int, seed: int) -> Graph:
    """Edges between pairs chosen uniformly, which leaves no structure for a layout to find."""
    random = np.random.default_rng(seed)
    names = ["_".join([*random.choice(_WORDS, random.integers(1, 4)), str(i)]) for i in range(variables)]
    pairs = list(itertools.combinations(names, 2))
    return Graph(tuple(names), tuple(pairs[i] for i in random.choice(len(pairs), edges, replace=False)))


@dataclass(frozen=True)
class Quality:
    zoom: float
    """At which the drawing fits 760 by 520 pixels."""
    crossings: int
    through_boxes: int
    overlaps: int


def quality(graph: Graph, positions: Positions) -> Quality:
    """Measured with matplotlib's geometry, apart from the layout's own."""
    from matplotlib.path import Path
    from matplotlib.transforms import Bbox

    boxes = {n: Bbox(positions[n] + np.outer((-0.5, 0.5), node_size(n))) for n in graph.nodes}
    lines = {link: Path([positions[end] for end in link]) for link in graph.edges + graph.undirected}
    whole = Bbox.union(list(boxes.values()))
    return Quality(
        min(1, 760 / whole.width, 520 / whole.height),
        sum(lines[a].intersects_path(lines[b], False) for a, b in itertools.combinations(lines, 2) if not {*a} & {*b}),
        sum(lines[link].intersects_bbox(boxes[n], False) for link in lines for n in boxes if n not in link),
        sum(a.overlaps(b) for a, b in itertools.combinations(boxes.values(), 2)),
    )


def _dot_layout(graph: Graph) -> Positions:
    rows = [f"{n} [width={node_size(n)[0] / 72}, height={node_size(n)[1] / 72}]" for n in graph.nodes]
    rows += [f"{a} -> {b}" for a, b in graph.edges]
    text = "\n".join(["digraph {", 'splines=line; node [shape=box, fixedsize=true, label=""]', *rows, "}"])
    drawn = subprocess.run(["dot", "-Tjson0"], input=text, capture_output=True, text=True, check=True).stdout
    places = {node["name"]: node["pos"].split(",") for node in json.loads(drawn)["objects"]}
    return {name: (float(x), -float(y)) for name, (x, y) in places.items()}


def _means(layout: Callable[[Graph], Positions], graphs: list[Graph]) -> np.ndarray:
    rows = []
    for graph in graphs:
        start = time.perf_counter()
        positions = layout(graph)
        rows.append((time.perf_counter() - start, *astuple(quality(graph, positions))))
    return np.mean(rows, axis=0)


def main() -> None:
    if not shutil.which("dot"):
        sys.exit("Install Graphviz: this benchmark compares with its dot program.")
    layered_layout(random_graph(3, 2, 0))  # loads scipy
    print(f"Means of {_GRAPHS} graphs, ours / dot\nvariables  edges  seconds  zoom  crossings  through boxes  overlaps")
    for variables, edges in _SIZES:
        graphs = [random_graph(variables, edges, seed) for seed in range(_GRAPHS)]
        pairs = zip(_means(layered_layout, graphs), _means(_dot_layout, graphs), (2, 2, 1, 1, 0), strict=True)
        print(variables, edges, *(f"{a:.{digits}f} / {b:.{digits}f}" for a, b, digits in pairs), sep="  ")


if __name__ == "__main__":
    main()
