"""Linking and unlinking pairs as the tests suggest. Only the data speak here: advisers judge links badly."""

from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from ..falsification import Falsifier, Report
from ..graph import Claim, Edge, Rules, at_lag, edge_words, leads, split_lag, unordered
from ..independence import SeriesTester
from ..progress import Watcher
from ..wording import listed
from .drafting import Drafter
from .records import SearchState

_FAINT_LEVEL = 0.01
"""The chance allowed of any faint link that is not there."""
_FALSE_DISCOVERIES = 0.1
_MOST_CONFIRMATIONS = 30


def burden(report: Report) -> float:
    """The information that the violations leave unexplained, in nats a row, counting each pair once."""
    return float(sum(-0.5 * np.log1p(-(min(test.effect, 0.99) ** 2)) for test in report.violated_pairs.values()))


class Mender:
    def __init__(self, drafter: Drafter, falsifier: Falsifier, rules: Rules, watcher: Watcher) -> None:
        self._drafter, self._falsifier, self._rules, self._watcher = drafter, falsifier, rules, watcher

    def mended(self, state: SearchState, steps: list[str], only: frozenset[str] = frozenset()) -> SearchState:
        """Link the pairs of the largest violations, one at a time, keeping each link that helps when retested.

        With ``only``, each link must involve one of those variables.
        """
        report, tried = self._check(state), {*state.joined, *state.dropped}
        for _ in range(_most_links(state) + 3 * len(only)):
            violations = (test for test in report.violations if not only or only.intersection(test.variables))
            violation = next((test for test in violations if self._open(test.pair, tried)), None)
            if violation is None:
                break
            tried.add(pair := violation.pair)
            self._watcher.status(f"Trying a link between {listed(violation.variables)}")
            joined = replace(state, joined=(*state.joined, pair))
            if burden(retested := self._check(joined)) < burden(report):
                state, report = joined, retested
                found = f"an unexplained relation between {listed(pair)} (effect {violation.effect:.2f})"
                steps.append(f"The tests found {found}. A link helps.")
        return state

    def with_faint_links(self, state: SearchState, steps: list[str]) -> SearchState:
        """Link each pair whose relation is too weak to be a violation, yet steady given the causes of both."""
        report, tried, added = self._check(state), {*state.joined, *state.dropped}, list[str]()
        least_z = -ndtri(_FAINT_LEVEL / (len(state.order) * (len(state.order) - 1)))
        tried |= report.violated_pairs.keys()
        suspects = [test for test in report.tests if test.p_value is not None and test.p_value < _FAINT_LEVEL]
        for pair in dict.fromkeys(test.pair for test in sorted(suspects, key=lambda test: -round(test.effect, 6))):
            if self._open(pair, tried) and len(added) < _most_links(state):
                self._watcher.checkpoint()
                graph = self._drafter.window(state)
                later, earlier = sorted(pair, key=lambda name: split_lag(name)[1])
                given = {*graph.parents(later), *graph.parents(earlier)} - {*pair}
                found = self._falsifier.independence.test(later, earlier, given)
                # A bend that the test's fit missed can pass for a faint link, but seldom for a steady rise or fall.
                steady = found.slope is None or abs(found.slope) * np.sqrt(found.rows) > least_z
                significant = found.p_value is not None and found.p_value < _FAINT_LEVEL / len(report.tests)
                if steady and significant and not graph.adjacent(*pair):
                    state = replace(state, joined=(*state.joined, pair), faint=(*state.faint, pair))
                    added.append(" and ".join(pair))
        if added:
            steps.append(f"The tests found a faint but steady relation between {listed(added, 4)}.")
        return state

    def trimmed(self, state: SearchState, report: Report, steps: list[str]) -> SearchState:
        """Unlink what the tests do not need: one edge for each effect, since each test assumed that the others stay."""
        held = {*self._rules.required_arrows, *state.stated}
        unneeded = sorted((test for test in report.edge_tests if test.needed is False), key=lambda t: t.p_value or 0.0)
        edges = (at_lag(test.edge, test.lag) for test in unneeded)
        weakest = {edge[1]: edge for edge in edges if edge not in held}
        for edge in weakest.values():
            if (pair := unordered(*edge)) in state.dropped or edge not in self._drafter.graph(state).arrows:
                continue
            joined = tuple(other for other in state.joined if other != pair)
            without = replace(state, joined=joined, dropped=(*state.dropped, pair))
            if burden(self._check(without)) <= burden(self._check(state)):
                state = without
                steps.append(f"The tests do not need {edge_words(edge)}.")
        return state

    def confirmed(self, state: SearchState) -> SearchState:
        """Unlink what the tests of a series do not bear out, allowing for the many pairs and delays that were searched.

        The score takes rows as independent, so two slow series can fit each other well by chance. In a short panel,
        a variable also seems to respond a little to its own effects.
        """
        held, candidates = {*self._rules.required_arrows, *state.stated}, self._drafter.candidate_count
        tester = self._falsifier.independence
        bias = tester.bias(state.order) if isinstance(tester, SeriesTester) else 0.0
        for _ in range(_MOST_CONFIRMATIONS):
            self._watcher.checkpoint()
            graph, window = self._drafter.graph(state), self._drafter.window(state)
            edges = [edge for edge in window.edges if edge not in held and split_lag(edge[0])[0] != edge[1]]
            claims = (Claim(effect, cause, tuple({*window.parents(effect)} - {cause})) for cause, effect in edges)
            tested = zip(tester.test_all(claims), edges, strict=True)
            ranked = sorted(
                (1.0 if found.effect < bias and leads(graph, edge[1], split_lag(edge[0])[0]) else found.p_value, edge)
                for found, edge in tested
                if found.p_value is not None
            )
            # Benjamini and Hochberg's rule.
            passed = [rank for rank, (p, _) in enumerate(ranked, 1) if p <= _FALSE_DISCOVERIES * rank / candidates]
            weakest = {edge[1]: unordered(*edge) for _, edge in ranked[max(passed, default=0) :]}
            if not weakest:
                break
            joined = tuple(pair for pair in state.joined if pair not in weakest.values())
            state = replace(state, joined=joined, dropped=(*state.dropped, *weakest.values()))
        return state

    def _check(self, state: SearchState) -> Report:
        return self._falsifier.check_claims(self._drafter.graph(state))

    def _open(self, pair: Edge, tried: set[Edge]) -> bool:
        return pair not in tried and self._drafter.allows_link(pair)


def _most_links(state: SearchState) -> int:
    return max(3, len(state.order) // 2)
