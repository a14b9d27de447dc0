"""Runs a reader of a binary format in a process of its own.

A damaged or enormous file can make such a reader abort, loop or take all memory, and the app must outlive that.
"""

import json
import os
import pickle
import subprocess
import sys
from pathlib import Path
from typing import Any

from ...errors import InputError
from .. import limits

_WORKER = Path(__file__).with_name("worker.py")
_MEMORY = 4096 * limits.MB
_SECONDS, _SECONDS_PER_MB = 30, 10


def run_isolated(job: str, content: bytes, name: str, what: str, **arguments: Any) -> dict[str, Any]:
    """The result of the function ``job`` in `worker`. ``what`` names the kind of file, for messages."""
    allowed = {"memory": _MEMORY, "rows": limits.MAX_ROWS, "columns": limits.MAX_COLUMNS, "cells": limits.MAX_CELLS}
    allowed["text"] = limits.MAX_KNOWLEDGE_BYTES
    try:
        done = subprocess.run(
            [sys.executable, "-P", str(_WORKER), job, json.dumps(allowed), json.dumps(arguments)],
            input=content,
            capture_output=True,
            timeout=_SECONDS + _SECONDS_PER_MB * len(content) / limits.MB,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1", "RUST_BACKTRACE": "0"},
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise InputError(
            f"{name} takes too long to read and may be damaged. Save it again, or a part of it."
        ) from error
    if any(sign in done.stderr for sign in (b"memory allocation", b"MemoryError", b"Cell limit exceeded")):
        raise InputError(
            f"{name} needs more than the limit of {_MEMORY // limits.MB:,} MB of memory. It is damaged, very large, "
            "or has a stray cell far from the rest. Copy the content to a new file."
        )
    if done.returncode:
        raise InputError(f"{name} is damaged, or is not a readable {what}. Open it and save it again.")
    result = pickle.loads(done.stdout)  # written by our own worker, not taken from the file
    if result.get("locked"):
        raise InputError(f"{name} is locked with a password. Save a copy without the password.")
    if "shape" in result:
        limits.check_shape(name, *result["shape"])
    return result
