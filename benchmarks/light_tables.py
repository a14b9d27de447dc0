"""The model-labelled tables that the light adviser is fitted to. ``labelled_tables/README.md`` gives their format."""

import re
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).with_name("labelled_tables")
_COLUMN = re.compile(r"(\d) ([^:]+): *(.*)")


@dataclass(frozen=True)
class LabelledTable:
    field: str
    """Health, science or society. Each was written apart from the others."""
    domain: str
    row: str
    """What one row is."""
    variables: tuple[tuple[str, str], ...]
    """Each column's name and description."""
    stages: tuple[int, ...]
    """Of each column. One in a later stage could not cause one in an earlier stage."""


def labelled_tables(folder: Path = FOLDER) -> list[LabelledTable]:
    return [
        _table(file.name.partition("-")[0], block)
        for file in sorted(folder.glob("*-*.txt"))
        for block in re.split(r"^# ", file.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]
    ]


def _table(field: str, block: str) -> LabelledTable:
    heading, *lines = filter(None, map(str.strip, block.splitlines()))
    domain, _, row = heading.partition(" | ")
    columns = [match for line in lines if (match := _COLUMN.fullmatch(line))]
    if len(columns) < len(lines):
        raise ValueError(f"A line of the table '{domain}' is not of the form 'STAGE name: description'.")
    return LabelledTable(field, domain, row, tuple((c[2], c[3]) for c in columns), tuple(int(c[1]) for c in columns))
