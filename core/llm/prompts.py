"""Prompts are text files in ``assets``. Users' words enter them only quoted or fenced."""

import json
import re
from functools import cache
from string import Template

from ..paths import ASSETS


@cache
def _template(name: str) -> Template:
    return Template((ASSETS / f"{name}.md").read_text(encoding="utf-8").strip())


def prompt(name: str, **fields: object) -> str:
    """The asset ``name`` with each ``$field`` filled in once; what a field holds is never expanded."""
    return _template(name).substitute(fields).strip()


def quoted(name: str) -> str:
    """A variable's name, unambiguous whatever it holds."""
    return json.dumps(name, ensure_ascii=False)


def fenced(tag: str, text: str) -> str:
    """A user's text between tags that it cannot close."""
    inert = re.sub(rf"<(?=\s*/?\s*{tag})", "‹", text.strip(), flags=re.IGNORECASE)
    return f"<{tag}>\n{inert}\n</{tag}>"
