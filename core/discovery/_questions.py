"""What `fusion` asks a model: closed questions on single pairs, and an analysis of each iteration."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import expit, logit

from ..graph import Edge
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
        def question(pair: Edge, swapped: bool) -> tuple[str, str]:
            (first, second), spoken = pair[::-1] if swapped else pair, self.briefing.spoken
            text = prompt(
                "prompts/direction", passages=self.briefing.passages(pair), first=spoken(first), second=spoken(second)
            )
            return f"Does {first} cause {second}, or the reverse?", text

        return self._in_both_orders(f"Asking {self.model_name} which way each link points", pairs, question)

    def links(self, pairs: Sequence[Edge]) -> tuple[Vote, ...]:
        def question(pair: Edge, swapped: bool) -> tuple[str, str]:
            a, b = (_UNLINKED, _LINKED) if swapped else (_LINKED, _UNLINKED)
            first, second = map(self.briefing.spoken, pair)
            text = prompt("prompts/link", passages=self.briefing.passages(pair), first=first, second=second, a=a, b=b)
            return f"Are {pair[0]} and {pair[1]} directly linked?" + " (options swapped)" * swapped, text

        return self._in_both_orders(f"Asking {self.model_name} about doubtful links", pairs, question)

    def analysis(self, iteration: Iteration) -> str:
        report, briefing = iteration.report, self.briefing
        text = prompt(
            "prompts/analysis",
            rules=briefing.rules(),
            number=iteration.number,
            edges="\n".join(f"{quoted(cause)} causes {quoted(effect)}" for cause, effect in report.graph.edges)
            or "none",
            steps="\n".join(iteration.steps),
            results=briefing.results(report),
            sentences=briefing.sentences,
            focus=_focus(iteration),
        )
        self._watcher.status(f"{self.model_name} is writing its analysis of iteration {iteration.number}")
        request = Request(
            (briefing.full, Message("user", text)),
            150 * briefing.sentences,
            pattern=prose_pattern(briefing.names, briefing.sentences),
        )
        return self._consultation.ask("Analyse the iteration", request, _whole_text, self._watcher.writing)

    def _in_both_orders(
        self, activity: str, pairs: Sequence[Edge], question: Callable[[Edge, bool], tuple[str, str]]
    ) -> tuple[Vote, ...]:
        """Models favour a position in the list. The mean of the two log-odds cancels that."""
        asked = (question(pair, swapped) for pair in pairs for swapped in (False, True))
        requests = [
            (purpose, Request((self.briefing.domain, Message("user", text)), letters="AB")) for purpose, text in asked
        ]
        answers = self._consultation.choose(activity, requests)
        votes = []
        for pair, straight, swapped in zip(pairs, answers[::2], answers[1::2], strict=True):
            probability = None
            if straight and swapped:
                probability = float(expit(logit(np.clip([straight["A"], swapped["B"]], 1 - _SUREST, _SUREST)).mean()))
            votes.append(Vote(pair, probability))
        return tuple(votes)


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
