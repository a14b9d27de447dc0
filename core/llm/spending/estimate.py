"""How long a run will take and what it will cost, before it starts."""

import math
from dataclasses import dataclass
from typing import Protocol

from ..hosted.model import HostedModel
from ..local.model import LocalModel
from ..model import Model, Ranker, Request, layer, tokens_in
from . import ledger
from .budget import Limited
from .prices import Price
from .usage import charge


class Workload(Protocol):
    """Discovery's `CostEstimate` is one."""

    @property
    def requests(self) -> tuple[Request, ...]: ...
    @property
    def closed_questions(self) -> int: ...
    @property
    def analyses(self) -> int: ...
    @property
    def analysis_tokens(self) -> int: ...
    @property
    def data_seconds(self) -> float: ...


@dataclass(frozen=True)
class _Pace:
    """Assumed until a model has given some answers."""

    loading: float
    waiting: float
    """Seconds before each answer."""
    reading: float
    writing: float
    """Tokens a second."""


_ON_TWO_CORES = _Pace(loading=15, waiting=0.2, reading=45, writing=7)
_AS_A_SERVICE = _Pace(loading=5, waiting=1, reading=5_000, writing=50)
_RANKING_SECONDS = 1.0


@dataclass(frozen=True)
class Estimate:
    seconds: float
    calls: int = 0
    tokens: int = 0
    cost: float | None = 0.0
    """None if the model's price is not known."""
    measured: bool = False
    """Whether the model's pace is that of its earlier answers, rather than assumed."""
    past_budget: str = ""
    """The limit that the run is likely to reach, in words."""

    def __str__(self) -> str:
        parts = [f"about {_duration(self.seconds)}"]
        if self.calls:
            tokens = round(self.tokens, 2 - len(str(self.tokens)))
            parts += [f"{self.calls:,} calls" if self.calls > 1 else "1 call", f"{tokens:,} tokens", charge(self.cost)]
        return " · ".join(parts)


def estimate(work: Workload, model: Model | None) -> Estimate:
    """As if no answer were stored yet."""
    if isinstance(model, Ranker):
        return Estimate(work.data_seconds + _RANKING_SECONDS)
    if model is None or not work.requests:
        return Estimate(work.data_seconds)
    local, remote, limited = layer(model, LocalModel), layer(model, HostedModel), layer(model, Limited)
    pace = _ON_TWO_CORES if local else _AS_A_SERVICE
    seconds, read, written, measured = work.data_seconds + pace.loading, 0.0, 0.0, True
    for request in work.requests:
        closed = bool(request.letters)
        total, length = (work.closed_questions, 1.0) if closed else (work.analyses, float(work.analysis_tokens))
        count = total / sum(bool(other.letters) == closed for other in work.requests)
        # The standing instructions are read once; after that only each question is.
        question = tokens_in(request.messages[-1].content)
        each = pace.waiting + question / pace.reading + length / pace.writing
        if known := ledger.typical(model, closed):
            each, length = known
        measured = measured and bool(known)
        turns = math.ceil(count / model.concurrency) if closed else count
        seconds += (request.tokens - question) / pace.reading + turns * each
        read, written = read + count * request.tokens, written + count * length
    price, tokens = remote.choice.price if remote else Price(), round(read + written)
    cost = price.of(read, written) if price else None
    past_budget = limited.budget.passed_by(tokens, cost or 0.0) if limited else ""
    return Estimate(seconds, work.closed_questions + work.analyses, tokens, cost, measured, past_budget)


def _duration(seconds: float) -> str:
    if seconds < 55:
        return f"{max(1, round(seconds)) if seconds < 10 else 5 * round(seconds / 5)} s"
    return f"{round(seconds / 60)} min" if seconds < 5_400 else f"{seconds / 3_600:.1f} h"
