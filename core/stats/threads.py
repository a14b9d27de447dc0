"""Small matrix products are slower on several threads, and far slower when the cores are busy."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)
_lock = threading.Lock()
_limit = ExitStack()
_users = 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit holds for the whole process, so the first caller in sets it and the last one out lifts it."""
    global _users
    with _lock:
        if not _users:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limit.close()


@cache
def _openmp() -> ThreadpoolController:
    import sklearn.ensemble  # noqa: F401  (which loads the library that is to be limited)

    return ThreadpoolController().select(user_api="openmp")


def one_tree_thread() -> AbstractContextManager:
    """For scikit-learn's boosted trees, whose threads spin while they wait. The limit holds for the calling thread."""
    return _openmp().limit(limits=1)
