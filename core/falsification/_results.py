"""What testing a graph finds."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from ..graph import Edge, Graph
from ..wording import listed


class Verdict(StrEnum):
    CONSISTENT = "consistent"
    CONTRADICTED = "contradicted"
    UNTESTABLE = "untestable"


@dataclass(frozen=True)
class MarkovTest:
    """One claim of the graph: ``x`` is independent of ``y`` once ``given`` is known."""

    x: str
    y: str
    given: tuple[str, ...]
    p_value: float | None
    """Unadjusted; None if untestable."""
    effect: float
    """The dependence that remains, from 0 to 1."""
    rows: int
    violated: bool
    """Rejected after correction for multiple testing, with an effect above the floor."""
    untestable: str = ""
    """The reason, where there is no p-value."""

    @property
    def sentence(self) -> str:
        """The violation in an analyst's words."""
        if not self.given:
            return f"{self.x} and {self.y} are related, though the graph says that they are not."
        verb = "is" if len(self.given) == 1 else "are"
        return f"{self.x} and {self.y} are still related once {listed(self.given)} {verb} accounted for."

    @property
    def notation(self) -> str:
        return f"{self.x} ⫫ {self.y}" + (f" | {', '.join(self.given)}" if self.given else "")


@dataclass(frozen=True)
class EdgeTest:
    """Causal minimality: does the cause tell anything about the effect, beyond the effect's other parents?"""

    edge: Edge
    given: tuple[str, ...]
    p_value: float | None
    effect: float
    rows: int
    needed: bool | None
    """None if untestable."""
    slope: float | None = None
    """Partial rank correlation, for the sign and strength; None where a variable has no order."""


@dataclass(frozen=True)
class Benchmark:
    """The graph beside copies of itself with the variables shuffled."""

    permutations: int
    exhaustive: bool
    p_equivalent: float
    """The share of shuffled graphs that imply the same independences."""
    p_random: float
    """The share of shuffled graphs that fit at least as well."""
    falsifiable: bool


@dataclass(frozen=True)
class Suggestion:
    """One change to the graph, retested."""

    action: Literal["add", "remove", "reverse"]
    edge: Edge
    """The edge to add, or the present edge to remove or reverse."""
    graph: Graph
    """The graph after the change."""
    mended: int
    broken: int
    verdict: Verdict


@dataclass(frozen=True)
class Report:
    graph: Graph
    verdict: Verdict
    headline: str
    """The verdict in one plain sentence."""
    tests: tuple[MarkovTest, ...]
    edge_tests: tuple[EdgeTest, ...]
    unoriented: tuple[Edge, ...]
    """Edges whose direction no independence test can tell."""
    benchmark: Benchmark | None = None
    notes: tuple[str, ...] = ()
    seconds: float = 0.0
    """Spent on the Markov tests."""

    @property
    def violations(self) -> tuple[MarkovTest, ...]:
        """Largest effect first."""
        return tuple(sorted((test for test in self.tests if test.violated), key=lambda test: -test.effect))

    @property
    def violation_fraction(self) -> float:
        """The paper's figure: the share of testable claims rejected at 0.05, with no correction or floor."""
        p_values = [test.p_value for test in self.tests if test.p_value is not None]
        return sum(p <= 0.05 for p in p_values) / len(p_values) if p_values else 0.0

    @property
    def unnecessary_edges(self) -> tuple[Edge, ...]:
        return tuple(test.edge for test in self.edge_tests if test.needed is False)
