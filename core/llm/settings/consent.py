"""Seeing what a remote model will be sent, and remembering that the user agreed."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ...errors import Cancelled
from ...paths import own
from ...progress import Watcher
from ...saving import save_file, writing_in
from ..cache import uncached
from ..model import Model, OnText, Reply, Request, Wrapped
from .choice import ModelChoice


class _Rehearsal(Wrapped):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.requests: list[Request] = []

    def complete(self, request: Request, watcher: Watcher, on_text: OnText) -> Reply:
        self.requests.append(request)
        raise Cancelled


def first_requests(work: Callable[[Model], object], model: Model) -> tuple[Request, ...]:
    """What ``work`` would ask first. It is stopped there, and nothing is sent."""
    rehearsal = _Rehearsal(model)
    with suppress(Cancelled):
        work(uncached(rehearsal))
    return tuple(rehearsal.requests)


def _record(choice: ModelChoice, subject: str) -> Path:
    """Kept apart from projects, so that an imported project brings no agreement along."""
    agreed = repr((choice.name, choice.api_base, choice.destination, subject))
    return own("agreed") / hashlib.sha256(agreed.encode()).hexdigest()


def has_agreed(choice: ModelChoice, subject: str) -> bool:
    """Whether this user lets the model be told of ``subject``, such as one project. A local model needs no leave."""
    return not choice.is_remote or _record(choice, subject).exists()


def agree(choice: ModelChoice, subject: str) -> None:
    save_file(_record(choice, subject), b"")


def agreements() -> int:
    return len(list(own("agreed").glob("*")))


def withdraw_agreements() -> None:
    with writing_in(own("agreed")):
        for record in own("agreed").glob("*"):
            record.unlink(missing_ok=True)
