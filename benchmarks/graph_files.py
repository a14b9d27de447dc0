"""Check that real graph files read as their folder's expected.csv says, and survive every format that we read.

Usage: python -m benchmarks.graph_files FOLDER

expected.csv has the columns file, nodes, directed_edges and other_edges.
"""

import argparse
import csv
import sys
from pathlib import Path

from core.errors import InputError
from core.graph import FORMATS, read_graph, write_graph

_COUNTS = ("nodes", "directed_edges", "other_edges")
_GRAPH_FORMATS = [entry.key for entry in FORMATS if entry.read and entry.key != "knowledge"]


def faults(path: Path, expected: dict[str, str]) -> list[str]:
    try:
        file = read_graph(path)
        graph = file.graph
        copies = {key: read_graph(write_graph(graph, key, file.positions).content).graph for key in _GRAPH_FORMATS}
    except InputError as error:
        return [str(error)]
    found = (len(graph.nodes), len(graph.edges), len(graph.undirected) + len(graph.bidirected))
    counts = zip(_COUNTS, found, strict=True)
    wrong = [f"{key} is {count}, not {expected[key]}" for key, count in counts if count != int(expected[key])]
    return wrong + [f"changed by {key}" for key, copy in copies.items() if copy != graph]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    if not (folder / "expected.csv").is_file():
        parser.error(f"{folder} holds no expected.csv")
    rows = csv.DictReader((folder / "expected.csv").read_text(encoding="utf-8-sig").splitlines())
    results = {row["file"]: faults(folder / row["file"], row) for row in rows}
    for name, wrong in results.items():
        print(f"{name}: {'; '.join(wrong) or 'right'}")
    right = sum(not wrong for wrong in results.values())
    print(f"{right} of {len(results)} files read as expected and survive {len(_GRAPH_FORMATS)} formats")
    sys.exit(right < len(results))


if __name__ == "__main__":
    main()
