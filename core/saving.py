"""Saving, so that a failed write leaves the earlier file as it was and says why it failed."""

import errno
import os
import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from .errors import InputError

_STREAMS = ("/dev/std", "/dev/fd/", "/proc/")
"""These name an open file, which whoever opened it would lose if it were replaced."""


def write_file(path: str | Path, content: bytes) -> None:
    """Write a result where the user asked for it. A link is followed, and a device or a pipe is written to."""
    with _failure_explained(path, "Choose another place."):
        if _is_stream(path):
            Path(path).write_bytes(content)
        else:
            with _replacing(path) as draft:
                draft.write_bytes(content)


def refuse_unwritable(path: str | Path) -> None:
    """Check the place for a result before the long work that makes it."""
    with _failure_explained(path, "Choose another place."):
        if Path(path).is_dir() or not (_is_stream(path) or os.access(Path(os.path.realpath(path)).parent, os.W_OK)):
            raise InputError(f"Cannot write {path}: its folder is missing or read-only. Choose another place.")


def save_file(path: Path, content: bytes, private: bool = False) -> None:
    """Save one of the product's own files. Only its owner can read a ``private`` one."""
    with saving(path, private) as draft:
        draft.write_bytes(content)


@contextmanager
def saving(path: Path, private: bool = False) -> Iterator[Path]:
    """An empty file to fill in. It takes the place of ``path`` only if that succeeds."""
    with writing_in(path.parent), _replacing(path, private) as draft:
        yield draft


@contextmanager
def writing_in(folder: Path) -> Iterator[None]:
    """Surrounds any change to one of the product's own folders, which is made if need be."""
    with _failure_explained(f"in {folder}", "Set CAUSALFUSION_HOME to a folder that you can write to."):
        folder.mkdir(parents=True, exist_ok=True)
        yield


@contextmanager
def sqlite_transaction(path: Path, write: bool = False, create: bool = False) -> Iterator[sqlite3.Connection]:
    """All of a change to a SQLite file, or none. Without ``create``, a missing file is an error."""
    if create:
        path.parent.mkdir(parents=True, exist_ok=True)
    uri = path.as_uri()
    if not uri.startswith("file:///"):  # SQLite takes no host, but takes a Windows share as part of the path
        uri = uri.replace("file://", "file:////", 1)
    mode = "rwc" if create else "rw"  # which falls back to reading, and unlike "ro" can undo an interrupted write
    with closing(sqlite3.connect(f"{uri}?mode={mode}", uri=True, timeout=20, isolation_level=None)) as database:
        database.execute("PRAGMA trusted_schema = OFF")
        database.execute("BEGIN IMMEDIATE" if write or create else "BEGIN")
        yield database
        database.execute("COMMIT")  # closing without this rolls back


def _is_stream(path: str | Path) -> bool:
    return str(path).startswith(_STREAMS) or (Path(path).exists() and not Path(path).is_file())


@contextmanager
def _replacing(path: str | Path, private: bool = False) -> Iterator[Path]:
    target = Path(os.path.realpath(path))
    draft = target.with_name(f"{secrets.token_hex(6)}.partial")
    try:
        draft.touch(0o600 if private else 0o666, exist_ok=False)
        if target.exists() and not private:
            if not os.access(target, os.W_OK):  # replacing it would get round that
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
            with suppress(OSError):  # some file systems have no permissions
                shutil.copymode(target, draft)
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def _failure_explained(place: str | Path, remedy: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = "Free some space and try again." if error.errno in (errno.ENOSPC, errno.EDQUOT) else remedy
        raise InputError(f"Cannot write {place}: {error.strerror}. {remedy}") from error
