"""The graph under review, with the expert's rules and notes. Each edit returns a new review.

An edge with a delay is named as in `Graph.arrows`, and is decided apart from the pair's other delays.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from ..discovery import EdgeEvidence, Source
from ..errors import InputError
from ..falsification import Suggestion
from ..graph import CycleError, Edge, Graph, Rules, at_lag, edge_words, split_edge, split_lag, unordered
from ..wording import listed


class Decision(StrEnum):
    UNDECIDED = "undecided"
    ACCEPTED = "accepted"
    WRONG_DIRECTION = "wrong_direction"
    NO_LINK = "no_link"
    WRONG_DELAY = "wrong_delay"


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
        notes = (note for note in self.notes if known.issuperset(split_edge(note.pair)[:2]))
        return tuple(f"On {listed(note.pair)}: {note.text}" for note in notes)

    def decision(self, edge: Edge) -> Decision:
        if edge in self.rules.required_arrows:
            return Decision.ACCEPTED
        if self.rules.allows_lagged(*split_edge(edge)):
            return Decision.UNDECIDED
        if split_edge(edge)[2]:
            return Decision.WRONG_DELAY
        return Decision.WRONG_DIRECTION if self.rules.allows(*edge[::-1]) else Decision.NO_LINK

    def note(self, edge: Edge) -> str:
        return next((note.text for note in self.notes if note.pair == unordered(*edge)), "")

    def evidence_for(self, edge: Edge) -> EdgeEvidence | None:
        return next((item for item in self.evidence if item.arrow == edge), None)

    def accept(self, edge: Edge, displace: bool = False) -> "Review":
        """Require an edge, drawing or turning it if need be, in place of any earlier decision on the pair.

        If it closes a cycle it is refused, unless ``displace`` lets it push out an undecided edge instead.
        """
        self._refuse_strangers(edge)
        graph = self.graph if displace else self._with_edge(edge)
        rules = self._without_decision(edge)
        review = replace(self, graph=graph)
        if edge not in self.graph.arrows:
            review = review._credited(edge, Source.EXPERT, "You put this edge in.")
        return review.with_rules(rules.with_arrows((*rules.required_arrows, edge), rules.forbidden_arrows))

    def reject(self, edge: Edge, either_direction: bool = False) -> "Review":
        """Forbid this direction, or any direct link between the two."""
        self._refuse_strangers(edge)
        return self._banning((edge, edge[::-1]) if either_direction and not split_edge(edge)[2] else (edge,))

    def reject_delays(self, edge: Edge, lags: Iterable[int]) -> "Review":
        """Forbid the cause to act on the effect at any of these delays."""
        self._refuse_strangers(edge)
        return self._banning([at_lag(split_edge(edge)[:2], lag) for lag in lags])

    def with_delay(self, edge: Edge, lag: int) -> "Review":
        """Accept the edge at another delay, and reject it at this one. Its note goes with it."""
        cause, effect, _ = split_edge(edge)
        if (moved := at_lag((cause, effect), lag)) == edge:
            return self
        if not lag and (effect, cause) in self.graph.edges:
            raise CycleError((cause, effect), "Without the delay, the edges")
        notes = "\n".join(filter(None, (self.note(moved), self.note(edge))))
        return self.reject(edge).accept(moved).with_note(edge, "").with_note(moved, notes)

    def without_delays(self) -> "Review":
        """With no lagged edge, and no rule that requires one."""
        return replace(self, graph=replace(self.graph, lagged=())).with_rules(replace(self.rules, required_lagged=()))

    def undecide(self, edge: Edge) -> "Review":
        """Withdraw the decision on a pair, and leave the graph as it is."""
        return replace(self, rules=self._without_decision(edge))

    def delete(self, edge: Edge) -> "Review":
        """Take a link out without forbidding it: a later run may bring it back."""
        required = (other for other in self.rules.required_arrows if unordered(*other) != unordered(*edge))
        graph = self.graph.without_lagged(*split_edge(edge)) if split_edge(edge)[2] else self.graph.without_link(*edge)
        return replace(self, graph=graph).with_rules(self.rules.with_arrows(required, self.rules.forbidden_arrows))

    def with_hidden_cause(self, pair: Edge, present: bool = True) -> "Review":
        """Say that something unmeasured affects both variables, or take that back."""
        if any(split_lag(node)[1] for node in pair):
            raise InputError("A hidden common cause can be marked only within one period. Draw a lagged edge instead.")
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
            return self.delete(at_lag(suggestion.edge, suggestion.lag))
        edge = at_lag(suggestion.edge if suggestion.action == "add" else suggestion.edge[::-1], suggestion.lag)
        turns_lagged = suggestion.action == "reverse" and suggestion.lag
        rest = self.delete(at_lag(suggestion.edge, suggestion.lag)) if turns_lagged else self
        review = replace(self, graph=rest._with_edge(edge))._credited(edge, Source.TESTS, suggestion.sentence)
        return review.with_rules(self.rules)

    def with_rules(self, rules: Rules) -> "Review":
        """Under other rules. Edges that they exclude leave the graph, and those that they require enter it."""
        graph = rules.among(self.graph.nodes).enforce(self.graph)
        evidence = tuple(item for item in self.evidence if item.arrow in graph.arrows)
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
        linked = graph.linked
        nodes = tuple(name for name in graph.nodes if name not in absent - linked)
        return replace(self, graph=replace(graph, nodes=nodes, latent=tuple(absent & linked)))

    def _with_edge(self, edge: Edge) -> Graph:
        if split_edge(edge)[2]:
            return self.graph.with_lagged(*split_edge(edge))
        try:
            return self.graph.with_edge(*edge)
        except CycleError as error:
            raise CycleError(error.cycle, f"With {edge_words(edge)}, the edges") from None

    def _without_decision(self, edge: Edge) -> Rules:
        pair = (edge, edge[::-1])
        return self.rules.with_arrows(
            (other for other in self.rules.required_arrows if other not in pair),
            (other for other in self.rules.forbidden_arrows if other not in pair),
        )

    def _banning(self, edges: Sequence[Edge]) -> "Review":
        required = (other for other in self.rules.required_arrows if other not in edges)
        return self.with_rules(self.rules.with_arrows(required, (*self.rules.forbidden_arrows, *edges)))

    def _credited(self, edge: Edge, source: Source, reason: str) -> "Review":
        others = (item for item in self.evidence if item.arrow != edge)
        cause, effect, lag = split_edge(edge)
        return replace(self, evidence=(*others, EdgeEvidence((cause, effect), source, reason, lag=lag)))

    def _refuse_strangers(self, edge: Edge) -> None:
        cause, effect, lag = split_edge(edge)
        if edge[0] == edge[1]:
            raise InputError(f"{cause} cannot cause itself. Choose two different variables.")
        if lag < 0:
            raise InputError(f"{cause} cannot act on an earlier {effect}. Go from the earlier period to the later.")
        for name in (cause, effect):
            if name not in self.graph.nodes:
                raise InputError(f"{name} is not in the analysis. Choose it on the Data page first.")
