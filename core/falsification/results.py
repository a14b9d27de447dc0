"""What testing a graph finds."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from ..graph import Edge, Graph, LaggedEdge, delayed_arrow, split_lag, unordered
from ..wording import counted, listed
from .severity import Failure, failure_of

PAPER_LEVEL = 0.05


def rejected_share(p_values: Iterable[float | None]) -> float | None:
    """The share of the testable claims that the paper would reject; None if there are none."""
    rejected = [p <= PAPER_LEVEL for p in p_values if p is not None]
    return sum(rejected) / len(rejected) if rejected else None


class Verdict(StrEnum):
    CONSISTENT = "consistent"
    CONTRADICTED = "contradicted"
    UNTESTABLE = "untestable"


@dataclass(frozen=True)
class MarkovTest:
    """One claim of the graph: ``x`` is independent of ``y`` once ``given`` is known.

    In a series ``x`` is in the present, its own past is held fixed too, and the others may be named by `lag_name`.
    """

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
    p_adjusted: float | None = None
    """After Holm's correction for the number of tests."""

    @property
    def pair(self) -> Edge:
        return unordered(self.x, self.y)

    @property
    def variables(self) -> Edge:
        """The pair, whatever the delay between them."""
        return unordered(self.x, split_lag(self.y)[0])

    @property
    def sentence(self) -> str:
        """The violation in an analyst's words."""
        if not self.given:
            return f"{self.x} and {self.y} are related, though the graph says that they are not."
        verb = "is" if len(self.given) == 1 else "are"
        return f"{self.x} and {self.y} are still related once {listed(self.given)} {verb} accounted for."

    @property
    def notation(self) -> str:
        return f"{self.x} ⊥ {self.y}" + (f" | {', '.join(self.given)}" if self.given else "")


def violated_pairs(tests: Iterable[MarkovTest]) -> dict[Edge, MarkovTest]:
    """The strongest violation of each pair of variables, largest effect first."""
    pairs: dict[Edge, MarkovTest] = {}
    for test in sorted((test for test in tests if test.violated), key=lambda test: -test.effect):
        pairs.setdefault(test.pair, test)
    return pairs


@dataclass(frozen=True)
class EdgeTest:
    """Causal minimality: does the cause tell anything about the effect, beyond the effect's other parents?"""

    edge: Edge
    given: tuple[str, ...]
    p_value: float | None
    effect: float
    rows: int
    needed: bool | None
    """None if the data cannot tell."""
    slope: float | None = None
    """Partial rank correlation, for the sign and strength; None where a variable has no order."""
    untestable: str = ""
    """The reason, where they cannot."""
    lag: int = 0
    """The periods by which the effect follows the cause."""


@dataclass(frozen=True)
class PermutationTest:
    """The graph beside copies of itself with the variables shuffled."""

    permutations: int
    exhaustive: bool
    p_equivalent: float
    """The share of shuffled graphs that imply the same independences."""
    p_random: float
    """The share of shuffled graphs that fit at least as well."""
    falsifiable: bool
    """At most 5% of the shuffled graphs are equivalent."""
    p_equivalent_interval: tuple[float, float] = (0.0, 1.0)
    """95%; a single point if every shuffle was tried."""
    p_random_interval: tuple[float, float] = (0.0, 1.0)
    p_better: float = 0.0
    """The share of shuffled graphs that fit strictly better."""
    fractions: tuple[float, ...] = ()
    """The share of claims rejected in each shuffled graph, to draw beside `Report.violation_fraction`."""

    @property
    def falsified(self) -> bool:
        """The paper's rule: the graph is falsifiable, and more than 5% of the shuffled graphs fit better."""
        return self.falsifiable and self.p_better > PAPER_LEVEL

    @property
    def sentence(self) -> str:
        def share(value: float, interval: tuple[float, float]) -> str:
            return f"{value:.0%}" + (
                "" if self.exhaustive else f" (95% interval {interval[0]:.0%} to {interval[1]:.0%})"
            )

        return (
            f"Of {'all ' * self.exhaustive}{counted(self.permutations, 'shuffled graph')}, "
            f"{share(self.p_random, self.p_random_interval)} fit at least as well and "
            f"{share(self.p_equivalent, self.p_equivalent_interval)} imply the same independences"
            + ("." if self.falsifiable else ", which is too many for this comparison to tell anything.")
        )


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
    """Both count pairs of variables."""
    verdict: Verdict
    lag: int = 0
    """The periods by which the effect follows the cause."""

    @property
    def sentence(self) -> str:
        change = f"{self.action.capitalize()} {delayed_arrow(*self.edge, self.lag)}"
        if not self.mended:
            return f"{change}: the data do not need it."
        return f"{change}: mends {counted(self.mended, 'violation')}, breaks {self.broken or 'none'}."


@dataclass(frozen=True)
class HiddenCause:
    """The violations that no single change to an edge mends without breaking as much."""

    violations: tuple[MarkovTest, ...]
    """One for each pair of variables, largest effect first."""
    sentence: str


@dataclass(frozen=True)
class Change:
    """What an edit did: one test for each pair of variables, largest effect first."""

    mended: tuple[MarkovTest, ...]
    """As they stood before the edit."""
    broken: tuple[MarkovTest, ...]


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
    benchmark: PermutationTest | None = None
    notes: tuple[str, ...] = ()
    seconds: float = 0.0
    """Spent on the Markov tests."""
    too_few_events: tuple[str, ...] = ()
    """The variables that so seldom differ from their usual value that the tests would miss their links."""

    @property
    def violations(self) -> tuple[MarkovTest, ...]:
        """Largest effect first."""
        return tuple(sorted((test for test in self.tests if test.violated), key=lambda test: -test.effect))

    @property
    def violated_pairs(self) -> dict[Edge, MarkovTest]:
        return violated_pairs(self.tests)

    @property
    def failure(self) -> Failure | None:
        """How badly the graph fails, and where; None unless it is contradicted."""
        effects: dict[Edge, float] = {}
        for test in self.violations:
            effects.setdefault(test.variables, test.effect)
        tested = {test.variables for test in self.tests if test.p_value is not None}
        return failure_of(effects, len(tested)) if effects else None

    @property
    def severity(self) -> str | None:
        return failure.severity.value if (failure := self.failure) else None

    @property
    def summary(self) -> str:
        """The headline, and for a contradicted graph how badly it fails and where."""
        return f"{self.headline} {failure.sentence}" if (failure := self.failure) else self.headline

    @property
    def violation_fraction(self) -> float:
        """The paper's figure: the share of testable claims rejected at 0.05, with no correction or floor."""
        return rejected_share(test.p_value for test in self.tests) or 0.0

    @property
    def unnecessary_edges(self) -> tuple[Edge, ...]:
        return tuple(test.edge for test in self.edge_tests if test.needed is False and not test.lag)

    @property
    def unnecessary_lagged(self) -> tuple[LaggedEdge, ...]:
        return tuple((*test.edge, test.lag) for test in self.edge_tests if test.needed is False and test.lag)
