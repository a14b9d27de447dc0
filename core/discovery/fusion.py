"""The `fusion` method: the data draft the graph, the model votes on single pairs, and the tests pick what to mend.

Without a model this is the `data` method.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..falsification import Falsifier, Report
from ..graph import Edge, Graph, difference, unordered
from ..progress import Watcher
from ..search import Resampling
from ..wording import arrow, counted, listed
from .drafting import Drafter, model_direction, probability_of, statement_on
from .knowledge import KnowledgeReader, objections, with_stated_links
from .proposer import Proposer, share_upheld
from .questions import Questions
from .reasons import AGAINST_IT, FOR_IT
from .records import Iteration, Proposal, SearchState, Task
from .trust import trust_from

_SURE = 0.85
"""Below this sureness of a direction, the pairwise scores are consulted."""
_FAIR_TRUST = 0.8
_BEYOND_DOUBT = 0.15
"""From this effect, about what the draft itself asks of an edge, a violation is mended whatever the model thinks."""
_DOUBTED, _DEFENDED = 0.35, 0.95


class Fusion(Proposer):
    def __init__(
        self, task: Task, falsifier: Falsifier, reading: KnowledgeReader, questions: Questions | None, watcher: Watcher
    ) -> None:
        self._rules = task.rules
        self._falsifier = falsifier
        self._questions = questions
        self._watcher = watcher
        self._drafter = Drafter(task, watcher)
        self._reading = reading
        self._resamples = task.settings.resamples
        self._most_mends = max(3, len(task.table.names) // 3)

    def propose(self, history: Sequence[Iteration]) -> Proposal | None:
        if not history:
            return self._first_draft()
        last, steps = history[-1], list[str]()
        state = self._read_by_model(last.memory, steps) if last.provisional else last.memory
        # Directions first: a reversed edge causes violations that no added edge should paper over.
        state = self._oriented(state, last.graph, steps)
        if state.statements != last.memory.statements:
            state = with_stated_links(self._reordered(state), self._drafter, self._falsifier)
        if self._drafter.graph(state) == last.graph:
            state = self._mended(state, last.report, steps)
            state = self._trimmed(state, last.report, steps)
            if (state.joined, state.dropped) != (last.memory.joined, last.memory.dropped):
                state = self._reordered(state)
                state = self._oriented(state, self._drafter.graph(state), steps)
        if state == last.memory and not last.provisional:
            return None
        return self._proposal(state, [*steps, *_changes(last.graph, self._drafter.graph(state))])

    @property
    def analyses(self) -> bool:
        return self._questions is not None

    def analyse(self, iteration: Iteration) -> str | None:
        return self._questions.analysis(iteration) if self._questions else None

    def merit(self, iteration: Iteration, history: Sequence[Iteration]) -> float:
        """Minus the graph's cost under everything learnt by the end, with its violations on the same scale."""
        cost = self._drafter.cost(iteration.graph, iteration.memory.order, history[-1].memory)
        return -round(cost + _burden(iteration.report), 6)

    def resampling(self, iteration: Iteration) -> Resampling | None:
        return self._drafter.resampling(iteration.memory, self._resamples) if self._resamples else None

    def rivals(self, iteration: Iteration) -> list[Graph]:
        return self._drafter.rivals(iteration.memory)

    def _first_draft(self) -> Proposal:
        self._watcher.status("Drafting a graph from the data")
        state = SearchState(statements=self._reading.statements)
        state = replace(state, order=self._drafter.order(state))
        unsure = [edge for edge in self._drafter.graph(state).edges if self._drafter.sureness(state, edge) < _SURE]
        votes = (self._drafter.pairwise(unordered(*edge)) for edge in unsure if self._rules.allows(*edge[::-1]))
        if pairwise := tuple(vote for vote in votes if vote.probability != 0.5):
            state = self._reordered(replace(state, pairwise=pairwise))
        state = with_stated_links(state, self._drafter, self._falsifier)
        edges = counted(len(self._drafter.graph(state).edges), "edge")
        sentences = len({statement.quote for statement in state.statements})
        who = f"and {counted(sentences, 'plain statement')} in the knowledge" if sentences else "alone"
        steps = [f"The data {who} drafted {edges}."]
        if pairwise:
            steps.append(f"The pairwise scores weighed in on {counted(len(pairwise), 'unsure direction')}.")
        return self._proposal(state, steps, provisional=self._questions is not None)

    def _read_by_model(self, state: SearchState, steps: list[str]) -> SearchState:
        found = self._questions.statements(self._reading.left_open) if self._questions else ()
        if fresh := [statement for statement in found if not statement_on(state, statement.edge)]:
            steps.append(f"The model read the knowledge as saying {listed([arrow(*each.edge) for each in fresh], 4)}.")
        return replace(state, statements=(*state.statements, *fresh))

    def _proposal(self, state: SearchState, steps: list[str], provisional: bool = False) -> Proposal:
        self._watcher.status("Weighing the evidence for each edge")
        graph = self._drafter.graph(state)
        evidence = self._drafter.evidence(graph, state)
        sureness = [(item.link or 0.0) * (item.direction or 0.0) for item in evidence]
        confidence = float(np.mean(sureness or [1.0])) * share_upheld(self._falsifier.check(graph))
        notes = [*self._drafter.notes, *(self._questions.prompts.notes if self._questions and not provisional else ())]
        notes += objections(state, graph)
        if open_edges := [arrow(*item.edge) for item in evidence if item.unsure]:
            who = "The data cannot" if not (state.directions and state.trust) else "Neither the data nor the model can"
            notes.append(f"{who} orient {listed(open_edges)}. The direction shown is a guess for an expert to check.")
        return Proposal(graph, confidence, tuple(steps), evidence, "", state, provisional, tuple(notes))

    def _reordered(self, state: SearchState) -> SearchState:
        self._watcher.status("Searching for the best causal order")
        return replace(state, order=self._drafter.order(state))

    def _oriented(self, state: SearchState, graph: Graph, steps: list[str]) -> SearchState:
        """Ask the model about each edge that it has not seen and whose direction the rules leave open."""
        asked = {vote.pair for vote in state.directions}
        fresh = [edge for edge in graph.edges if unordered(*edge) not in asked and self._rules.allows(*edge[::-1])]
        if not self._questions or not fresh:
            return state
        before, votes = state, self._questions.directions([unordered(*edge) for edge in fresh])
        state = replace(state, directions=(*state.directions, *votes))
        leanings = {edge: leaning for edge in fresh if (leaning := model_direction(state, edge)) is not None}
        if not leanings:
            steps.append(f"The model gave no opinion on {counted(len(fresh), 'link')}. Telling names would help it.")
            return state
        agreed = sum(leaning >= FOR_IT for leaning in leanings.values())
        opposed = [edge for edge, leaning in leanings.items() if leaning <= AGAINST_IT]
        steps.append(
            f"The model was asked the direction of {counted(len(leanings), 'link')}, in both orders. It agreed with "
            f"the draft on {agreed}, disagreed on {len(opposed)} and was unsure of "
            f"{len(leanings) - agreed - len(opposed)}."
        )
        state = self._reordered(state) if asked else self._trusted(state, before, leanings, steps)
        if state.trust and (kept := [arrow(*edge) for edge in opposed if edge in self._drafter.graph(state).edges]):
            steps.append(f"The other evidence outweighed its objection to {listed(kept, 4)}.")
        return state

    def _trusted(
        self, state: SearchState, before: SearchState, leanings: dict[Edge, float], steps: list[str]
    ) -> SearchState:
        """Weigh the model's first votes, and reorder by them.

        A wrong order needs more edges than the right one. Many wrong votes together could pay for those, so their
        weight is halved until they do not.
        """
        trust = trust_from((self._drafter.sureness(before, edge), leaning) for edge, leaning in leanings.items())
        why = "It often went against directions that are clear without it"
        for share in (1, 0.5, 0.25, 0):
            weighed = self._reordered(replace(state, trust=trust * share))
            if len(self._drafter.graph(weighed).edges) <= len(self._drafter.graph(before).edges):
                break
            why = "Following it would take edges that the data do not otherwise need"
        if weighed.trust < _FAIR_TRUST:
            weight = f"count for {weighed.trust:.0%} of their usual weight" if weighed.trust else "are set aside"
            steps.append(f"{why}, so its votes {weight}.")
        return weighed

    def _with_link_votes(self, state: SearchState, pairs: list[Edge]) -> SearchState:
        asked = {vote.pair for vote in state.links}
        fresh = [pair for pair in pairs if pair not in asked]
        if not self._questions or not fresh or not state.trust:
            return state
        return replace(state, links=(*state.links, *self._questions.links(fresh)))

    def _doubted(self, state: SearchState, pair: Edge, report: Report) -> tuple[SearchState, bool]:
        """Some models deny every link. Doubt counts only from one that accepts the graph's strongest link."""
        state = self._with_link_votes(state, [pair])
        if (belief := probability_of(state.links, pair)) is None or belief >= _DOUBTED:
            return state, False
        if not report.edge_tests:
            return state, True
        control = unordered(*max(report.edge_tests, key=lambda test: round(test.effect, 3)).edge)
        state = self._with_link_votes(state, [control])
        return state, (probability_of(state.links, control) or 0.0) > 0.5

    def _mended(self, state: SearchState, report: Report, steps: list[str]) -> SearchState:
        """Link the pairs of the largest violations, one at a time, keeping each link that helps when retested."""
        tried = {*state.joined, *state.dropped}
        for _ in range(self._most_mends):
            lawful = (t for t in report.violations if self._rules.allows(t.x, t.y) or self._rules.allows(t.y, t.x))
            violation = next((test for test in lawful if test.pair not in tried), None)
            if violation is None:
                break
            pair = violation.pair
            tried.add(pair)
            self._watcher.status(f"Trying a link between {pair[0]} and {pair[1]}")
            joined = replace(state, joined=(*state.joined, pair))
            retested = self._falsifier.check(self._drafter.graph(joined))
            if _burden(retested) >= _burden(report):
                continue
            state, doubted = self._doubted(state, pair, report)
            found = f"The tests found an unexplained relation between {listed(pair)} (effect {violation.effect:.2f})."
            if doubted and violation.effect < _BEYOND_DOUBT:
                state = replace(state, dropped=(*state.dropped, pair))
                steps.append(f"{found} It is weak and the model doubts a direct link, so none was added.")
            else:
                state, report = replace(state, joined=joined.joined), retested
                steps.append(f"{found} A link helps" + (", though the model doubts it." if doubted else "."))
        return state

    def _trimmed(self, state: SearchState, report: Report, steps: list[str]) -> SearchState:
        """Unlink what the tests do not need: one edge for each effect, since each test assumed that the others stay."""
        held = {*self._rules.required, *state.stated}
        unneeded = [test for test in report.edge_tests if test.needed is False and test.edge not in held]
        weakest = {test.edge[1]: test.edge for test in sorted(unneeded, key=lambda test: test.p_value or 0.0)}
        for edge in weakest.values():
            pair, graph = unordered(*edge), self._drafter.graph(state)
            if edge not in graph.edges or pair in state.dropped:
                continue
            joined = tuple(other for other in state.joined if other != pair)
            without = replace(state, joined=joined, dropped=(*state.dropped, pair))
            if _burden(self._falsifier.check(self._drafter.graph(without))) > _burden(self._falsifier.check(graph)):
                continue
            already_asked = any(vote.pair == pair for vote in state.links)
            state = self._with_link_votes(state, [pair])
            if (probability_of(state.links, pair) or 0.0) < _DEFENDED:
                state = replace(without, links=state.links)
                steps.append(f"The tests do not need {arrow(*edge)}.")
            elif not already_asked:
                steps.append(f"The tests do not need {arrow(*edge)}, but the model is sure of the link, so it stays.")
        return state


def _burden(report: Report) -> float:
    """The information that the violations leave unexplained, in nats a row, counting each pair once."""
    return float(sum(-0.5 * np.log1p(-(min(test.effect, 0.99) ** 2)) for test in report.violated_pairs.values()))


def _changes(before: Graph, after: Graph) -> list[str]:
    change = difference(before, after)
    kinds = (("Added", change.added), ("Removed", change.removed), ("Reversed to", change.reversed))
    lines = [f"{verb} {listed([arrow(*edge) for edge in edges], 6)}." for verb, edges in kinds if edges]
    return lines or ["The graph did not change."]
