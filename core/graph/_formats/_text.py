"""From a file's bytes to its text, however Windows or a spreadsheet saved it; and character references."""

import codecs
import html
import re

from ._draft import Unreadable

_MARKED = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def _stated_encoding(content: bytes) -> str:
    for mark, encoding in _MARKED.items():
        if content.startswith(mark):
            return encoding
    even, odd = content[0:200:2].count(0), content[1:200:2].count(0)
    return "" if max(even, odd) < 4 else "utf-16-le" if odd > even else "utf-16-be"


def _guessed_encoding(content: bytes) -> str:
    """Western European, unless the runs of other bytes say that whole words are in another script."""
    import chardet

    words = [line for line in content[:200_000].splitlines() if not line.isascii()]
    if not re.search(rb"[\x80-\xff]{3}", b"\n".join(words)):
        return "cp1252"
    return chardet.detect(b"\n".join(words))["encoding"] or "cp1252"


def decode(content: bytes) -> tuple[str, list[str]]:
    """The text with plain line ends, and a note if the encoding had to be guessed."""
    if content.startswith(_WORKBOOKS):
        raise Unreadable("it is a workbook or an archive. Save the edges as CSV, with the header cause,effect.")
    stated, notes = _stated_encoding(content), []
    try:
        text = content.decode(stated or "utf-8")
    except UnicodeDecodeError as error:
        if stated:
            raise Unreadable("it is damaged, or is not text. Save it again as UTF-8.") from error
        guessed = _guessed_encoding(content)
        text = content.decode(guessed, "replace")
        notes.append(f"The file is not UTF-8, and was read as {guessed}. Check the names that have accents.")
    if "\0" in text:
        raise Unreadable("it is damaged, or is not text. Save it again as UTF-8.")
    text = re.sub("\r\r?\n|\r", "\n", text).lstrip("\ufeff").removesuffix("\x1a")
    if fence := re.match(r"(\s*+)```[\w-]*", text):  # copied from a chat or a README
        text = fence[1] + text[fence.end() :].rstrip().removesuffix("```")
    return text, notes


def referenced(text: str, signs: str) -> str:
    """The text with each character that matches ``signs`` written as ``&#38;`` is."""
    return re.sub(signs, lambda match: f"&#{ord(match[0])};", text)


def dereferenced(text: str) -> str:
    def character(entity: re.Match[str]) -> str:
        # `html.unescape` would drop control characters and remap others.
        return chr(int(entity[1])) if entity[1] and int(entity[1]) < 0x110000 else html.unescape(entity[0])

    return re.sub(r"&#([0-9]{1,7});|&#?\w{1,30};", character, text)
