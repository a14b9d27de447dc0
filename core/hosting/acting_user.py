"""For whom the current work is done."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ..errors import InputError
from .access_policy import policy

_user: ContextVar[str] = ContextVar("user", default="")
_find: Callable[[], str] = str


def user() -> str:
    """The signed-in user's id, which is safe as a folder's name. Empty where nobody signs in.

    Where people sign in, work that belongs to nobody is refused, so that it cannot land in a shared folder.
    """
    found = _user.get() or _find()
    if not found and policy().sign_in:
        raise InputError("You are not signed in. Reload the page and sign in.")
    return found


@contextmanager
def acting_as(user_id: str) -> Iterator[None]:
    """A new thread does not inherit this: run its work in a copy of the context, or start it as a job."""
    token = _user.set(user_id)
    try:
        yield
    finally:
        _user.reset(token)


def find_user_with(find: Callable[[], str]) -> None:
    """Name the user in threads that a framework starts, where no code of ours runs first to call `acting_as`."""
    global _find
    _find = find
