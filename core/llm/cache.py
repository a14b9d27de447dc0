"""Answers to closed questions, kept so that a second run asks only what is new."""

import hashlib
import sqlite3
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from ..errors import InputError
from ..paths import own
from ..saving import sqlite_transaction
from .model import Model, Ranker, Reply, Request, Wrapped, layer

_REPLY = TypeAdapter(Reply)
# A cache that cannot be read or written costs time, never the run.
_HARMLESS = (sqlite3.Error, OSError, ValidationError, InputError)


class _Uncached(Wrapped):
    pass


def uncached(model: Model) -> Model:
    """The same model, whose answers are neither read from nor written to the cache. A `Ranker`'s never are."""
    return model if isinstance(model, Ranker) else _Uncached(model)


def applies(model: Model, request: Request) -> bool:
    """Prose is always written afresh, and so is anything sampled."""
    return bool(request.letters) and request.temperature == 0 and layer(model, _Uncached) is None


def _path() -> Path:
    return own("cache") / "answers.sqlite"


def _digest(model: str, request: Request) -> str:
    """Only this digest of the prompt is stored, so the cache holds none of the user's text."""
    return hashlib.sha256(repr((model, request.messages, request.letters)).encode()).hexdigest()


def recall(model: str, request: Request) -> Reply | None:
    with suppress(*_HARMLESS), sqlite_transaction(_path()) as database:
        for (reply,) in database.execute("SELECT reply FROM answers WHERE question = ?", (_digest(model, request),)):
            return _REPLY.validate_json(reply)
    return None


def remember(model: str, request: Request, reply: Reply) -> None:
    with suppress(*_HARMLESS), sqlite_transaction(_path(), create=True) as database:
        database.execute("CREATE TABLE IF NOT EXISTS answers (question TEXT PRIMARY KEY, reply TEXT NOT NULL)")
        database.execute("REPLACE INTO answers VALUES (?, ?)", (_digest(model, request), _REPLY.dump_json(reply)))
