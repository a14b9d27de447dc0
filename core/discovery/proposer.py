"""What the loop asks of a method."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from ..falsification import Report
from ..graph import Edge, Graph, Rules, split_edge
from ..search import Resampling
from .records import EdgeEvidence, Iteration, Proposal, Source


class Proposer(ABC):
    @abstractmethod
    def propose(self, history: Sequence[Iteration]) -> Proposal | None:
        """The next graph, or None if there is nothing left to try."""

    def analyse(self, iteration: Iteration) -> str | None:
        """The model's words on a tested graph, for a method whose proposal does not carry them."""
        return None

    def analyses(self, number: int) -> bool:
        """Whether the model writes about the iteration with this number."""
        return False

    def unadvised(self) -> Proposal | None:
        """A first graph that does without the model, for a method that can make one."""
        return None

    def resampling(self, iteration: Iteration) -> Resampling | None:
        """Begin to look for each edge again in resampled rows, if the method can."""
        return None

    def rivals(self, iteration: Iteration) -> list[Graph]:
        """Other graphs that the evidence supports nearly as well, best first."""
        return []

    def merit(self, iteration: Iteration, history: Sequence[Iteration]) -> float:
        """Ranks the candidates: confidence, discounted by the tests that fail and the edges that are not needed."""
        report = iteration.report
        needed = 1 - len(report.unnecessary_edges) / max(1, len(report.graph.edges))
        return (iteration.confidence or 0.0) * share_upheld(report) * (1 + needed) / 2


def share_upheld(report: Report) -> float:
    """The share of the graph's testable claims that are not violated."""
    testable = sum(test.p_value is not None for test in report.tests)
    return 1 - len(report.violations) / max(1, testable)


def attributed(edge: Edge, rules: Rules, source: Source, reason: str) -> EdgeEvidence:
    """Evidence that only says who proposed one of `Graph.arrows`."""
    cause, effect, lag = split_edge(edge)
    if edge in rules.required_arrows:
        return EdgeEvidence((cause, effect), Source.RULE, "A rule requires this edge.", 1.0, 1.0, lag=lag)
    return EdgeEvidence((cause, effect), source, reason, lag=lag)
