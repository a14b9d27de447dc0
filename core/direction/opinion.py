"""What a model makes of a pair's names. It never sees a row."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit

from ..data import Knowledge
from ..llm import (
    Call,
    Message,
    ModelClient,
    Ranker,
    Reply,
    Request,
    UnusableAnswer,
    UnusableModel,
    fenced,
    prompt,
    quoted,
)
from ..progress import Watcher

_SUREST = 0.9999
_STATED_RANGE = (0.5, 0.95)
_LONGEST_CONTEXT = 4000
_REASON = r"([^.\n]|\.[^ \n]){12,330}\."
_PLACEHOLDER = re.compile(
    r"(?:[a-z]|var|variable|col|column|feat|feature|field|attr|attribute|node|unnamed)?[\W_]*(?:\d*|(?<=[\W_])[a-z])",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Opinion:
    answers: tuple[float, ...] = ()
    """The probability that X causes Y with that option listed first, then with it listed second. Empty: no vote."""
    stated: bool = False
    """The model offers no log-probabilities, so these are the confidences that it wrote down."""
    note: str = ""
    """Why there is no vote."""
    ranked: bool = False
    """It comes from a classifier of names, which gives one answer and no reason."""

    @property
    def log_odds(self) -> float | None:
        """Models favour a place in the list. The mean over both orders cancels that."""
        return float(logit(np.clip(self.answers, 1 - _SUREST, _SUREST)).mean()) if self.answers else None

    def swapped(self) -> "Opinion":
        return replace(self, answers=tuple(1 - answer for answer in reversed(self.answers)))


def mean_nothing(x: str, y: str, context: str) -> bool:
    """Whether both names are labels such as X1 or column 2. A model would vote for the alphabet."""
    return all(
        _PLACEHOLDER.fullmatch(name) and not re.search(rf"(?<!\w){re.escape(name)}(?!\w)", context) for name in (x, y)
    )


class Adviser:
    """Puts the questions of one judgement or one calibration to a model."""

    def __init__(self, client: ModelClient, watcher: Watcher) -> None:
        self.calls: list[Call] = []
        self._client = client
        self._watcher = watcher
        self._measurable = True if client.model.identity().startswith("local:") else None
        """Whether the model offers log-probabilities. One on this machine does; of others it is learnt by asking."""

    def opinion(self, x: str, y: str, context: str) -> Opinion:
        """Raises `UnusableModel` if the model answers, but not usably."""
        if isinstance(model := self._client.model, Ranker):
            return _ranked(model, x, y, context, self._watcher)
        if mean_nothing(x, y, context):
            return Opinion(note="The names say nothing, so the model was not asked. Describe the columns.")
        if x > y:
            return self.opinion(y, x, context).swapped()
        orders = ((x, y), (y, x))
        try:
            if self._measurable is not False and (measured := self._measured(orders, context)):
                return Opinion((measured[0], 1 - measured[1]))
            if self._measurable:  # it gave most of its probability to words other than A and B
                return Opinion(note="The model would not choose from these names. Describe the columns.")
            first, second = (self._as_stated(*order, context) for order in orders)
            return Opinion((first, 1 - second), stated=True)
        finally:
            self.calls += self._client.take_calls()

    def reason(self, cause: str, effect: str, context: str) -> str:
        text = prompt("prompts/pair_reason", context=_fenced(context), cause=quoted(cause), effect=quoted(effect))
        request = Request(_messages(text), max_tokens=90, pattern=_REASON)
        try:
            return self._client.ask("Give a reason", request, _shortened, self._watcher.writing)
        except UnusableModel:
            return ""
        finally:
            self.calls += self._client.take_calls()

    def _measured(self, orders: Sequence[tuple[str, str]], context: str) -> list[float] | None:
        """The probability of option A in each order; None if an answer came without log-probabilities."""
        shares = []
        for first, second in orders:
            request = Request(_question(first, second, context, "Answer with one letter."), letters="AB")
            found = self._client.ask(_purpose(first, second), request, lambda reply: reply.probabilities)
            if not found:
                self._measurable = bool(self._measurable)
                return None
            self._measurable = True
            shares.append(found["A"])
        return shares

    def _as_stated(self, first: str, second: str, context: str) -> float:
        messages = _question(first, second, context, prompt("prompts/pair_stated"))
        request = Request(messages, max_tokens=20, pattern=r"ANSWER: [AB]\nCONFIDENCE: 0\.[5-9][0-9]?")
        return self._client.ask(f"{_purpose(first, second)} How sure?", request, _stated_share)


def _ranked(ranker: Ranker, x: str, y: str, context: str, watcher: Watcher) -> Opinion:
    """Of the context, it reads only what describes the two columns."""
    described = Knowledge(context).describe((x, y))
    if log_odds := ranker.precedence([(name, described.get(name, "")) for name in (x, y)], watcher)[0, 1]:
        return Opinion((float(expit(log_odds)),), ranked=True)
    return Opinion(note="The light adviser cannot tell from these names. Describe the columns in English.", ranked=True)


def _purpose(first: str, second: str) -> str:
    return f"Does {first} cause {second}, or the reverse?"


def _fenced(context: str) -> str:
    return fenced("context", context[:_LONGEST_CONTEXT]) if context.strip() else ""


def _messages(text: str) -> tuple[Message, ...]:
    return Message("system", prompt("prompts/pair_role")), Message("user", text)


def _as_asked(first: str, second: str) -> list[str]:
    """Identifiers are put as words: a small model is far surer about ad spend than about "ad_spend"."""
    words = [name.replace("_", " ") for name in (first, second)]
    plain = all(re.fullmatch(r"[^\W_]+( [^\W_]+)*", name) for name in words) and words[0] != words[1]
    identifiers = "_" in first + second and not any(map(_PLACEHOLDER.fullmatch, (first, second)))
    return words if plain and identifiers else [quoted(first), quoted(second)]


def _question(first: str, second: str, context: str, answer: str) -> tuple[Message, ...]:
    names = dict(zip(("first", "second"), _as_asked(first, second), strict=True))
    return _messages(prompt("prompts/pair_question", context=_fenced(context), answer=answer, **names))


def _stated_share(reply: Reply) -> float:
    """The probability of option A. A letter with no confidence counts for the middle of the range."""
    text = re.sub(r"[*_`\"'{}]", "", reply.text).strip()
    letter = re.search(r"(?i:answer|option)(?: is)?\W+([AB])\b(?! or )", text) or re.match(
        r"\(?([AB])(?:[).:,\n]|$)", text
    )
    if not letter:
        raise UnusableAnswer("The answer must have the lines 'ANSWER: A' or 'ANSWER: B', and 'CONFIDENCE: ' a number.")
    confidence = float(np.mean(_STATED_RANGE))
    if number := re.search(r"(?i:confidence)[^\d.\n]*(\d*\.?\d+)", text):
        confidence = float(number[1]) / (100 if float(number[1]) > 1 else 1)
    confidence = float(np.clip(confidence, *_STATED_RANGE))
    return confidence if letter[1] == "A" else 1 - confidence


def _shortened(reply: Reply) -> str:
    words = reply.text.split()
    return " ".join(words[:80])[:800] + ("…" if reply.truncated or words[80:] else "")
