"""From the bytes of a text file to UTF-8."""

import codecs
import re

from ...errors import InputError
from ..options import ENCODINGS

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE = 2**16
_BEYOND_ASCII = re.compile(rb"[\x80-\xff]")
_WESTERN_LEAD = 0.08  # how far another code page must lead the commonest one, in chardet's confidence


def to_utf8(content: bytes, name: str, encoding: str | None = None) -> tuple[bytes, str]:
    """The text as UTF-8 with no byte-order mark, and the encoding that it was in."""
    chosen = encoding or _declared(content)
    if chosen is None and content.isascii():
        return content, "utf-8"
    try:
        text = content.decode(chosen or "utf-8")
        return text.lstrip("\ufeff").encode(), chosen or "utf-8"
    except (LookupError, ValueError) as error:
        if encoding:
            raise InputError(
                f"{name} cannot be read in the encoding '{encoding}'. Choose another, such as utf-8 or cp1252."
            ) from error
    chosen = chosen or _guess(content)
    if chosen == "utf-8":
        return _mended(content.removeprefix(codecs.BOM_UTF8)), "utf-8 mixed with cp1252"
    return content.decode(chosen, "replace").encode(), chosen


def is_binary(text: bytes) -> bool:
    sample = text[:_SAMPLE]
    controls = len(sample) - len(sample.translate(None, bytes([*range(1, 9), *range(14, 26)])))
    return controls > 2 + len(sample) / 50 or sample.count(0) > 0.9 * len(sample)


def unfenced(text: bytes) -> bytes:
    """Without the code fence of a table copied from a chat or a README. Lines keep their numbers."""
    if opening := re.match(rb"\s*(```[\w-]*)", text):
        return (text[: opening.start(1)] + text[opening.end() :]).rstrip().removesuffix(b"```")
    return text


def _declared(content: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    sample = content[:4096]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 8 and min(even, odd) < max(even, odd) / 8:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _guess(content: bytes) -> str:
    import chardet

    lines: dict[bytes, None] = {}
    position = 0
    for _ in range(400):  # only the stretches beyond ASCII tell code pages apart
        if not (found := _BEYOND_ASCII.search(content, position)):
            break
        end = content.find(b"\n", found.start(), found.start() + 2000)
        start, position = max(position, found.start() - 60), end if end > 0 else found.start() + 2000
        lines[re.sub(rb"[\d.,;\t\"]{3,}", b" ", content[start:position])] = None
    sample = b"\n".join(lines)[:_SAMPLE]
    as_utf8 = sample.decode("utf-8", "replace")
    broken = as_utf8.count("\ufffd")
    if content.startswith(codecs.BOM_UTF8) or sum(c > "\x7f" for c in as_utf8) >= 3 * broken:
        return "utf-8"
    pages = [page for page in ENCODINGS.values() if not page.startswith("utf")]
    scores: dict[str, float] = {}
    for result in chardet.detect_all(sample, ignore_threshold=True, include_encodings=pages):
        if result["encoding"]:
            scores.setdefault(codecs.lookup(result["encoding"]).name, result["confidence"])
    scores["cp1252"] = scores.get("cp1252", 0) + (_WESTERN_LEAD if _looks_western(sample) else -_WESTERN_LEAD)
    return max(scores, key=scores.__getitem__, default="cp1252")


def _looks_western(sample: bytes) -> bool:
    """Accents come one or two at a time, and no symbol stands inside a word."""
    odd = r"\ufffd|[^\x00-\x7f\xa0]{4}|[a-z][ŽŠ‚„ˆ‡]|[A-Za-z][¹³¿¾¼£¥¯ŒŸƒ‚„][a-z]|[a-z][À-ÞŸ]|[£¥³œ][à-ÿ]"
    return not re.search(odd, sample.decode("cp1252", "replace"))


def _mended(content: bytes) -> bytes:
    """UTF-8 into which a Windows program has written a few characters."""
    strays = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)}
    return content.decode("utf-8", "surrogateescape").translate(strays).encode()
