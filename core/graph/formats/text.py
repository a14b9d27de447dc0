"""From a file's bytes to its text, however Windows or a spreadsheet saved it; and character references."""

import html
import re

from ...data import to_utf8, unfenced
from .builder import Unreadable

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def decode(content: bytes) -> tuple[str, list[str]]:
    """The text with plain line ends, and a note if the encoding had to be guessed."""
    if content.startswith(_WORKBOOKS):
        raise Unreadable("it is a workbook or an archive. Save the edges as CSV, with the header cause,effect.")
    converted, encoding = to_utf8(content, "")
    text, is_unicode = unfenced(converted).decode(), encoding.startswith("utf")
    if "\0" in text or (is_unicode and "\ufffd" in text and "\ufffd".encode() not in content):
        raise Unreadable("it is damaged, or is not text. Save it again as UTF-8.")
    note = f"The file is not UTF-8, and was read as {encoding}. Check the names that have accents."
    return re.sub("\r\r?\n|\r", "\n", text).removesuffix("\x1a"), [] if is_unicode else [note]


def referenced(text: str, signs: str) -> str:
    """The text with each character that matches ``signs`` written as ``&#38;`` is."""
    return re.sub(signs, lambda match: f"&#{ord(match[0])};", text)


def dereferenced(text: str) -> str:
    def character(entity: re.Match[str]) -> str:
        # `html.unescape` would drop control characters and remap others.
        return chr(int(entity[1])) if entity[1] and int(entity[1]) < 0x110000 else html.unescape(entity[0])

    return re.sub(r"&#([0-9]{1,7});|&#?\w{1,30};", character, text)
