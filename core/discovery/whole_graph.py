"""The `paper` method: the model writes the whole graph, from the knowledge and the last test results."""

import math
from collections.abc import Sequence

from ..llm import Consultation, Message, Request, prompt, quoted
from ..progress import Watcher
from .graph_reply import analysis_so_far, answer_pattern, parse_answer
from .prompt_builder import Briefing
from .proposer import Proposer, attributed
from .records import Iteration, Proposal, Source, Task


class WholeGraph(Proposer):
    def __init__(self, task: Task, briefing: Briefing, consultation: Consultation, watcher: Watcher) -> None:
        self._rules = task.rules
        self._briefing = briefing
        self._consultation = consultation
        self._watcher = watcher

    def propose(self, history: Sequence[Iteration]) -> Proposal:
        model, names, number = self._consultation.model.name, self._briefing.names, len(history) + 1
        self._watcher.status(f"{model} is proposing the graph of iteration {number}")
        answer = self._consultation.ask(
            "Propose the graph",
            whole_graph_request(self._briefing, history),
            lambda reply: parse_answer(reply, names),
            lambda text: self._watcher.writing(analysis_so_far(text)),
        )
        basis = f"the test results of iteration {number - 1}" if history else "the variables and the knowledge"
        reason = f"{model} proposed it as part of the whole graph."
        edges = dict.fromkeys((*answer.graph.edges, *self._rules.required))
        return Proposal(
            answer.graph,
            answer.confidence,
            steps=(f"{model} wrote the whole graph from {basis}.",),
            evidence=tuple(attributed(edge, self._rules, Source.MODEL, reason) for edge in edges),
            analysis=answer.analysis,
            notes=self._briefing.notes,
        )


def whole_graph_request(briefing: Briefing, history: Sequence[Iteration]) -> Request:
    last = history[-1] if history else None
    text = prompt(
        "prompts/whole_graph",
        rules=briefing.rules(),
        number=len(history) + 1,
        edges=briefing.edges(last.graph.edges if last else ()),
        results=briefing.results(last.report) if last else "none yet",
        first_task="Analyse the results in the light of the domain, and say what you change."
        if last
        else "Reason from the domain about which variables drive which.",
        which="refined" if last else "initial",
        sentences=briefing.sentences,
    )
    most_edges = min(2 * len(briefing.names), math.comb(len(briefing.names), 2))
    longest_edge = 2 * max(len(quoted(name).encode()) for name in briefing.names) + 5
    return Request(
        (briefing.full, Message("user", text)),
        max_tokens=150 * briefing.sentences + most_edges * longest_edge,
        pattern=answer_pattern(briefing.names, briefing.sentences, most_edges),
    )
