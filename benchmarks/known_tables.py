"""Folders of tables in which some or all directions are known."""

import itertools
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from core.data import Knowledge, Table, read_knowledge, read_table
from core.graph import Edge, Graph, read_graph


@dataclass(frozen=True)
class KnownTable:
    name: str
    table: Table
    knowledge: Knowledge
    ordered: frozenset[Edge]
    """Each (earlier, later) that is beyond dispute."""
    truth: Graph | None = None


def ordered_pairs(truth: Graph) -> frozenset[Edge]:
    return frozenset((name, later) for name in truth.nodes for later in truth.descendants(name))


def known_tables(folder: Path) -> list[KnownTable]:
    """One folder a table, with data.csv, either tiers.csv or truth.csv, and perhaps knowledge.md."""
    found = []
    for file in sorted(folder.glob("*/data.csv")):
        table, truth, knowledge = read_table(file), None, read_knowledge(list(file.parent.glob("knowledge.md")))
        if file.with_name("tiers.csv").exists():
            tiers = dict(
                pd.read_csv(file.with_name("tiers.csv"), dtype={0: str}, keep_default_na=False).iloc[:, :2].to_numpy()
            )
            ordered = frozenset((a, b) for a, b in itertools.permutations(tiers, 2) if tiers[a] < tiers[b])
        else:
            ordered = ordered_pairs(truth := read_graph(file.with_name("truth.csv")).graph)
        ordered = frozenset(pair for pair in ordered if set(pair) <= set(table.usable))
        found.append(KnownTable(file.parent.name, table.select(table.usable), knowledge, ordered, truth))
    return found
