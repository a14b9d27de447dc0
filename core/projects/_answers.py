"""An answer as a project keeps it."""

from dataclasses import dataclass
from datetime import datetime

from ..answers import Answer
from ..data import Table
from ..graph import Graph, difference
from ..wording import arrow, listed


@dataclass(frozen=True)
class SavedAnswer:
    number: int
    at: datetime
    answer: Answer
    table_digest: str
    stale: str = ""
    """Why it may no longer hold, as a sentence; empty while the graph and the table are those that it was given."""


def why_stale(saved: SavedAnswer, graph: Graph, table: Table) -> str:
    if saved.table_digest != table.digest:
        return "The table has changed since this was answered."
    if saved.answer.graph == graph:
        return ""
    changed = difference(saved.answer.graph, graph)
    kinds = {"added": changed.added, "removed": changed.removed, "turned to": changed.reversed}
    what = listed((f"{verb} {arrow(*edge)}" for verb, edges in kinds.items() for edge in edges), 3)
    return f"The graph has changed since this was answered{': ' * bool(what)}{what}."
