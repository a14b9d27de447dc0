"""The app's end of a `worker` process."""

import json
import os
import queue
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import psutil

from ...errors import ModelError
from ...paths import home
from ...progress import Watcher
from ...saving import writing_in
from ..model import next_event
from ..redaction import without_secrets

_Event = dict[str, Any]
_STALL_SECONDS = 90.0
_WORKER = Path(__file__).with_name("worker.py")


class WorkerFailed(ModelError):
    """The process reported an error, died or stalled. The message is the cause alone."""


class WorkerDied(WorkerFailed):
    """The process ended without a word."""


def _relay(lines: IO[str], events: "queue.Queue[_Event]") -> None:
    with lines, suppress(ValueError):
        for line in lines:
            events.put(json.loads(line))
    events.put({"error": "its process ended without an answer, most often for lack of memory", "died": True})


def _end(process: "subprocess.Popen[str]") -> None:
    process.kill()
    process.wait()
    with suppress(OSError):
        assert process.stdin is not None
        process.stdin.close()


class Worker:
    def __init__(self, **task: object) -> None:
        with writing_in(home("models")):
            log = (home("models") / "last-run.log").open("wb")
        with log:
            self._process = subprocess.Popen(
                [sys.executable, "-P", str(_WORKER), json.dumps(task)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                encoding="utf-8",
                env={**os.environ, "HF_HUB_DISABLE_TELEMETRY": "1"},
            )
        self._events: queue.Queue[_Event] = queue.Queue()
        threading.Thread(target=_relay, args=(self._process.stdout, self._events), daemon=True).start()
        self.stop = weakref.finalize(self, _end, self._process)

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def send(self, **request: object) -> None:
        with suppress(OSError, ValueError):  # if the process has died, `result` says so
            print(json.dumps(request), file=self._process.stdin, flush=True)

    def result(self, watcher: Watcher, on_event: Callable[[_Event], None] = lambda _: None, id: int = 0) -> Any:
        """Wait for the result of the task, or of request ``id``. Slow work may take any time; idle work may not."""
        busy_until, work = time.monotonic(), self._work_done()
        while True:
            event = next_event(self._events, watcher, 1.0)
            if event is not None or self._work_done() > work + 0.5:
                busy_until, work = time.monotonic(), self._work_done()
            elif time.monotonic() - busy_until > _STALL_SECONDS:
                event = {"error": "it stopped making progress"}
            if event is None:
                continue
            if "error" in event:
                self.stop()
                cause = " ".join(without_secrets(event["error"]).split())[:240].rstrip(".")
                raise WorkerDied(cause) if "died" in event else WorkerFailed(cause)
            if event.get("id", 0) != id:
                continue  # left over from a cancelled request
            if "result" in event:
                return event["result"]
            on_event(event)

    @property
    def memory(self) -> int:
        """In bytes."""
        return int(self._summed(lambda member: member.memory_info().rss))

    def _work_done(self) -> float:
        """Processor seconds."""
        return self._summed(lambda member: sum(member.cpu_times()[:2]))

    def _summed(self, measure: Callable[[psutil.Process], float]) -> float:
        """With children: on Windows a virtual environment's Python is only a launcher."""
        try:
            process = psutil.Process(self._process.pid)
            return sum(map(measure, (process, *process.children())))
        except psutil.Error:
            return 0.0
