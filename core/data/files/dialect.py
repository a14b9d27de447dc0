"""Which character separates the cells of a text file, and how cells are quoted."""

import re
from collections import Counter
from dataclasses import dataclass

from ..notes import Notes
from ..options import SEPARATORS

_USUAL, _RARE = "\t;|,", " :~^\x1f\x01¦§"
_SAMPLE_BYTES, _SAMPLE_LINES = 2**16, 150


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str | None = '"'
    escape: str | None = None


def detect_dialect(text: bytes, separator: str | None, notes: Notes) -> Dialect:
    """A given ``separator`` is kept."""
    import clevercsv

    lines = [line for line in text[:_SAMPLE_BYTES].splitlines() if line.strip() and not line.startswith(b"# ")]
    sample = b"\n".join(lines[:_SAMPLE_LINES]).decode("utf-8", "ignore").replace("\0", "")
    sample = re.sub(r"[\w./%-]{30,}", "x", sample)  # clevercsv takes seconds over one long web address
    lines_with = Counter(mark for line in re.sub(r'"[^"]*"', "", sample).split("\n") for mark in set(line))
    offered = [separator] if separator else _plausible(lines_with)
    found = clevercsv.Detector().detect(sample, delimiters=offered) if sample else None
    chosen = (found and found.delimiter) or max(offered, key=lines_with.__getitem__)
    has_rival = any(mark != chosen and lines_with[mark] > 0.8 * lines_with[chosen] for mark in offered)
    if not separator and lines_with[chosen] and (chosen in _RARE or has_rival):
        marks = next((f"{word}s" for word, mark in SEPARATORS.items() if mark == chosen), repr(chosen))
        notes.ask(f"The cells were split at {marks}. If the columns look wrong, choose another separator.")
    if not found:
        return Dialect(chosen)
    quote = "'" if found.quotechar == "'" and '"' not in sample else '"'
    return Dialect(chosen, quote, "\\" if found.escapechar == "\\" and "\\" + quote in sample else None)


def _plausible(lines_with: Counter[str]) -> list[str]:
    """Commas also stand in numbers, and spaces and colons in words and times; a separator stands in the header too."""
    most = max(lines_with[mark] for mark in _USUAL)
    usual = _USUAL if lines_with[","] >= max(lines_with["\t"], lines_with[";"]) else _USUAL.removesuffix(",")
    return [*usual, *(mark for mark in _RARE if lines_with[mark] > 2 * most)]
