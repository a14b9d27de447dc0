"""Asking a hosted model for the whole causal order, and reading its reply."""

import json
from collections import Counter
from collections.abc import Sequence

from pydantic import BaseModel, ValidationError

from ..llm import Message, Reply, Request, UnusableAnswer, fenced, prompt, quoted
from ..wording import listed
from .order import CausalOrder, OrderStage
from .prompt_builder import PromptBuilder, edge_line
from .records import Iteration

_LONGEST_REASON = 300


class _Stage(BaseModel, coerce_numbers_to_str=True):
    variables: list[str]
    reason: str | None = None
    sentence: int | None = None


class _Order(BaseModel):
    stages: list[_Stage]


def order_request(prompts: PromptBuilder, sentences: Sequence[str], last: Iteration | None = None) -> Request:
    """With the ``last`` iteration, it asks for a revision."""
    numbered = "\n".join(f"{number}: {' '.join(text.split())}" for number, text in enumerate(sentences, 1))
    review = ""
    if last:
        review = prompt(
            "prompts/order_review",
            order=json.dumps(last.memory.advised.names, ensure_ascii=False),
            edges=prompts.edges(last.graph.arrows),
            results=prompts.results(last.report),
            disputed="\n".join(edge_line(evidence.edge) for evidence in last.evidence if evidence.dispute) or "none",
        )
    sentences_text = fenced("sentences", numbered) if sentences else ""
    text = prompt("prompts/order", sentences=sentences_text, rules=prompts.rules(), review=review)
    return Request((prompts.domain, Message("user", text)))


def parse_order(reply: Reply, names: Sequence[str], sentences: Sequence[str], adviser: str) -> CausalOrder:
    """The model names a sentence by its number, so a quotation cannot be its own invention."""
    text = reply.text
    try:
        stages = _Order.model_validate_json(text[text.find("{") : text.rfind("}") + 1]).stages
    except ValidationError:
        cut = "The answer was cut off. Keep the reasons shorter. " * reply.truncated
        raise UnusableAnswer(f'{cut}The answer must be one JSON object with a list called "stages".') from None
    placed = Counter(name for stage in stages for name in set(stage.variables))
    if invented := sorted(placed.keys() - names):
        raise UnusableAnswer(f"These are not among the variables: {listed(map(quoted, invented))}.")
    if twice := [name for name, count in placed.items() if count > 1]:
        raise UnusableAnswer(f"These are in more than one stage: {listed(map(quoted, twice))}.")
    quotes = dict(enumerate(sentences, 1))
    found = (
        OrderStage(
            tuple(sorted({*stage.variables})),
            (stage.reason or "")[:_LONGEST_REASON],
            quotes.get(stage.sentence or 0, ""),
        )
        for stage in stages
        if stage.variables
    )
    return CausalOrder(tuple(found), adviser)
