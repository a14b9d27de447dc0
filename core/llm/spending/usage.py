"""The tokens and cost of some calls."""

from collections.abc import Iterable
from dataclasses import dataclass

from ...wording import counted
from ..client import Call
from .prices import dollars


@dataclass(frozen=True)
class Usage:
    calls: int
    prompt_tokens: int
    reply_tokens: int
    cost: float | None
    """In US dollars; None if the model's price is not known."""
    cached: int = 0
    """Stored answers, which are not among `calls` and cost nothing."""

    @classmethod
    def of(cls, calls: Iterable[Call]) -> "Usage":
        made = list(calls)
        replies = [call.reply for call in made if not call.cached]
        costs = [reply.cost for reply in replies if reply.cost is not None]
        return cls(
            len(replies),
            sum(reply.prompt_tokens for reply in replies),
            sum(reply.reply_tokens for reply in replies),
            sum(costs) if len(costs) == len(replies) else None,
            len(made) - len(replies),
        )

    def __str__(self) -> str:
        stored = f" and {counted(self.cached, 'stored answer')}" if self.cached else ""
        tokens = f"{counted(self.prompt_tokens, 'token')} read, {self.reply_tokens:,} written"
        return f"{counted(self.calls, 'call')}{stored} · {tokens} · {charge(self.cost)}"


def charge(cost: float | None) -> str:
    return "price not known" if cost is None else dollars(cost) if cost else "no charge"
