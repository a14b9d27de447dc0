"""What `fusion` asks a model: closed questions on single pairs, and an analysis of each iteration."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import expit, logit

from ..graph import Edge, Graph, unordered
from ..llm import Consultation, Message, Reply, Request, UnusableAnswer, prompt, quoted
from ..progress import Watcher
from ._answer import prose_pattern
from ._briefing import Briefing
from ._records import Iteration, Vote

_LINKED, _UNLINKED = "yes", "no"
_SUREST = 0.999


class Questions:
    def __init__(self, briefing: Briefing, consultation: Consultation, watcher: Watcher) -> None:
        self.briefing = briefing
        self.model_name = consultation.model.name
        self._consultation = consultation
        self._watcher = watcher

    def directions(self, pairs: Sequence[Edge]) -> tuple[Vote, ...]:
        def question(pair: Edge, swapped: bool) -> tuple[str, Request]:
            first, second = pair[::-1] if swapped else pair
            return f"Does {first} cause {second}, or the reverse?", direction_request(self.briefing, first, second)

        return self._in_both_orders(f"Asking {self.model_name} which way each link points", pairs, question)

    def links(self, pairs: Sequence[Edge]) -> tuple[Vote, ...]:
        def question(pair: Edge, swapped: bool) -> tuple[str, Request]:
            a, b = (_UNLINKED, _LINKED) if swapped else (_LINKED, _UNLINKED)
            first, second = map(self.briefing.spoken, pair)
            text = prompt("prompts/link", passages=self.briefing.passages(pair), first=first, second=second, a=a, b=b)
            purpose = f"Are {pair[0]} and {pair[1]} directly linked?" + " (options swapped)" * swapped
            return purpose, _closed(self.briefing, text)

        return self._in_both_orders(f"Asking {self.model_name} about doubtful links", pairs, question)

    def analysis(self, iteration: Iteration) -> str:
        results = self.briefing.results(iteration.report)
        request = analysis_request(
            self.briefing, iteration.number, iteration.graph, iteration.steps, results, _focus(iteration)
        )
        self._watcher.status(f"{self.model_name} is writing its analysis of iteration {iteration.number}")
        return self._consultation.ask("Analyse the iteration", request, _whole_text, self._watcher.writing)

    def _in_both_orders(
        self, activity: str, pairs: Sequence[Edge], question: Callable[[Edge, bool], tuple[str, Request]]
    ) -> tuple[Vote, ...]:
        """Models favour a position in the list. The mean of the two log-odds cancels that."""
        requests = [question(pair, swapped) for pair in pairs for swapped in (False, True)]
        answers = self._consultation.choose(activity, requests)
        votes = []
        for pair, straight, swapped in zip(pairs, answers[::2], answers[1::2], strict=True):
            probability = None
            if straight and swapped:
                probability = float(expit(logit(np.clip([straight["A"], swapped["B"]], 1 - _SUREST, _SUREST)).mean()))
            votes.append(Vote(pair, probability))
        return tuple(votes)


def direction_request(briefing: Briefing, first: str, second: str) -> Request:
    passages = briefing.passages(unordered(first, second))
    text = prompt("prompts/direction", passages=passages, first=briefing.spoken(first), second=briefing.spoken(second))
    return _closed(briefing, text)


def analysis_request(
    briefing: Briefing, number: int, graph: Graph, steps: Sequence[str], results: str, focus: str
) -> Request:
    text = prompt(
        "prompts/analysis",
        rules=briefing.rules(),
        number=number,
        edges="\n".join(f"{quoted(cause)} causes {quoted(effect)}" for cause, effect in graph.edges) or "none",
        steps="\n".join(steps),
        results=results,
        sentences=briefing.sentences,
        focus=focus,
    )
    pattern = prose_pattern(briefing.names, briefing.sentences)
    return Request((briefing.full, Message("user", text)), 150 * briefing.sentences, pattern=pattern)


def _closed(briefing: Briefing, text: str) -> Request:
    return Request((briefing.domain, Message("user", text)), letters="AB")


def _focus(iteration: Iteration) -> str:
    """Names what to write about. Left to choose, a small model reads the test results back."""
    points = []
    if iteration.number > 1 and (changed := (*iteration.changes.reversed, *iteration.changes.added)):
        points.append(
            "why the new edge from {} to {} makes sense in this domain, or does not".format(*map(quoted, changed[0]))
        )
    if violations := iteration.report.violations:
        points.append(
            f"what could relate {quoted(violations[0].x)} and {quoted(violations[0].y)}, the largest violation"
        )
    elif iteration.evidence:
        doubtful = min(iteration.evidence, key=lambda evidence: evidence.direction or 0.0).edge
        points.append(
            "whether {} plausibly causes {}, the edge whose direction is least sure".format(*map(quoted, doubtful))
        )
    return f"Explain {', and '.join(points) or 'whether a graph with no edges is plausible here'}."


def _whole_text(reply: Reply) -> str:
    if reply.truncated:
        raise UnusableAnswer("The answer was cut off before its end. Keep it shorter.")
    return reply.text.removeprefix("ANALYSIS:").strip()
