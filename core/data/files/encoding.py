"""From the bytes of a text file to UTF-8."""

import io
import re

import chardet

from ...errors import InputError

# The Mac, DOS, Greek, Baltic and Thai code pages must be chosen: chardet takes many Western files for them.
_CANDIDATES = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1254", "cp1255", "cp1256", "cp932", "cp949", "cp950", "gb18030"),
)
_SAMPLE = 2**16


def to_utf8(content: bytes, name: str, encoding: str | None = None) -> tuple[bytes, str]:
    """The text as UTF-8 with no byte-order mark, and the encoding that it was in."""
    errors = "strict"
    if not encoding:
        if content.isascii() and 0 not in content[:2]:
            return content, "utf-8"
        telling = _telling_lines(content)
        found = chardet.detect(telling, max_bytes=len(telling), include_encodings=_CANDIDATES, compat_names=False)
        encoding, errors = (found["encoding"] or "utf-8").removesuffix("-sig"), "replace"
    try:
        return content.decode(encoding, errors).lstrip("\ufeff").encode(), encoding
    except (LookupError, ValueError) as error:
        raise InputError(
            f"{name} cannot be read in the encoding '{encoding}'. Choose another, such as utf-8 or cp1252."
        ) from error


def _telling_lines(content: bytes) -> bytes:
    """The header and the lines beyond ASCII, whose few accents rows of numbers would drown. UTF-16 stays whole."""
    lines = io.BytesIO(content)
    return b"".join([next(lines, b""), *(line for line in lines if not line.isascii() or 0 in line[:2])])


def accented_word(text: bytes) -> str:
    """The first word beyond ASCII, by which a user can tell whether the encoding is right."""
    word = re.search(r"\w{0,20}[^\0-\x7f]\w{0,20}", _telling_lines(text)[:_SAMPLE].decode("utf-8", "ignore"))
    return word[0] if word else ""


def is_binary(text: bytes) -> bool:
    sample = text[:_SAMPLE]
    controls = len(sample) - len(sample.translate(None, bytes([*range(1, 9), *range(14, 26)])))
    return controls > 2 + len(sample) / 50 or sample.count(0) > 0.4 * len(sample)


def unfenced(text: bytes) -> bytes:
    """Without the code fence of a table copied from a chat or a README. Lines keep their numbers."""
    if opening := re.match(rb"\s*(```[\w-]*)", text):
        return (text[: opening.start(1)] + text[opening.end() :]).rstrip().removesuffix(b"```")
    return text
