"""A limit on what one run may use."""

import math
import threading
from dataclasses import dataclass

from ...errors import InputError, ModelError
from ...progress import Watcher
from ...wording import counted
from ..model import Model, OnText, Reply, Request, Wrapped
from .prices import Price, dollars

_counting = threading.Lock()


class BudgetSpent(ModelError):
    """The next question would take the run past its budget."""


@dataclass(frozen=True)
class Budget:
    """None is no limit."""

    dollars: float | None = None
    tokens: int | None = None
    """Read and written together."""

    def __post_init__(self) -> None:
        if not all(limit is None or 0 <= limit < math.inf for limit in (self.dollars, self.tokens)):
            raise InputError("A budget must be a number, zero or more.")

    def within(self, other: "Budget") -> "Budget":
        """The tighter of each limit."""
        return Budget(
            min((limit for limit in (self.dollars, other.dollars) if limit is not None), default=None),
            min((limit for limit in (self.tokens, other.tokens) if limit is not None), default=None),
        )

    def passed_by(self, tokens: int, cost: float) -> str:
        """The limit that so much would pass, in words; empty if there is none."""
        if self.dollars is not None and cost > self.dollars:
            return dollars(self.dollars)
        return counted(self.tokens, "token") if self.tokens is not None and tokens > self.tokens else ""


class Limited(Wrapped):
    """Sends no prompt that would pass the budget. A reply's length is not known ahead, so the last may pass it."""

    def __init__(self, model: Model, budget: Budget, price: Price | None) -> None:
        if budget.dollars is not None and price is None:
            raise InputError(
                f"The price of {model.name} is not known, so a budget in dollars cannot be kept. "
                "Enter its price in Settings, or set the budget in tokens."
            )
        super().__init__(model)
        self.budget, self._price = budget, price or Price()
        self._read = self._written = 0

    def complete(self, request: Request, watcher: Watcher, on_text: OnText) -> Reply:
        expected = request.tokens
        with _counting:  # questions that are in flight together count before any is answered
            read = self._read + expected
            if limit := self.budget.passed_by(read + self._written, self._price.of(read, self._written)):
                raise BudgetSpent(
                    f"The next question to {self.name} would pass the budget of {limit}. "
                    "Raise the budget, or ask the model less."
                )
            self._read = read
        reply = self.inner.complete(request, watcher, on_text)
        with _counting:
            self._read += (reply.prompt_tokens or expected) - expected
            self._written += reply.reply_tokens
        return reply
