"""One module a command. Its docstring is its help, `add_arguments` declares it, and `run` returns an `Output`.

A command imports `core` inside `run`, so that ``--help`` loads no heavy library.
"""

import argparse
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

COMMANDS = (
    "app",
    "inspect",
    "check",
    "discover",
    "direction",
    "calibrate",
    "effect",
    "explain",
    "experiment",
    "convert",
    "project",
    "users",
)


@dataclass(frozen=True)
class Output:
    text: str
    data: dict[str, Any]
    """Printed in place of the text with ``--json``."""


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def bounded(kind: type[int] | type[float], low: float, high: float) -> Callable[[str], Any]:
    """An argument type for numbers from ``low`` to ``high``."""

    def parse(text: str) -> float:
        try:
            if low <= (number := kind(text)) <= high:
                return number
        except ValueError:
            pass
        what = "whole number" if kind is int else "number"
        raise argparse.ArgumentTypeError(f"'{text}' is not a {what} from {low} to {high}")

    return parse


seed = bounded(int, 0, 2**32 - 1)
