"""A model that runs on this machine. One process serves every run, and ends when it has been idle for a while."""

import importlib.util
import itertools
import re
import threading
import time
from dataclasses import asdict, replace
from functools import cache

import psutil

from ...errors import Cancelled, ModelError
from ...progress import Watcher
from ..model import OnText, Reply, Request, letter_shares
from ..spending import ledger
from .process import Worker, WorkerDied, WorkerFailed
from .weights import fingerprint, prepare

_IDLE_SECONDS = 900.0
_GB = 10**9
_SOME_GROWTH, _MOST_GROWTH, _LEAST_FREE = 1 * _GB, 5 * _GB, 1.5 * _GB


class LocalModel:
    concurrency = 1
    terse = True

    def __init__(self, source: str, name: str) -> None:
        self.name = name
        self._source = source
        self._turn = threading.Lock()
        self._worker: Worker | None = None
        self._ids = itertools.count(1)
        self._idle: threading.Timer | None = None
        self._memory_when_loaded, self._opening = 0, ""

    def identity(self) -> str:
        return f"local:{fingerprint(self._source)}"

    def knowledge_characters(self) -> int:
        """Set by reading speed, not by the context: two cores read this much in about half a minute."""
        return 5_000

    def complete(self, request: Request, watcher: Watcher, on_text: OnText) -> Reply:
        while not self._turn.acquire(timeout=0.2):
            watcher.checkpoint()
        try:
            if self._idle:
                self._idle.cancel()
            self._stop_if_bloated(request)
            try:
                return self._answer(self._running(watcher), request, watcher, on_text)
            except WorkerDied:
                watcher.status(f"The process of {self.name} ended. Starting it once more")
                return self._answer(self._running(watcher), request, watcher, on_text)
        except WorkerFailed as cause:
            too_long = re.search(r"too long|context|maximum length", str(cause))
            remedy = "Use fewer variables" if too_long else "Close other programs and run again"
            raise ModelError(f"{self.name} failed: {cause}. {remedy}, or choose another model.") from None
        finally:
            self._idle = threading.Timer(_IDLE_SECONDS, self.close)
            self._idle.daemon = True
            self._idle.start()
            self._turn.release()

    def close(self) -> None:
        """Free the model's memory. The next question loads it again."""
        with self._turn:
            if self._worker:
                self._worker.stop()

    def _stop_if_bloated(self, request: Request) -> None:
        """On a processor the runtime keeps its reading of every prompt for good, and only a restart frees that.

        A restart means reading the prompt afresh, and replays the random numbers. So it waits, if memory allows, for an
        unsampled prompt on another subject.
        """
        last, self._opening = self._opening, request.messages[0].content
        if not self._worker or (growth := self._worker.memory - self._memory_when_loaded) < _SOME_GROWTH:
            return
        harmless = not (last.startswith(self._opening) or self._opening.startswith(last) or request.temperature)
        if harmless or growth > _MOST_GROWTH or psutil.virtual_memory().available < _LEAST_FREE:
            self._worker.stop()

    def _running(self, watcher: Watcher) -> Worker:
        if self._worker and self._worker.alive:
            return self._worker
        if importlib.util.find_spec("mistralrs") is None:
            raise ModelError(
                "The built-in model's runtime does not support this computer. Use Ollama or a hosted model."
            )
        self._worker = None
        weights = prepare(self._source, self.name, watcher)
        weights.refuse_short_memory(self.name)
        slow = " and compressing it, which takes a few minutes" if weights.quantise_on_load else ""
        watcher.status(f"Loading {self.name}{slow}")
        worker = Worker(do="serve", folder=str(weights.folder), quantise=weights.quantise_on_load)
        try:
            worker.result(watcher)
        except BaseException as cause:
            worker.stop()
            if isinstance(cause, WorkerFailed) and not isinstance(cause, WorkerDied):
                raise ModelError(
                    f"{self.name} could not be loaded ({cause}). Its files in {weights.folder} may be damaged or of "
                    "a kind that cannot be run: replace them, or choose another model."
                ) from None
            raise
        self._worker, self._memory_when_loaded = worker, worker.memory
        watcher.status(f"{self.name} is reading the prompt and writing its answer")
        return worker

    def _answer(self, worker: Worker, request: Request, watcher: Watcher, on_text: OnText) -> Reply:
        number, started = next(self._ids), time.monotonic()
        worker.send(id=number, **asdict(request))
        try:
            result = worker.result(watcher, lambda event: on_text(event["text"]), number)
        except Cancelled:
            worker.send(interrupt=True)
            raise
        first = result.pop("first")
        # The runtime refuses a seed on a processor, so only temperature 0 repeats.
        reply = Reply(**result, sampling=f"temperature {request.temperature}", cost=0.0)
        ledger.record(self, request, reply, time.monotonic() - started)
        if not request.letters:
            return reply
        shares, willing = letter_shares(first, request.letters)
        return replace(reply, probabilities=shares) if willing else replace(reply, leaning=shares)


@cache
def local_model(source: str, name: str) -> LocalModel:
    return LocalModel(source, name)
