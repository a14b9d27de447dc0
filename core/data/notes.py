"""Collects what the user should be told while a file is read."""

from collections.abc import Iterable

from ..wording import listed


def quoted(text: object, most: int = 40) -> str:
    """A cell or line for a message: short, and on one line."""
    line = " ".join("".join(c if c.isprintable() else " " for c in str(text)[: 4 * most]).split())
    return f"'{line if len(line) <= most else line[: most - 1] + '…'}'"


def row_list(numbers: Iterable[int]) -> str:
    """``row 3``, ``rows 3, 4 and 9``."""
    items = [str(number) for number in numbers]
    return f"{'row' if len(items) == 1 else 'rows'} {listed(items, 6)}"


class Notes:
    """The same remark about several columns is made once."""

    def __init__(self) -> None:
        self._columns: dict[str, list[str]] = {}
        self._doubts: set[str] = set()

    def add(self, remark: str, column: str | None = None) -> None:
        self._columns.setdefault(remark, []).extend([] if column is None else [column])

    def ask(self, remark: str, column: str | None = None) -> None:
        """Report a guess that the user should confirm."""
        self.add(remark, column)
        self._doubts.add(remark)

    def sentences(self, doubts_only: bool = False) -> tuple[str, ...]:
        return tuple(
            f"{listed(columns)}: {remark}" if columns else remark
            for remark, columns in self._columns.items()
            if remark in self._doubts or not doubts_only
        )
