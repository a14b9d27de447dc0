"""Signing in with a password: the sessions that are open, and the pauses that slow down guessing."""

import math
import secrets
import threading
import time
from collections.abc import Callable

from cachetools import TTLCache

from ..errors import InputError
from ..wording import counted
from .accounts import Account, Accounts, plain_name

SESSION_SECONDS = 12 * 3600
_FREE_FAILURES = {"name": 5, "address": 20}
"""An office may share one address, so it is allowed more."""
_FIRST_PAUSE, _LONGEST_PAUSE, _FORGOTTEN_AFTER = 5, 900, 3600


class Logins:
    """Held in memory alone, so a restart signs everybody out."""

    def __init__(self, accounts: Accounts, clock: Callable[[], float] = time.time) -> None:
        self._accounts, self._clock, self._lock = accounts, clock, threading.Lock()
        self._sessions: TTLCache[str, Account] = TTLCache(10_000, SESSION_SECONDS, clock)
        self._failures: TTLCache[tuple[str, str], tuple[int, float]] = TTLCache(100_000, _FORGOTTEN_AFTER, clock)

    def begin(self, name: str, password: str, address: str) -> str:
        """The token of a new session."""
        account, token = self._verified(name, password, address), secrets.token_urlsafe(32)
        account = self._accounts.upgraded(account, password)
        with self._lock:
            self._sessions[token] = account
        return token

    def account(self, token: str) -> Account | None:
        """None once the session has ended or run out, the user was removed, or their password was changed."""
        with self._lock:
            account = self._sessions.get(token)
        return account if account and self._accounts.all().get(account.name) == account else None

    def end(self, token: str) -> None:
        with self._lock:
            self._sessions.pop(token, None)

    def change_password(self, token: str, present: str, new: str) -> None:
        """This session goes on; the user's others end."""
        if (account := self.account(token)) is None:
            raise InputError("You are not signed in. Reload the page and sign in.")
        self._verified(account.name, present, token, "That is not your present password. Type it again.")
        with self._lock:  # held meanwhile, or this session would seem to have ended
            self._sessions[token] = self._accounts.set_password(account.name, new)

    def _verified(
        self, name: str, password: str, address: str, wrong: str = "The name or password is wrong."
    ) -> Account:
        by_name, by_address = ("name", plain_name(name)[:100]), ("address", address)
        # An attempt counts as a failure until it succeeds, so that many sent at once gain nothing.
        with self._lock:
            if (seconds := math.ceil(max(self._pause(by_name), self._pause(by_address)))) > 0:
                wait = counted(seconds, "second") if seconds < 120 else counted(math.ceil(seconds / 60), "minute")
                raise InputError(f"Too many wrong passwords. Try again in {wait}.")
            for key in (by_name, by_address):
                self._failures[key] = self._failures.get(key, (0, 0.0))[0] + 1, self._clock()
        if (account := self._accounts.verified(name, password)) is None:
            raise InputError(wrong)
        with self._lock:
            self._failures.pop(by_name, None)
            self._failures[by_address] = self._failures.get(by_address, (1, 0.0))[0] - 1, 0.0
        return account

    def _pause(self, key: tuple[str, str]) -> float:
        """The seconds that are left of a pause that doubles with each failure."""
        failures, last = self._failures.get(key, (0, 0.0))
        beyond = failures - _FREE_FAILURES[key[0]]
        return last + min(_FIRST_PAUSE * 2**beyond, _LONGEST_PAUSE) - self._clock() if beyond >= 0 else 0
