"""Read and write graphs and rules."""

import csv
import io
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..paths import read_file
from ._formats._draft import Draft
from ._graph import Graph, Positions
from ._rules import Rules, Tier


@dataclass(frozen=True)
class Format:
    key: str
    label: str
    suffix: str
    mime: str


FORMATS = (Format("csv", "Edge list (CSV)", ".csv", "text/csv"),)


@dataclass(frozen=True)
class GraphFile:
    graph: Graph
    positions: Positions
    notes: tuple[str, ...]
    format: str


@dataclass(frozen=True)
class Written:
    content: bytes
    notes: tuple[str, ...] = ()
    """What the format could not hold, as sentences."""


def _text(source: str | Path | bytes, name: str, what: str) -> tuple[str, str]:
    if not isinstance(source, bytes):
        name, source = name or Path(source).name, read_file(source, 5 * 2**20, what)
    return source.decode("utf-8-sig", "replace"), name or f"The {what}"


def read_graph(source: str | Path | bytes, name: str = "") -> GraphFile:
    text, name = _text(source, name, "graph file")
    rows, draft = [row for row in csv.reader(io.StringIO(text)) if any(row)], Draft()
    if not rows or [cell.strip().lower() for cell in rows[0][:2]] != ["cause", "effect"]:
        raise InputError(f"{name} is not a graph file. Use a CSV file with the header cause,effect.")
    for cause, effect, *_ in ([*row, ""] for row in rows[1:]):
        if effect.strip():
            draft.link(cause, "->", effect)
        else:
            draft.node(cause)
    return GraphFile(draft.graph(), {}, (), "csv")


def write_graph(
    graph: Graph, format_or_suffix: str, positions: Positions | None = None, rules: Rules | None = None
) -> Written:
    out, linked = io.StringIO(), {name for edge in graph.edges for name in edge}
    csv.writer(out).writerows([("cause", "effect"), *graph.edges, *((n, "") for n in graph.nodes if n not in linked)])
    return Written(out.getvalue().encode())


def read_rules(source: str | Path | bytes, name: str = "") -> Rules:
    sections: dict[str, list[list[str]]] = {"addtemporal": [], "forbiddirect": [], "requiredirect": []}
    section: list[list[str]] = []
    for words in filter(None, map(str.split, _text(source, name, "rules file")[0].splitlines())):
        if words[0] in sections:
            section = sections[words[0]]
        else:
            section.append(words)
    return Rules(
        required=tuple((a, b) for a, b in sections["requiredirect"]),
        forbidden=tuple((a, b) for a, b in sections["forbiddirect"]),
        tiers=tuple(Tier(tuple(names), "*" in mark, "-" in mark) for mark, *names in sections["addtemporal"]),
    )


def write_rules(rules: Rules, variables: Iterable[str]) -> bytes:
    lines = ["/knowledge", "addtemporal", *(f"{i} {' '.join(t.variables)}" for i, t in enumerate(rules.tiers, 1))]
    lines += ["forbiddirect", *map(" ".join, rules.forbidden), "requiredirect", *map(" ".join, rules.required)]
    return "\n".join(lines).encode()
