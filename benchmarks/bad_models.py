"""Simulated advisers for the benchmarks of robustness. They are not language models, and are never shown as such."""

import hashlib
import re
import secrets
from collections.abc import Callable

from core.graph import Graph
from core.llm import Reply, Request
from core.progress import Watcher

_OPTION = re.compile(r'^A\. "?(.*?)"? causes "?(.*?)"?$', re.MULTILINE)
_SURE = 0.98


class _Adviser:
    concurrency, terse = 1, True

    def __init__(self, name: str, says_causes: Callable[[str, str], bool | None]) -> None:
        self.name, self._says_causes, self._identity = name, says_causes, secrets.token_hex()

    def identity(self) -> str:
        return self._identity

    def knowledge_characters(self) -> int:
        return 5_000

    def complete(self, request: Request, watcher: Watcher, on_text: Callable[[str], None]) -> Reply:
        options = _OPTION.search(request.messages[-1].content)
        verdict = self._says_causes(*(name.replace("_", " ") for name in options.groups())) if options else None
        share = 0.5 if verdict is None else _SURE if verdict else 1 - _SURE
        return Reply("A" if share >= 0.5 else "B", probabilities={"A": share, "B": 1 - share})


def always_wrong(truth: Graph) -> _Adviser:
    """Sure of the opposite of every true direction."""
    later = {a.replace("_", " "): {b.replace("_", " ") for b in truth.descendants(a)} for a in truth.nodes}
    return _Adviser(
        "always wrong", lambda a, b: True if a in later.get(b, ()) else False if b in later.get(a, ()) else None
    )


def guessing() -> _Adviser:
    """Sure of a direction drawn at random, as a model might be of names that mean nothing."""

    def says_causes(a: str, b: str) -> bool:
        return hashlib.sha256(f"{a}|{b}".encode()).digest() < hashlib.sha256(f"{b}|{a}".encode()).digest()

    return _Adviser("guessing", says_causes)
