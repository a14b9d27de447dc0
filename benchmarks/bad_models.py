"""Simulated advisers for the benchmarks. They are not language models, and are never shown as such."""

import hashlib
from collections.abc import Callable, Collection, Sequence

import numpy as np
from scipy.special import logit

from core.errors import ModelError
from core.graph import Edge
from core.llm import Reply, Request
from core.progress import Watcher

_SURE = 0.95


class SimulatedAdviser:
    """It votes on every pair at once, and is as sure of a wrong vote as of a right one."""

    concurrency, terse = 1, True

    def __init__(self, name: str, comes_first: Callable[[str, str], bool | None], sure: float = _SURE) -> None:
        self.name, self._comes_first, self._sure = name, comes_first, logit(sure)

    def identity(self) -> str:
        return f"simulated:{self.name}"

    def knowledge_characters(self) -> int:
        return 0

    def complete(self, request: Request, watcher: Watcher, on_text: Callable[[str], None]) -> Reply:
        raise ModelError("A simulated adviser takes no prompt.")

    def precedence(self, variables: Sequence[tuple[str, str]], watcher: Watcher) -> np.ndarray:
        signs = {True: 1, False: -1, None: 0}
        votes = np.triu([[signs[self._comes_first(a, b)] for b, _ in variables] for a, _ in variables], 1)
        return self._sure * (votes - votes.T)


def _luck(*key: object) -> float:
    return int.from_bytes(hashlib.sha256(repr(key).encode()).digest()[:4]) / 2**32


def knowing(ordered: Collection[Edge], accuracy: float, seed: int = 0) -> SimulatedAdviser:
    """Right with this chance on each pair (earlier, later), and with no opinion on any other."""

    def comes_first(a: str, b: str) -> bool | None:
        known = (a, b) in ordered or (b, a) in ordered
        return ((a, b) in ordered) == (_luck(seed, a, b) < accuracy) if known else None

    return SimulatedAdviser("a simulated adviser", comes_first, min(max(accuracy, 0.9), 0.99))


def guessing(seed: int = 0) -> SimulatedAdviser:
    """Sure of a direction drawn at random for each pair, as a model might be of names that mean nothing."""
    return SimulatedAdviser("a guessing adviser", lambda a, b: _luck(seed, a, b) < 0.5)


def guessing_an_order(seed: int = 0) -> SimulatedAdviser:
    """Sure of one order drawn at random, so that its votes never betray it by running in circles."""
    return SimulatedAdviser("a guessing adviser", lambda a, b: _luck(seed, a) < _luck(seed, b))
