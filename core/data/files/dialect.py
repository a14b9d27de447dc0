"""Which character separates the cells of a text file, and how cells are quoted.

Each usual separator is scored by how regular the rows and how plain the cells come out. That copes with title rows
and decimal commas; clevercsv is asked when none of them gives a regular table.
"""

import csv
import io
import itertools
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from ..limits import MAX_FILE_BYTES

csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))

_PREFERENCE = {"\t": 1.0, ";": 0.999, "|": 0.998, ",": 0.997, " ": 0.9}
_NUMBER = re.compile(r"[^\w,;|\t]{0,3}(\d+|\d{1,3}([.,' ]\d{3})+)([.,]\d+)?([eE][-+]?\d+)?[^\w,;|\t]{0,3}")
_UNSPLIT = re.compile(r'[\t;|]|,(?! )|^"|"$|^[-\d.,]+ +[-\d.,]+$')
_SAMPLE_BYTES, _SAMPLE_ROWS, _SCORED_CELLS = 2**18, 200, 20


@dataclass(frozen=True)
class Dialect:
    separator: str = ","
    quote: str | None = '"'
    escape: str | None = None
    padded: bool = False
    """Spaces follow the separator."""

    def split(self, lines: Iterable[str]) -> Iterator[list[str]]:
        if self.separator == " ":
            lines = (line.replace("\t", " ").strip(" \r\n") + "\n" for line in lines)
        return csv.reader(
            lines,
            delimiter=self.separator,
            quotechar=self.quote,
            escapechar=self.escape,
            quoting=csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            skipinitialspace=self.padded or self.separator == " ",
        )


def detect_dialect(text: bytes, separator: str | None) -> tuple[Dialect, int]:
    """The dialect, and the commonest number of cells in a row. A given ``separator`` is kept."""
    sample = text[:_SAMPLE_BYTES].decode("utf-8", "ignore")
    if len(text) > _SAMPLE_BYTES:
        sample = sample.rpartition("\n")[0] or sample
    candidates = [_quoting(text, sample, mark) for mark in ([separator] if separator else _PREFERENCE)]
    scores = {d: _score(sample, d) for d in candidates if d.separator in sample}
    best = max(scores, key=lambda d: scores[d] * _PREFERENCE.get(d.separator, 1), default=candidates[0])
    if not separator:
        if _is_one_column_of_numbers(sample):
            best = Dialect("\t")
        elif scores.get(best, 0) < 0.3:
            best = _unusual(sample) or Dialect(next((mark for mark in ",;\t|" if mark not in sample), "\t"))
    widths = Counter(len(row) for row in _rows(sample, best))
    return best, max(widths, key=lambda width: (widths[width], width), default=1)


def _quoting(text: bytes, sample: str, separator: str) -> Dialect:
    edge = re.escape(separator)
    dialect = Dialect(separator, padded=separator in sample and b'"' in text and f'{separator} "'.encode() in text)
    if separator != "'" and "'" in sample and '"' not in sample:
        enclosed = re.findall(rf"(?:^|(?<={edge})) ?'[^'\n]*(?:''[^'\n]*)*'(?={edge}|\r?$)", sample, re.MULTILINE)
        if len(enclosed) >= 2 and sum(cell.count("'") for cell in enclosed) > 0.9 * sample.count("'"):
            return replace(dialect, quote="'", padded=f"{separator} '" in sample)
    if separator != "\\" and "\\" in sample and re.search(rf'\\"[^{edge}\r\n"]', sample):
        return replace(dialect, escape="\\")
    return dialect


def _rows(sample: str, dialect: Dialect) -> list[list[str]]:
    rows = (row for row in dialect.split(io.StringIO(sample, newline=None)) if any(map(str.strip, row)))
    return list(itertools.islice(rows, _SAMPLE_ROWS))


def _score(sample: str, dialect: Dialect) -> float:
    rows = _rows(sample, dialect)
    rows = [row for row in rows if not row[0].startswith("# ")] or rows
    split = [row for row in rows if len(row) > 1]
    if not split or len(split) < len(rows) / 4:
        return 0.0
    width, usual = Counter(map(len, split)).most_common(1)[0]
    ragged = 0.0 if dialect.separator == " " else 0.7
    regular = (usual + ragged * (len(split) - usual)) / len(rows)
    if dialect.separator == " " and (regular < 0.6 or all(len(row) < width - 1 for row in rows[:1] + rows[1:20:2])):
        return 0.0
    cells = [cell.strip()[:200] for row in split for cell in row[:_SCORED_CELLS]]
    plain = sum(bool(not _UNSPLIT.search(cell) or _NUMBER.fullmatch(cell)) for cell in cells) / len(cells)
    return regular**0.5 * (0.35 + 0.65 * plain)


def _is_one_column_of_numbers(sample: str) -> bool:
    """A name over numbers with commas in them, which would otherwise pass for a title over two columns."""
    name, *lines = sample.strip()[:20_000].splitlines()[:_SAMPLE_ROWS] or [""]
    plain_name = not re.search(r"[,;|\t]", name)
    return plain_name and any("," in line for line in lines) and all(_NUMBER.fullmatch(line) for line in lines if line)


def _unusual(sample: str) -> Dialect | None:
    marks = [mark for mark in ":~^!\x1f\x01¦§" if mark in sample.lstrip().partition("\n")[0]]
    if not marks:
        return None
    import clevercsv

    with warnings.catch_warnings(action="ignore"):
        try:
            found = clevercsv.Detector().detect(sample[:4000].replace("\0", ""), delimiters=marks)
        except clevercsv.Error:
            return None
    if not found or found.delimiter not in marks:
        return None
    dialect = Dialect(found.delimiter, found.quotechar or '"')
    return dialect if _score(sample, dialect) > 0.8 else None
