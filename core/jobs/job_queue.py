"""The line in which jobs wait, so that a few work at once and no user can crowd out the others."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto

from ..errors import InputError
from ..hosting import user
from ..progress import Watcher
from ..wording import counted

_MOST_WAITING_EACH = 20


class Lane(Enum):
    """Each lane has its own places, so a job never waits for one in another lane, or counts against it."""

    LONG = auto()
    BRIEF = auto()
    """Asked for by a user, and over in a few seconds."""
    PAGE = auto()
    """What a page needs in order to be drawn."""
    SPARE = auto()
    """Not asked for yet. It has one place, since cancelled work takes a while to stop and would pile up."""


class JobQueue:
    def __init__(self, places: int) -> None:
        self.places = places
        self._changed = threading.Condition()
        self._waiting: dict[Watcher, str] = {}
        """Each job's user, in order of arrival."""
        self._working: dict[Watcher, str] = {}

    def refuse_if_full(self, owner: str) -> None:
        with self._changed:
            if list(self._waiting.values()).count(owner) >= _MOST_WAITING_EACH:
                raise InputError(f"{_MOST_WAITING_EACH} jobs are waiting already. Let some finish, or cancel them.")

    def join(self, job: Watcher, owner: str) -> None:
        """Follow this with `turn`."""
        with self._changing():
            self._waiting[job] = owner

    def is_waiting(self, job: Watcher) -> bool:
        return job in self._waiting

    @contextmanager
    def turn(self, job: Watcher) -> Iterator[None]:
        """Wait for a place, and hold it. Raises `Cancelled` if the job is cancelled first."""
        try:
            with self._changed:
                while job in self._waiting:
                    job.checkpoint()
                    self._changed.wait()
            yield
        finally:
            with self._changing():
                self._waiting.pop(job, None)
                self._working.pop(job, None)

    def wake(self) -> None:
        """Let a waiting job notice that it was cancelled."""
        with self._changed:
            self._changed.notify_all()

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._changed:
            yield
            while len(self._working) < self.places and (job := next(filter(self._may_start, self._order()), None)):
                self._working[job] = self._waiting.pop(job)
                job.status("Starting")
            for ahead, job in enumerate(self._order()):
                place = f"{counted(ahead, 'other')} in line before it" if ahead else "this one is next"
                job.status(f"Waiting for its turn: {counted(len(self._working), 'job')} at work, {place}", 0)
            self._changed.notify_all()

    def _order(self) -> list[Watcher]:
        """Users take turns: a job comes after those whose users have fewer at work or in line before them."""
        taken, ranks = Counter(self._working.values()), {}
        for job, owner in self._waiting.items():
            ranks[job] = taken[owner]
            taken[owner] += 1
        return sorted(ranks, key=ranks.__getitem__)

    def _may_start(self, job: Watcher) -> bool:
        """One signed-in user never takes the last of several places."""
        owner = self._waiting[job]
        return not owner or list(self._working.values()).count(owner) < max(1, self.places - 1)


QUEUES = {Lane.LONG: JobQueue(4), Lane.BRIEF: JobQueue(2), Lane.PAGE: JobQueue(16), Lane.SPARE: JobQueue(1)}


def limit_jobs(at_once: int) -> None:
    """How many long jobs may work at once."""
    QUEUES[Lane.LONG].places = at_once


def refuse_if_line_is_full() -> None:
    QUEUES[Lane.LONG].refuse_if_full(user())
