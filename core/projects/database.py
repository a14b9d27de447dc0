"""The project file: one SQLite database of JSON and Parquet, with no pickle and no key.

It uses a rollback journal, so between writes the project is that one file, and a write happens whole or not at all.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from ..errors import InputError
from ..saving import sqlite_transaction

_Value = TypeVar("_Value")

FORMAT_VERSION = 2
"""A file is of version 1 until it holds time, units or lags, which a reader of version 1 would pass over unseen."""
_APPLICATION_ID = 0x43467573
_SCHEMA = (
    "CREATE TABLE parts (name TEXT PRIMARY KEY, revision INTEGER NOT NULL, value TEXT NOT NULL)",
    "CREATE TABLE files (name TEXT PRIMARY KEY, content BLOB NOT NULL)",
    "CREATE TABLE steps (number INTEGER PRIMARY KEY, step TEXT NOT NULL, review TEXT NOT NULL)",
    "CREATE TABLE runs (number INTEGER PRIMARY KEY, run TEXT NOT NULL)",
    "CREATE TABLE iterations (run INTEGER, number INTEGER, iteration TEXT NOT NULL, PRIMARY KEY (run, number))",
    "CREATE TABLE texts (digest TEXT PRIMARY KEY, text TEXT NOT NULL)",
)
_UNSAVED = {
    sqlite3.SQLITE_FULL: "the disk is full. Free some space and try again.",
    sqlite3.SQLITE_READONLY: "the project's file or folder is read-only. Make it writable and try again.",
}


class Conflict(InputError):
    """The change was made on a view that is out of date."""


def damaged(name: str = "This project's file") -> InputError:
    return InputError(f"{name} is damaged or is not a CausalFusion project. It was left untouched; use a backup copy.")


@cache
def _adapter(kind: Any) -> TypeAdapter:
    return TypeAdapter(kind)


def to_json(kind: Any, value: object) -> str:
    return _adapter(kind).dump_json(value).decode()


def from_json(kind: type[_Value], text: str) -> _Value:
    try:
        return _adapter(kind).validate_json(text)  # type: ignore[arg-type]
    except ValidationError as error:
        raise damaged() from error


@contextmanager
def transaction(path: Path, write: bool = False) -> Iterator[sqlite3.Connection]:
    try:
        with sqlite_transaction(path, write) as database:
            yield database
    except (sqlite3.Error, UnicodeDecodeError) as error:  # the second, when an error quotes damaged bytes
        raise _explained(error, path) from error


def _explained(error: Exception, path: Path) -> InputError:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if not path.exists():
        return InputError("This project no longer exists. Open another one.")
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return InputError("Another program is holding this project's file. Close that program and try again.")
    if code in _UNSAVED:
        return InputError(f"That change could not be saved: {_UNSAVED[code]} Everything before it is safe.")
    if code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN):
        return InputError(f"{path} cannot be read or written. Check its permissions and its disk, then try again.")
    return damaged()


def initialise(path: Path) -> None:
    with transaction(path, write=True) as database:
        database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
        database.execute("PRAGMA user_version = 1")
        for statement in _SCHEMA:
            database.execute(statement)


def bar_older_readers(database: sqlite3.Connection) -> None:
    """Within a write: from now on they refuse the file, and say that a newer version saved it."""
    database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def verify(path: Path, thorough: bool = True) -> None:
    """Refuse a file that this version cannot open whole. Nothing is written to it."""
    with transaction(path) as database:
        if database.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise damaged()
        if database.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
            raise InputError(
                "This project was saved by a newer CausalFusion. It was left untouched; upgrade to open it."
            )
        # An exact match also keeps out triggers and views, which a file from elsewhere could bring along.
        schema = {sql for (sql,) in database.execute("SELECT sql FROM sqlite_master WHERE sql IS NOT NULL")}
        if schema != set(_SCHEMA) or (thorough and database.execute("PRAGMA quick_check").fetchone()[0] != "ok"):
            raise damaged()
