"""What every reader fills in, and what every writer is given."""

from dataclasses import dataclass, field

from .._graph import Edge, Graph, Positions
from .._rules import Rules


class Unreadable(Exception):
    """What is wrong with a file, as a clause and then a remedy. The caller adds the file's name."""


def quoted(text: object) -> str:
    """A piece of a file, short enough for a message."""
    words = " ".join(str(text).split())
    return f"'{words[:40]}…'" if len(words) > 40 else f"'{words}'"


@dataclass
class Draft:
    """A graph as a file states it. Names lose their outer spaces, as a table's do."""

    nodes: dict[str, None] = field(default_factory=dict)
    edges: set[Edge] = field(default_factory=set)
    undirected: set[Edge] = field(default_factory=set)
    bidirected: set[Edge] = field(default_factory=set)
    latent: set[str] = field(default_factory=set)
    positions: Positions = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    rules: Rules | None = None

    def node(self, name: str, latent: bool = False) -> str:
        name = name.strip()
        self.nodes[name] = None
        if latent:
            self.latent.add(name)
        return name

    def link(self, a: str, mark: str, b: str) -> None:
        """Join two nodes by ``->``, ``<-``, ``--`` or ``<->``."""
        a, b = self.node(a), self.node(b)
        links = {"->": self.edges, "<-": self.edges, "--": self.undirected, "<->": self.bidirected}[mark]
        links.add((b, a) if mark == "<-" else (a, b))

    def graph(self) -> Graph:
        return Graph(
            tuple(self.nodes), tuple(self.edges), tuple(self.undirected), tuple(self.bidirected), tuple(self.latent)
        )
