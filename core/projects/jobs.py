"""Work in the background. A job belongs to the server, not to a page, so it survives a page switch or a reload."""

import logging
import threading
import time
from collections.abc import Callable

from ..errors import Cancelled, InputError, ModelError
from ..hosting import acting_as, user
from ..progress import Watcher
from .job_queue import JobQueue

_line, _brief_line = JobQueue(4), JobQueue(2)
_registry: dict[tuple[str, str], "Job"] = {}
"""By user and key."""
registry_lock = threading.RLock()


class Job(Watcher):
    """A page reads these attributes while the job's thread writes them."""

    def __init__(self, brief: bool = False, if_never_begun: Callable[[], object] = lambda: None) -> None:
        """A ``brief`` job takes a few seconds at most, and does not wait behind long ones."""
        self.message = "Starting"
        self.fraction: float | None = None
        self.text = ""
        """What the model is writing."""
        self.saved = 0
        """Grows whenever there is more to show."""
        self.run = 0
        """The number of the run, for a job that is one."""
        self.result: object = None
        self.error = ""
        self.started = time.monotonic()
        self._line, self._if_never_begun = _brief_line if brief else _line, if_never_begun
        self._cancel = threading.Event()
        self._done = threading.Event()

    @property
    def waiting(self) -> bool:
        """Whether it is still in line. Its message then says so."""
        return self._line.is_waiting(self)

    def status(self, message: str, fraction: float | None = None) -> None:
        self.message, self.fraction = message, fraction

    def writing(self, text: str) -> None:
        self.text = text

    def cancelled(self) -> bool:
        return self._cancel.is_set()

    def cancel(self) -> None:
        self._cancel.set()
        self._line.wake()

    def wait(self, seconds: float | None = None) -> bool:
        """Whether the job has ended."""
        return self._done.wait(seconds)

    def _perform(self, owner: str, key: str, work: Callable[["Job"], object]) -> None:
        try:
            with acting_as(owner):
                self.result = self._in_turn(work)
        except Cancelled:
            pass
        except Exception as error:
            self.error = explained(error)
        finally:
            with registry_lock:
                del _registry[owner, key]
            self._done.set()

    def _in_turn(self, work: Callable[["Job"], object]) -> object:
        begun = False
        try:
            with self._line.turn(self):
                begun, self.started = True, time.monotonic()
                return work(self)
        finally:
            if not begun:
                self._if_never_begun()


def explained(error: Exception) -> str:
    """A failure in words for the user. One that nobody foresaw is also logged in full."""
    if isinstance(error, InputError | ModelError):
        return str(error)
    logging.getLogger("causalfusion").error("A job failed", exc_info=error)
    return f"The work hit a fault in CausalFusion ({type(error).__name__}). The terminal has the details."


def limit_jobs(at_once: int) -> None:
    """How many jobs may work at once, besides the brief ones."""
    _line.places = at_once


def refuse_if_line_is_full() -> None:
    _line.refuse_if_full(user())


def running_job(key: str) -> Job | None:
    """The acting user's job with this key, at work or waiting. A run's key is its project's id."""
    return _registry.get((user(), key))


def start_job(key: str, work: Callable[[Job], object], job: Job | None = None) -> Job:
    """Do ``work`` in a thread, as the acting user, unless their job with this key is at it already.

    The job may have to wait for its turn, and is refused if too many do. Keep it to read its result.
    """
    owner = user()
    with registry_lock:
        if (owner, key) not in _registry:
            job = job or Job()
            job._line.refuse_if_full(owner)
            job._line.join(job, owner)
            _registry[owner, key] = job
            threading.Thread(target=job._perform, args=(owner, key, work), name=f"job-{key}", daemon=True).start()
        return _registry[owner, key]
