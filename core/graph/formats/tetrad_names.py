"""Tetrad splits its files at spaces, so names are respelled. A comment at the end keeps what Tetrad has no word for."""

import json
import re
from typing import Any

from .builder import Unreadable
from .format import Document

_COMMENT = "// CausalFusion: "


def spellings(document: Document) -> dict[str, str]:
    names = document.respelled(
        lambda name: re.sub(r'[\s,;"*()\x00-\x1f]|^[/#]', "_", name), "Tetrad's names cannot hold spaces or separators"
    )
    if any(name != spelling for name, spelling in names.items()):
        document.notes.append("A comment in the file lets CausalFusion restore the names.")
    return names


def comment(names: dict[str, str], **others: tuple[str, ...]) -> list[str]:
    """The closing lines of a file."""
    kept = {"names": {spelling: name for name, spelling in names.items() if spelling != name}, **others}
    kept = {key: value for key, value in kept.items() if value}
    return ["", _COMMENT + json.dumps(kept)] if kept else []


def read_comment(text: str) -> tuple[dict[str, str], dict[str, Any]]:
    """The true name for each respelled one, and the lists of names that the comment holds."""
    if not (found := re.search(rf"^[ \t]*+{_COMMENT}", text, re.MULTILINE)):
        return {}, {}
    try:
        kept, _ = json.JSONDecoder().raw_decode(text, found.end())
        names = kept.pop("names", {})
        if all(isinstance(name, str) for group in (names.values(), *kept.values()) for name in group):
            return names, kept
    except (ValueError, TypeError, AttributeError):
        pass
    raise Unreadable(f"the comment that starts with '{_COMMENT.strip()}' is damaged. Delete that line.")
