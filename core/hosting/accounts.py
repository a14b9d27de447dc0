"""The people who sign in with a password. Only a salted hash of each password is kept."""

import json
import re
import secrets
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from filelock import FileLock

from ..errors import InputError
from ..saving import save_file, writing_in
from . import passwords

_SHORTEST, _LONGEST = 10, 200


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
        return account if passwords.matches(password, account.password_hash if account else "") else None

    def upgraded(self, account: Account, password: str) -> Account:
        """Hash a verified password again if its hash is of an older kind. If that cannot be saved, the old stays."""
        if passwords.is_outdated(account.password_hash):
            with suppress(InputError):
                with self._changing() as accounts:
                    if accounts.get(account.name) != account:  # reset or removed meanwhile
                        return account
                    accounts[account.name] = Account(account.id, account.name, passwords.hashed(password))
                return accounts[account.name]
        return account

    @contextmanager
    def _changing(self) -> Iterator[dict[str, Account]]:
        with writing_in(self._path.parent), FileLock(self._path.with_suffix(".lock")):
            yield (accounts := self.all())
            entries = [asdict(account) for account in accounts.values()]
            save_file(self._path, json.dumps(entries, indent=1).encode(), private=True)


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
    return passwords.hashed(password)
