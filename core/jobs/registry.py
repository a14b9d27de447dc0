"""Jobs with a key, by which any of the user's tabs finds them."""

import threading
from collections.abc import Callable

from ..hosting import user
from .job import Job

_registry: dict[tuple[str, str], Job] = {}
"""By user and key."""
registry_lock = threading.RLock()


def running_job(key: str) -> Job | None:
    """The acting user's job with this key, at work or waiting. A run's key is its project's id."""
    return _registry.get((user(), key))


def start_job(key: str, work: Callable[[Job], object], job: Job | None = None) -> Job:
    """Start ``work``, unless the acting user's job with this key is at it already. Keep the job to read its result."""
    entry = user(), key

    def leave() -> None:
        with registry_lock:
            del _registry[entry]

    with registry_lock:
        if entry not in _registry:
            _registry[entry] = (job or Job()).start(work, leave)
        return _registry[entry]
