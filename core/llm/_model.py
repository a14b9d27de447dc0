"""What every language model offers."""

import math
import queue
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol, TypeVar

from ..progress import Watcher

_Event = TypeVar("_Event")
OnText = Callable[[str], None]


@dataclass(frozen=True)
class Message:
    role: str
    content: str


@dataclass(frozen=True)
class Request:
    messages: tuple[Message, ...]
    max_tokens: int = 400
    """A bound for the built-in model. A hosted one may need far more for its hidden reasoning, so it gets none."""
    temperature: float = 0.0
    seed: int = 0
    letters: str = ""
    """The options of a closed question, whose probabilities are wanted."""
    pattern: str = ""
    """A regular expression for the answer. Only the built-in model is held to it."""


@dataclass(frozen=True)
class Reply:
    text: str
    truncated: bool = False
    probabilities: dict[str, float] | None = None
    """Of each letter of a closed question, where the model offers log-probabilities."""
    prompt_tokens: int = 0
    reply_tokens: int = 0
    sampling: str = ""
    """The sampling parameters that were really sent."""


class Model(Protocol):
    name: str
    """For the user."""
    concurrency: int
    """How many questions it can take at once."""
    terse: bool
    """It reads and writes slowly, so lists in prompts are kept short."""

    def identity(self) -> str:
        """Differs between models that could answer differently. Keys the cache of answers."""

    def knowledge_characters(self) -> int:
        """How much domain knowledge one prompt may hold."""

    def complete(self, request: Request, watcher: Watcher, on_text: OnText) -> Reply:
        """Answer, passing the text so far to ``on_text``. Raises `ModelError` or `Cancelled`."""


def letter_probabilities(log_probabilities: Iterable[tuple[str, float]], letters: str) -> dict[str, float] | None:
    """Share the probability of a first token among the letters; None if the model was not about to write one."""
    mass = dict.fromkeys(letters, 0.0)
    for token, log_probability in log_probabilities:
        if token.strip() in mass:
            mass[token.strip()] += math.exp(min(log_probability, 0.0))
    total = sum(mass.values())
    return {letter: share / total for letter, share in mass.items()} if total > 0.5 else None


def next_event(events: "queue.Queue[_Event]", watcher: Watcher, seconds: float) -> _Event | None:
    """Wait for a model's next event without blocking Cancel. None if nothing came in time."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        watcher.checkpoint()
        try:
            return events.get(timeout=0.1)
        except queue.Empty:
            continue
    return None
