"""Each user's record of answers received: their tokens, cost and time, and none of their text."""

import sqlite3
import statistics
from contextlib import suppress
from pathlib import Path

from ...errors import InputError
from ...paths import own
from ...saving import sqlite_transaction
from ..model import Model, Reply, Request
from .usage import Usage

# A record that cannot be kept never stops a run.
_HARMLESS = (sqlite3.Error, OSError, InputError)
_RECENT = 40


def _path() -> Path:
    return own() / "usage.sqlite"


def record(model: Model, request: Request, reply: Reply, seconds: float) -> None:
    row = model.name, model.identity(), bool(request.letters), reply.prompt_tokens, reply.reply_tokens, reply.cost
    with suppress(*_HARMLESS), sqlite_transaction(_path(), create=True) as database:
        database.execute("CREATE TABLE IF NOT EXISTS answers (model, identity, closed, read, written, cost, seconds)")
        database.execute("INSERT INTO answers VALUES (?, ?, ?, ?, ?, ?, ?)", (*row, seconds))


def usage_so_far() -> dict[str, Usage]:
    """By model, over all of this user's work."""
    query = """SELECT model, count(*), sum(read), sum(written), CASE count(cost) WHEN count(*) THEN sum(cost) END
        FROM answers GROUP BY model ORDER BY max(rowid) DESC"""
    with suppress(*_HARMLESS), sqlite_transaction(_path()) as database:
        return {model: Usage(*totals) for model, *totals in database.execute(query)}
    return {}


def typical(model: Model, closed: bool) -> tuple[float, float] | None:
    """The median seconds and written tokens of the model's recent answers of one kind, if it has given a few."""
    query = "SELECT seconds, written FROM answers WHERE identity = ? AND closed = ? ORDER BY rowid DESC LIMIT ?"
    with suppress(*_HARMLESS), sqlite_transaction(_path()) as database:
        rows = database.execute(query, (model.identity(), closed, _RECENT)).fetchall()
        if len(rows) >= (4 if closed else 2):
            return statistics.median(row[0] for row in rows), statistics.median(row[1] for row in rows)
    return None
