"""Work in the background. A job belongs to the server, not to a page, so it survives a page switch or a reload."""

import logging
import threading
import time
from collections.abc import Callable

from ..errors import Cancelled, InputError, ModelError
from ..progress import Watcher

_registry: dict[str, "Job"] = {}
registry_lock = threading.RLock()


class Job(Watcher):
    """A page reads these attributes while the job's thread writes them."""

    def __init__(self) -> None:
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
        self._cancel = threading.Event()
        self._done = threading.Event()

    def status(self, message: str, fraction: float | None = None) -> None:
        self.message, self.fraction = message, fraction

    def writing(self, text: str) -> None:
        self.text = text

    def cancelled(self) -> bool:
        return self._cancel.is_set()

    def cancel(self) -> None:
        self._cancel.set()

    def wait(self, seconds: float | None = None) -> bool:
        """Whether the job has ended."""
        return self._done.wait(seconds)

    def _perform(self, key: str, work: Callable[["Job"], object]) -> None:
        try:
            self.result = work(self)
        except Cancelled:
            pass
        except Exception as error:
            self.error = explained(error)
        finally:
            with registry_lock:
                del _registry[key]
            self._done.set()


def explained(error: Exception) -> str:
    """A failure in words for the user. One that nobody foresaw is also logged in full."""
    if isinstance(error, InputError | ModelError):
        return str(error)
    logging.getLogger("causalfusion").error("A job failed", exc_info=error)
    return f"The work hit a fault in CausalFusion ({type(error).__name__}). The terminal has the details."


def running_job(key: str) -> Job | None:
    """A run's key is its project's id."""
    return _registry.get(key)


def start_job(key: str, work: Callable[[Job], object], job: Job | None = None) -> Job:
    """Do ``work`` in a thread, unless a job with this key is at it already. Keep the job to read its result."""
    with registry_lock:
        if key not in _registry:
            job = _registry[key] = job or Job()
            threading.Thread(target=job._perform, args=(key, work), name=f"job-{key}", daemon=True).start()
        return _registry[key]
