"""The graph under review, with the expert's rules and notes. Each edit returns a new review."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from ..discovery import EdgeEvidence, Source
from ..errors import InputError
from ..falsification import Suggestion
from ..graph import CycleError, Edge, Graph, Rules, unordered
from ..wording import arrow, listed


class Decision(StrEnum):
    UNDECIDED = "undecided"
    ACCEPTED = "accepted"
    WRONG_DIRECTION = "wrong_direction"
    NO_LINK = "no_link"


@dataclass(frozen=True)
class Note:
    pair: Edge
    text: str


@dataclass(frozen=True)
class Review:
    """The graph always obeys those of the rules that concern its nodes. Rules on other variables are kept for later."""

    graph: Graph = field(default_factory=Graph)
    rules: Rules = field(default_factory=Rules)
    notes: tuple[Note, ...] = ()
    evidence: tuple[EdgeEvidence, ...] = ()
    origin: tuple[int, int] | None = None
    """The run and iteration that the graph was last taken from."""

    @property
    def variables(self) -> tuple[str, ...]:
        """The columns in the analysis."""
        return tuple(name for name in self.graph.nodes if name not in self.graph.latent)

    @property
    def rules_in_force(self) -> Rules:
        return self.rules.among(self.graph.nodes)

    @property
    def notes_for_model(self) -> tuple[str, ...]:
        known = set(self.variables)
        return tuple(f"On {listed(note.pair)}: {note.text}" for note in self.notes if known.issuperset(note.pair))

    def decision(self, edge: Edge) -> Decision:
        if edge in self.rules.required:
            return Decision.ACCEPTED
        if self.rules.allows(*edge):
            return Decision.UNDECIDED
        return Decision.WRONG_DIRECTION if self.rules.allows(*edge[::-1]) else Decision.NO_LINK

    def note(self, edge: Edge) -> str:
        return next((note.text for note in self.notes if note.pair == unordered(*edge)), "")

    def evidence_for(self, edge: Edge) -> EdgeEvidence | None:
        return next((item for item in self.evidence if item.edge == edge), None)

    def accept(self, edge: Edge, displace: bool = False) -> "Review":
        """Require an edge, drawing or turning it if need be, in place of any earlier decision on the pair.

        If it closes a cycle it is refused, unless ``displace`` lets it push out an undecided edge instead.
        """
        self._refuse_strangers(edge)
        graph = self.graph if displace else self._with_edge(edge)
        rules = self._without_decision(edge)
        review = replace(self, graph=graph)
        if edge not in self.graph.edges:
            review = review._credited(edge, Source.EXPERT, "You put this edge in.")
        return review.with_rules(replace(rules, required=(*rules.required, edge)))

    def reject(self, edge: Edge, either_direction: bool = False) -> "Review":
        """Forbid this direction, or any direct link between the two."""
        self._refuse_strangers(edge)
        banned = (edge, edge[::-1]) if either_direction else (edge,)
        required = tuple(other for other in self.rules.required if other not in banned)
        return self.with_rules(replace(self.rules, required=required, forbidden=(*self.rules.forbidden, *banned)))

    def undecide(self, edge: Edge) -> "Review":
        """Withdraw the decision on a pair, and leave the graph as it is."""
        return replace(self, rules=self._without_decision(edge))

    def delete(self, edge: Edge) -> "Review":
        """Take a link out without forbidding it: a later run may bring it back."""
        required = tuple(other for other in self.rules.required if unordered(*other) != unordered(*edge))
        return replace(self, graph=self.graph.without_link(*edge)).with_rules(replace(self.rules, required=required))

    def with_hidden_cause(self, pair: Edge, present: bool = True) -> "Review":
        """Say that something unmeasured affects both variables, or take that back."""
        self._refuse_strangers(pair)
        others = tuple(other for other in self.graph.bidirected if other != unordered(*pair))
        return replace(self, graph=replace(self.graph, bidirected=(*others, pair) if present else others))

    def with_note(self, edge: Edge, text: str) -> "Review":
        if text.strip() == self.note(edge):
            return self
        others = [note for note in self.notes if note.pair != unordered(*edge)]
        return replace(self, notes=(*others, *([Note(unordered(*edge), text.strip())] if text.strip() else [])))

    def with_suggestion(self, suggestion: Suggestion) -> "Review":
        """Make a suggested change. It binds nothing until the expert accepts it."""
        if suggestion.action == "remove":
            return self.delete(suggestion.edge)
        edge = suggestion.edge if suggestion.action == "add" else suggestion.edge[::-1]
        review = replace(self, graph=self._with_edge(edge))._credited(edge, Source.TESTS, suggestion.sentence)
        return review.with_rules(self.rules)

    def with_rules(self, rules: Rules) -> "Review":
        """Under other rules. Edges that they exclude leave the graph, and those that they require enter it."""
        graph = rules.among(self.graph.nodes).enforce(self.graph)
        evidence = tuple(item for item in self.evidence if item.edge in graph.edges)
        return replace(self, graph=graph, rules=rules, evidence=evidence)

    def with_graph(
        self, graph: Graph, evidence: Sequence[EdgeEvidence] = (), origin: tuple[int, int] | None = None
    ) -> "Review":
        """Another graph, bent to the rules."""
        return replace(self, graph=graph, evidence=tuple(evidence), origin=origin).with_rules(self.rules)

    def without_edges(self) -> "Review":
        """A fresh start on the same variables. The rules stay, and so do the edges that they require."""
        return self.with_graph(Graph(self.variables))

    def with_variables(self, names: Iterable[str]) -> "Review":
        """Analyse these columns. The others' edges go; their rules and notes wait for their return."""
        return replace(self, graph=self.graph.among([*names, *self.graph.latent])).with_rules(self.rules)

    def fitted_to(self, columns: Iterable[str]) -> "Review":
        """A node is unmeasured exactly if the table lacks it. One that is unmeasured and unlinked says nothing."""
        graph, absent = self.graph, set(self.graph.nodes).difference(columns)
        linked = {name for link in (*graph.edges, *graph.undirected, *graph.bidirected) for name in link}
        nodes = tuple(name for name in graph.nodes if name not in absent - linked)
        return replace(self, graph=replace(graph, nodes=nodes, latent=tuple(absent & linked)))

    def _with_edge(self, edge: Edge) -> Graph:
        try:
            return self.graph.with_edge(*edge)
        except CycleError as error:
            raise CycleError(error.cycle, f"With {arrow(*edge)}, the edges") from None

    def _without_decision(self, edge: Edge) -> Rules:
        pair = (edge, edge[::-1])
        return replace(
            self.rules,
            required=tuple(other for other in self.rules.required if other not in pair),
            forbidden=tuple(other for other in self.rules.forbidden if other not in pair),
        )

    def _credited(self, edge: Edge, source: Source, reason: str) -> "Review":
        others = (item for item in self.evidence if item.edge != edge)
        return replace(self, evidence=(*others, EdgeEvidence(edge, source, reason)))

    def _refuse_strangers(self, edge: Edge) -> None:
        if edge[0] == edge[1]:
            raise InputError(f"{edge[0]} cannot cause itself. Choose two different variables.")
        for name in edge:
            if name not in self.graph.nodes:
                raise InputError(f"{name} is not in the analysis. Choose it on the Data page first.")
