"""What a model costs and how much it can read, from the list that litellm ships."""

import importlib.util
import json
import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from ...errors import InputError

_FACTS = ("input_cost_per_token", "output_cost_per_token", "max_input_tokens")


@dataclass(frozen=True)
class Price:
    """US dollars for a million tokens."""

    read: float = 0.0
    written: float = 0.0

    def __post_init__(self) -> None:
        if not (0 <= self.read < math.inf and 0 <= self.written < math.inf):
            raise InputError("A price must be a number of dollars, zero or more.")

    def of(self, prompt_tokens: float, reply_tokens: float) -> float:
        return (prompt_tokens * self.read + reply_tokens * self.written) / 1e6


@cache
def _list() -> dict[str, tuple[Any, ...]]:
    """Read as a file, because importing litellm takes seconds and a page shows prices at once."""
    package = importlib.util.find_spec("litellm")
    assert package and package.origin
    try:
        listed = json.loads(Path(package.origin).with_name("model_prices_and_context_window_backup.json").read_bytes())
    except (OSError, ValueError):
        return {}
    return {name: tuple(map(entry.get, _FACTS)) for name, entry in listed.items() if isinstance(entry, dict)}


def _facts(name: str) -> tuple[Any, ...]:
    return _list().get(name) or _list().get(name.partition("/")[2]) or (None,) * len(_FACTS)


def list_price(name: str) -> Price | None:
    read, written, _ = _facts(name)
    return None if read is None or written is None else Price(read * 1e6, written * 1e6)


def context_tokens(name: str) -> int | None:
    return _facts(name)[2]


def dollars(amount: float) -> str:
    """Cents, or two significant figures where that would show nothing."""
    return f"${amount:,.{1 - math.floor(math.log10(amount)) if 0 < amount < 0.01 else 2}f}"
