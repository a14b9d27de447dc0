"""Tells a file's format from its content, whatever its name says, and opens archives."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable
from typing import Any

from ...errors import InputError
from ..limits import MAX_FILE_BYTES, check_unpacked
from .workbook import no_such_sheet

_SIGNATURES = {
    rb"PAR1[\x00-\x1f]": "Parquet",
    rb"\$FL[23]@": "SPSS",
    rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01[\x00-\x08]": "Stata",
    rb"\s{0,100}%PDF-": "PDF",
    rb"\xd0\xcf\x11\xe0": "Office",
    rb"PK(\x03\x04|\x05\x06)": "zip",
    rb"\x1f\x8b": "gzip",
    rb"BZh\d1AY": "bzip2",
    rb"\xfd7zXZ": "xz",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "image",
}
_STREAMS: dict[str, Callable[..., Any]] = {"gzip": gzip.open, "bzip2": bz2.open, "xz": lzma.open}
ARCHIVES = ("zip", *_STREAMS)
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, OSError, EOFError, ValueError, NotImplementedError)


def format_of(content: bytes, name: str) -> str:
    """One of the values of `_SIGNATURES`, or Excel, OpenDocument, Word, old Word, or text."""
    found = next((kind for signature, kind in _SIGNATURES.items() if re.match(signature, content)), "text")
    if found == "Office":
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise InputError(f"{name} is locked with a password. Save a copy without the password.")
        is_word = "WordDocument".encode("utf-16-le") in content and not name.lower().endswith(".xls")
        return "old Word" if is_word else "Excel"
    if found != "zip":
        return found
    try:
        members = zipfile.ZipFile(io.BytesIO(content)).infolist()
    except _DAMAGE as error:
        raise _damaged(name) from error
    check_unpacked(name, sum(member.file_size for member in members))
    names = {member.filename.replace("\\", "/").lower() for member in members}
    if names & {"xl/workbook.xml", "xl/workbook.bin"}:
        return "Excel"
    if any(member.startswith("word/document") for member in names):
        return "Word"
    return "OpenDocument" if "content.xml" in names else "zip"


def unpack(content: bytes, name: str, format: str, member: str | None) -> tuple[bytes, list[str], str | None]:
    """The file in an archive, the names of all its files, and the name of this one."""
    names: list[str] = []
    try:
        if format == "zip":
            archive = zipfile.ZipFile(io.BytesIO(content))
            sizes = {
                f.filename: f.file_size for f in archive.infolist() if not re.search(r"(^|/)(\.|__MAC|$)", f.filename)
            }
            if not (names := list(sizes)):
                raise InputError(f"{name} is an empty archive. Choose a file with a table in it.")
            if member is not None and member not in names and len(names) > 1:
                raise no_such_sheet(name, member, names)
            member = member if member in names else max(names, key=sizes.__getitem__)
            check_unpacked(name, sizes[str(member)], MAX_FILE_BYTES)
            stream = archive.open(str(member))
        else:
            stream = _STREAMS[format](io.BytesIO(content))
        with stream:
            inner = stream.read(MAX_FILE_BYTES + 1)
    except _DAMAGE as error:
        raise _damaged(name) from error
    except RuntimeError as error:
        raise InputError(f"{name} is locked with a password. Unpack it first.") from error
    check_unpacked(name, len(inner), MAX_FILE_BYTES)
    return inner, names, member


def _damaged(name: str) -> InputError:
    return InputError(f"{name} is damaged or incomplete. Save or download it again.")
