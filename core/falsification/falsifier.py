"""Testing graphs against one table."""

import time
from collections.abc import Callable, Iterable
from dataclasses import replace

from ..data import Table
from ..errors import InputError
from ..graph import Claim, Edge, Graph, MarkovStructure, Rules, SeriesStructure
from ..independence import UNITS, Dependence, IndependenceResult, SeriesTester, tester_for
from . import notes
from .blanks import BlankCheck
from .permutation_test import DEFAULT_PERMUTATIONS, permutation_test
from .results import HiddenCause, MarkovTest, PermutationTest, Report, Suggestion
from .settings import CheckSettings
from .suggestions import RetestedChange, candidates, hidden_cause, try_changes
from .verdict import headline, judge, judge_edges, outcomes_of, verdict_of

_DEFAULTS, _NO_RULES = CheckSettings(), Rules()
_SLOW_RETESTS = 5


class _WithoutTime(MarkovStructure):
    """A graph with delays implies none of the claims that its edges within a period would make alone."""

    def _claim(self, x: str, y: str, without: Edge | None = None) -> tuple[Claim, str]:
        return super()._claim(x, y, without)[0], "The graph has delays, and no time column is named."


class Falsifier:
    """Keep one for as long as the table stays: an edit then costs only the tests it changes. Threads may share it."""

    def __init__(self, table: Table, settings: CheckSettings = _DEFAULTS) -> None:
        self.table, self.settings = table, settings
        self.independence = tester_for(table, settings.test, settings.seed)
        self._series = self.independence if isinstance(self.independence, SeriesTester) else None
        self._blanks = BlankCheck(self.independence.table, settings)
        self._last_trials: dict[tuple[Graph, Rules], list[RetestedChange]] = {}
        # DoWhy's test takes seconds a claim, so the fast one chooses which changes it retests.
        self._screen = Falsifier(table, replace(settings, test="fast")) if settings.test == "dowhy" else None

    def check(self, graph: Graph, permutations: int = 0) -> Report:
        """Test the variables that the graph names. Without ``permutations`` the random-graph benchmark is skipped."""
        structure = self._structure(graph)
        started = time.perf_counter()
        outcomes = self._outcomes(structure)
        tests = judge(outcomes, self._strictness(structure))
        seconds = time.perf_counter() - started
        edge_outcomes = outcomes_of(structure.edge_claims, self.independence)
        rare = {name: events for name in structure.measured if (events := self.independence.few_events(name))}
        timed = bool(self._series and self._series.timeline.ordered)
        caveats = (
            *(notes.on_timeline(structure.measured, self._series, self.settings) if self._series else ()),
            *notes.on_events(rare, timed),
            *notes.on_copies(self.table),
            *notes.on_order(structure.measured, self.independence),
            *notes.on_structure(structure, self.independence),
            *notes.on_tests(tests, self._strictness(structure), timed),
            *(() if self._series else self._blanks.notes(tests)),
            *notes.on_rows([*outcomes.values(), *edge_outcomes.values()], self.independence.table),
        )
        return Report(
            graph=graph,
            verdict=verdict_of(tests),
            headline=headline(tests, rare),
            tests=tests,
            edge_tests=judge_edges(edge_outcomes, rare, self.settings),
            unoriented=structure.unoriented,
            benchmark=self.benchmark(graph, permutations),
            notes=caveats,
            seconds=seconds,
            too_few_events=tuple(rare),
        )

    def check_claims(self, graph: Graph) -> Report:
        """`check` without the tests of the edges, which take most of its time, and without notes."""
        structure = self._structure(graph)
        tests = judge(self._outcomes(structure), self._strictness(structure))
        return Report(graph, verdict_of(tests), headline(tests, ()), tests, (), structure.unoriented)

    def benchmark(
        self, graph: Graph, permutations: int = DEFAULT_PERMUTATIONS, cancelled: Callable[[], bool] = lambda: False
    ) -> PermutationTest | None:
        """None without permutations or a testable claim. Raises `Cancelled` soon after ``cancelled`` turns true."""
        if permutations < 0:
            raise InputError(f"There cannot be {permutations} permutations. Choose 0 or more.")
        if not permutations:
            return None
        return permutation_test(self._structure(graph), self.independence, permutations, self.settings.seed, cancelled)

    def suggest(self, graph: Graph, rules: Rules = _NO_RULES, limit: int = 5) -> tuple[Suggestion, ...]:
        """Single changes, best first. Each was retested on its own: apply one, then ask again."""
        return tuple(trial.suggestion for trial in self._trials(self.check(graph), rules) if trial.advisable)[:limit]

    def hidden_cause(self, graph: Graph, rules: Rules = _NO_RULES) -> HiddenCause | None:
        """Those of the strongest violations that no suggestion mends, if there are any."""
        report = self.check(graph)
        if not report.violations:
            return None
        screened = self._screen._trials(self._screen.check(graph), rules) if self._screen else []
        return hidden_cause(report, [*self._trials(report, rules), *screened], rules)

    def dependence(self, x: str, y: str, given: Iterable[str] = ()) -> Dependence:
        """The points of a plot of a violation, or of an edge given its effect's other parents."""
        return self.independence.dependence(x, y, given)

    def _structure(self, graph: Graph) -> MarkovStructure:
        """The time and unit columns are always held fixed, so a graph that names them claims nothing about them."""
        if line := self.table.timeline:
            graph = graph.among(set(graph.nodes).difference(line.columns))
        measured = [self.table.column(name).name for name in graph.nodes if name not in graph.latent]
        if graph.lagged and not (line and line.ordered):
            return _WithoutTime(graph)
        if not self._series:
            return MarkovStructure(graph)
        fixed = [name for name in measured if self._series.varies_between(name) == UNITS]
        return SeriesStructure(graph, self._series.timeline.max_lag, fixed)

    def _strictness(self, structure: MarkovStructure) -> CheckSettings:
        """In a short panel the floor must clear what holding each unit's level fixed does to a true graph."""
        floor = self._series.bias(structure.measured) if self._series else 0.0
        return replace(self.settings, effect_floor=max(self.settings.effect_floor, floor))

    def _markov_tests(self, graph: Graph) -> tuple[MarkovTest, ...]:
        return judge(self._outcomes(structure := self._structure(graph)), self._strictness(structure))

    def _outcomes(self, structure: MarkovStructure) -> dict[Claim, IndependenceResult]:
        outcomes = outcomes_of(structure.claims, self.independence)
        return outcomes if self._series else self._blanks.excused(outcomes, tuple(structure.measured))

    def _trials(self, report: Report, rules: Rules) -> list[RetestedChange]:
        """The latest are kept, since `suggest` and `hidden_cause` are asked about the same graph in turn."""
        if (trials := self._last_trials.get((report.graph, rules))) is not None:
            return trials
        changes = candidates(report, rules)
        if self._screen:
            best = try_changes(self._screen.check(report.graph), changes, self._screen._markov_tests)[:_SLOW_RETESTS]
            changes = [trial.suggestion for trial in best]
        trials = try_changes(report, changes, self._markov_tests)
        self._last_trials = {(report.graph, rules): trials}
        return trials
