"""One piece of work in a thread of its own, done for the user who started it."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Any

from ..errors import Cancelled, InputError, ModelError
from ..hosting import acting_as, user
from ..progress import Watcher
from .job_queue import QUEUES, Lane

_STOPPING_SECONDS = 2


class Job(Watcher):
    """A page reads these attributes while the job's thread writes them."""

    def __init__(
        self, lane: Lane = Lane.LONG, rest: float = 0, if_never_begun: Callable[[], object] = lambda: None
    ) -> None:
        """It joins the line only after ``rest`` seconds, so that one which is soon cancelled costs nothing."""
        self.message = "Starting"
        self.fraction: float | None = None
        self.text = ""
        """What the model is writing."""
        self.links: tuple[tuple[str, str], ...] | None = None
        """Of the latest sketch."""
        self.saved = 0
        """Grows whenever there is more to show."""
        self.run = 0
        """The number of the run, for a job that is one."""
        self.result: Any = None
        self.error = ""
        self.started = time.monotonic()
        self._line, self._rest, self._if_never_begun = QUEUES[lane], rest, if_never_begun
        self._rested, self._cancel, self._done = threading.Event(), threading.Event(), threading.Event()

    def start(self, work: Callable[["Job"], object], at_end: Callable[[], object] = lambda: None) -> "Job":
        """The job may have to wait for its turn, and is refused if too many do."""
        owner = user()
        if not self._rest:
            self._line.refuse_if_full(owner)
            self._line.join(self, owner)
        threading.Thread(target=self._perform, args=(owner, work, at_end), name="job", daemon=True).start()
        return self

    @property
    def waiting(self) -> bool:
        """Whether it is still in line. Its message then says so."""
        return self._line.is_waiting(self)

    def status(self, message: str, fraction: float | None = None) -> None:
        self.message, self.fraction = message, fraction

    def writing(self, text: str) -> None:
        self.text = text

    def sketch(self, links: tuple[tuple[str, str], ...]) -> None:
        self.links, self.saved = links, self.saved + 1

    def cancelled(self) -> bool:
        return self._cancel.is_set()

    def hurry(self) -> None:
        """Someone is waiting for it: end its rest."""
        self._rested.set()

    def cancel(self) -> None:
        self._cancel.set()
        self._rested.set()
        self._line.wake()

    def wait(self, seconds: float | None = None) -> bool:
        """Whether the job has ended."""
        return self._done.wait(seconds)

    def _perform(self, owner: str, work: Callable[["Job"], object], at_end: Callable[[], object]) -> None:
        try:
            with acting_as(owner):
                self.result = self._in_turn(work)
        except Cancelled:
            pass
        except Exception as error:
            self.error = explained(error)
        finally:
            at_end()
            self._done.set()

    def _in_turn(self, work: Callable[["Job"], object]) -> object:
        begun = False
        try:
            if self._rest:
                self._rested.wait(self._rest)
                self.checkpoint()
                self._line.join(self, user())
            with self._line.turn(self):
                begun, self.started = True, time.monotonic()
                return work(self)
        finally:
            if not begun:
                self._if_never_begun()


class LatestJob:
    """For work of which only the newest matters: a job on another subject cancels the one before."""

    def __init__(self, lane: Lane, rest: float = 0) -> None:
        self._lane, self._rest = lane, rest
        self._latest: tuple[object, Job] | None = None

    def on(self, subject: object, work: Callable[[Job], object]) -> Job:
        """The job on this subject, ended or not. ``subject`` holds all that the result depends on."""
        if (latest := self._latest) is None or latest[0] != subject:
            earlier = latest and latest[1]

            def after_earlier(job: Job) -> object:
                if earlier:  # so that a burst of changes does not pile up work that is slow to stop
                    earlier.wait(_STOPPING_SECONDS)
                job.checkpoint()
                return work(job)

            self.drop()
            latest = self._latest = subject, Job(self._lane, self._rest).start(after_earlier)
        return latest[1]

    def drop(self) -> None:
        latest, self._latest = self._latest, None
        if latest:
            latest[1].cancel()


def explained(error: Exception) -> str:
    """A failure in words for the user. One that nobody foresaw is also logged in full."""
    if isinstance(error, InputError | ModelError):
        return str(error)
    logging.getLogger("causalfusion").error("A job failed", exc_info=error)
    return f"The work hit a fault in CausalFusion ({type(error).__name__}). The terminal has the details."
