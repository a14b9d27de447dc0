"""Keeping keys out of every text that is shown or stored."""

import os
import re
from collections.abc import Iterable
from urllib.parse import quote

_SHORTEST_KEY = 8
"""Anything shorter is a placeholder, and hiding it would garble ordinary words."""


def without_secrets(text: str, key: str = "") -> str:
    """For an error, which may quote anything: without this key or any secret of the environment."""
    return _hidden(text, [key, *_environment("KEY|TOKEN|SECRET|PASSWORD")])


def without_keys(text: str, key: str) -> str:
    """For a reply, whose ordinary words must stay: without anything that a model's server may have been sent."""
    return _hidden(text, [key, *_environment("(API|ACCESS)_KEY|(AUTH|AD|BEARER|SESSION)_TOKEN")], _SHORTEST_KEY + 4)


def _environment(names: str) -> list[str]:
    return [value.strip() for name, value in dict(os.environ).items() if re.search(names, name)]


def _hidden(text: str, secrets: Iterable[str], shortest: int = _SHORTEST_KEY) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= shortest:
            text = text.replace(secret, "[key]").replace(quote(secret, safe=""), "[key]")
    return text
