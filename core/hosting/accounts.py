"""The people who sign in with a password. Only a salted scrypt hash of each password is kept."""

import hashlib
import hmac
import json
import os
import re
import secrets
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from filelock import FileLock

from ..errors import InputError

_SHORTEST, _LONGEST = 10, 200
_COST = "32768:8:3"
"""scrypt's N, r and p: 32 MB and about a third of a second. Each hash records its own, so this can be raised."""
_NOBODY = f"{_COST}:{'0' * 32}:"
_hashing = threading.Lock()
"""One hash at a time, so that many attempts cannot take all the memory and every core."""


@dataclass(frozen=True)
class Account:
    id: str
    """Names the user's folder. It is never given to anyone else."""
    name: str
    password_hash: str = field(default="", repr=False)


class Accounts:
    """Read afresh on each use, so that a change made by the command takes effect in a running app."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "accounts.json"

    def all(self) -> dict[str, Account]:
        try:
            return {entry["name"]: Account(**entry) for entry in json.loads(self._path.read_bytes())}
        except FileNotFoundError:
            return {}
        except (OSError, ValueError, TypeError, KeyError) as error:
            raise InputError(f"{self._path} is damaged or cannot be read. Restore it from a backup.") from error

    def get(self, name: str) -> Account:
        return _among(self.all(), name)

    def checked_name(self, name: str) -> str:
        """The name as a new account would have it."""
        name = plain_name(name)
        if not re.fullmatch(r"\w[\w.@+-]{0,63}", name):
            raise InputError(f"'{name}' cannot be a user's name. Use up to 64 letters, digits and . @ + - _")
        if name in self.all():
            raise InputError(f"There is a user called {name} already. Choose another name, or reset their password.")
        return name

    def add(self, name: str, password: str) -> Account:
        with self._changing() as accounts:
            name = self.checked_name(name)
            stem = re.sub(r"[^a-z0-9]+", "-", name).strip("-") or "user"
            accounts[name] = Account(f"{stem}-{secrets.token_hex(4)}", name, _new_hash(password))
        return accounts[name]

    def set_password(self, name: str, password: str) -> Account:
        with self._changing() as accounts:
            old = _among(accounts, name)
            accounts[old.name] = Account(old.id, old.name, _new_hash(password))
        return accounts[old.name]

    def remove(self, name: str) -> Account:
        with self._changing() as accounts:
            return accounts.pop(_among(accounts, name).name)

    def verified(self, name: str, password: str) -> Account | None:
        """An unknown name takes as long as a wrong password."""
        account = self.all().get(plain_name(name))
        recipe, _, expected = (account.password_hash if account else _NOBODY).rpartition(":")
        return account if hmac.compare_digest(_hash(password, recipe), expected) else None

    @contextmanager
    def _changing(self) -> Iterator[dict[str, Account]]:
        draft = self._path.with_suffix(".partial")
        try:
            with FileLock(self._path.with_suffix(".lock")):
                yield (accounts := self.all())
                with open(draft, "w", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                    json.dump([asdict(account) for account in accounts.values()], file, indent=1)
                draft.replace(self._path)
        except OSError as error:
            raise InputError(f"Cannot write {self._path}: {error.strerror}. Nothing was changed.") from error


def plain_name(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().lower()


def _among(accounts: dict[str, Account], name: str) -> Account:
    if (account := accounts.get(plain_name(name))) is None:
        raise InputError(f"There is no user called {name}. 'causalfusion users list' names them all.")
    return account


def _new_hash(password: str) -> str:
    if not _SHORTEST <= len(password) <= _LONGEST:
        raise InputError(
            f"A password needs {_SHORTEST} to {_LONGEST} characters. A few unrelated words make a good one."
        )
    recipe = f"{_COST}:{secrets.token_hex(16)}"
    return f"{recipe}:{_hash(password, recipe)}"


def _hash(password: str, recipe: str) -> str:
    n, r, p, salt = recipe.split(":")
    secret = unicodedata.normalize("NFKC", password).encode(errors="replace")
    with _hashing:
        return hashlib.scrypt(secret, salt=bytes.fromhex(salt), n=int(n), r=int(r), p=int(p), maxmem=2**30).hex()
