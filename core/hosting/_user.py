"""Whether the app is hosted, and for whom the current work is done."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_user: ContextVar[str] = ContextVar("user", default="")


def is_hosted() -> bool:
    """Whether the people who use the app may be others than the operator who started it."""
    return bool(os.environ.get("CAUSALFUSION_HOSTED"))


def user() -> str:
    """The signed-in user's id, which is safe as a folder's name. Empty where nobody signs in."""
    return _user.get()


@contextmanager
def acting_as(user_id: str) -> Iterator[None]:
    token = _user.set(user_id)
    try:
        yield
    finally:
        _user.reset(token)
