"""The guesses that a user can overrule, and the record of how a file was read."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from ..errors import InputError
from ..wording import listed
from .kind import Kind

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
DECIMAL_MARKS = {"point": ".", "comma": ","}
ENCODINGS = {
    "Unicode (UTF-8)": "utf-8",
    "Unicode (UTF-16)": "utf-16",
    "Western European": "cp1252",
    "Central European": "cp1250",
    "Cyrillic": "cp1251",
    "Greek": "cp1253",
    "Turkish": "cp1254",
    "Hebrew": "cp1255",
    "Arabic": "cp1256",
    "Baltic": "cp1257",
    "Thai": "cp874",
    "Japanese": "cp932",
    "Simplified Chinese": "gb18030",
    "Traditional Chinese": "cp950",
    "Korean": "cp949",
    "Western European (Mac)": "mac-roman",
    "Western European (DOS)": "cp850",
}
AGGREGATES = ("mean", "sum")
MAX_LAG = 60
OPERATORS = {"=": "is", "!=": "is not", "<": "is below", "<=": "is at most", ">": "is above", ">=": "is at least"}


@dataclass(frozen=True)
class RowFilter:
    """Keeps the rows where ``column`` compares so with a value. ``=`` and ``!=`` take several; "" is a missing cell."""

    column: str
    operator: str
    values: tuple[str, ...]

    def __post_init__(self) -> None:
        if self.operator not in OPERATORS:
            raise InputError(f"'{self.operator}' is not a comparison. Choose from {listed(OPERATORS)}.")
        if not self.values or (len(self.values) > 1 and self.operator not in ("=", "!=")):
            raise InputError(f"The filter on '{self.column}' needs one value to compare with. Give one.")

    def __str__(self) -> str:
        return f"{self.column} {OPERATORS[self.operator]} {' or '.join(value or 'missing' for value in self.values)}"

    @classmethod
    def parse(cls, text: str) -> "RowFilter":
        """From text such as ``year >= 2020`` or ``region = North|South``."""
        match = re.fullmatch(r"(.+?)(!=|<=|>=|==?|<|>)(.*)", text, re.DOTALL)
        if not match:
            raise InputError(f"'{text}' is not a filter. Write it like 'year>=2020' or 'region=North|South'.")
        return cls(match[1].strip(), match[2].replace("==", "="), tuple(v.strip() for v in match[3].split("|")))


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is left at its default is worked out from the file."""

    sheet: str | None = None
    """A workbook's sheet, a file in a zip archive, or a list in a JSON object."""
    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None
    """Counted from 1, as a spreadsheet shows it; 0 if the file has no header."""
    decimal: str | None = None
    """Settles numbers that can be read both ways, such as 1,234."""
    day_first: bool | None = None
    """The order in dates such as 01/02/2024. A cell that does not fit it counts as missing."""
    keep_all_rows: bool = False
    """Keep the rows under the header that look like units, totals or footnotes."""
    missing: tuple[str, ...] = ()
    """Further codes that mean missing in every column."""
    not_missing: tuple[str, ...] = ()
    """Usual spellings of missing that are real values here, such as NA for North America. 0 keeps all zeros."""
    column_missing: dict[str, tuple[str, ...]] = field(default_factory=dict)
    kinds: dict[str, Kind] = field(default_factory=dict)
    levels: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The order of a column's levels. It makes the column ordinal, unless `kinds` says otherwise."""
    keep_spelling: tuple[str, ...] = ()
    """Columns whose levels stay apart even if they differ only in case or spaces."""
    filters: tuple[RowFilter, ...] = ()
    time: str | None = None
    """The column that says when each row was measured. With no time and no unit, rows are independent."""
    unit: str | None = None
    """The column that says which store, person or other unit each row belongs to."""
    step: str | None = None
    """The length of one period, such as "week" or "5 minutes"."""
    max_lag: int | None = None
    """The longest delay that is looked for, in steps."""
    aggregate: str | None = None
    """How the rows of one unit and period are combined: "mean" or "sum". With None they are refused."""
    aggregate_in: dict[str, str] = field(default_factory=dict)
    """The columns that are combined the other way."""
    independent: bool = False
    """The user has said that rows are independent, so no time column is proposed."""
    periods_across: bool = False
    """The file has a column for each year or other period; they are turned into rows."""

    def __post_init__(self) -> None:
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n\0'):
            raise InputError(f"{self.separator!r} cannot be a separator. Give one character, such as ';'.")
        if self.decimal not in (None, *DECIMAL_MARKS.values()):
            raise InputError(f"'{self.decimal}' cannot be a decimal mark. Choose the point or the comma.")
        if self.header_row is not None and self.header_row < 0:
            raise InputError(f"There is no row {self.header_row}. Count the header row from 1, or give 0 for none.")
        if self.time is not None and self.time == self.unit:
            raise InputError(f"'{self.time}' cannot be both the time and the unit. Choose another column for one.")
        if self.time is None and (self.step is not None or self.max_lag or self.aggregate):
            raise InputError("A step, a longest delay or combining rows needs a time column. Name that too.")
        for way in {self.aggregate or "mean", *self.aggregate_in.values()}.difference(AGGREGATES):
            raise InputError(f"'{way}' is not a way to combine rows. Choose mean or sum.")
        if self.max_lag is not None and not 0 <= self.max_lag <= MAX_LAG:
            raise InputError(f"The longest delay cannot be {self.max_lag} steps. Give 0 to {MAX_LAG}.")

    @property
    def roles(self) -> tuple[str, ...]:
        return tuple(name for name in (self.time, self.unit) if name is not None)

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns that these options name."""
        filtered = (rule.column for rule in self.filters)
        chosen = [*self.column_missing, *self.kinds, *self.levels, *self.keep_spelling, *self.aggregate_in]
        return tuple(dict.fromkeys([*chosen, *filtered, *self.roles]))

    def same_layout(self, other: "ReadOptions") -> bool:
        """Whether the two give the columns the same names."""
        layout = ("sheet", "encoding", "separator", "header_row", "periods_across")
        return all(getattr(other, key) == getattr(self, key) for key in layout)

    def without_roles(self) -> "ReadOptions":
        unset: dict[str, Any] = dict.fromkeys(("time", "unit", "step", "max_lag", "aggregate"))
        return replace(self, **unset, aggregate_in={}, independent=False)

    def with_role(self, role: str, value: Any) -> "ReadOptions":
        """Sets the time, unit, step or max_lag. The choices that rested on another time column go with it."""
        kept = replace(self.without_roles(), unit=self.unit) if role == "time" else replace(self, independent=False)
        return replace(kept, **{role: value})

    def layout_only(self) -> "ReadOptions":
        """Without the choices that name a column."""
        return replace(self.without_roles(), column_missing={}, kinds={}, levels={}, keep_spelling=(), filters=())

    def with_layout(self, **changes: Any) -> "ReadOptions":
        """With changes for the whole file. One that can rename the columns drops the choices about single columns."""
        new = replace(self, **changes)
        return new if new.same_layout(self) else new.layout_only()

    def with_column(
        self,
        name: str,
        kind: Kind | None = None,
        levels: tuple[str, ...] = (),
        missing: tuple[str, ...] = (),
        keep_spelling: bool = False,
    ) -> "ReadOptions":
        """With these as the only choices about one column; with none given, it is guessed again."""

        def put(choices: dict[str, Any], value: Any) -> dict[str, Any]:
            return {key: choice for key, choice in {**choices, name: value}.items() if choice}

        return replace(
            self,
            kinds=put(self.kinds, kind),
            levels=put(self.levels, tuple(levels)),
            column_missing=put(self.column_missing, tuple(missing)),
            keep_spelling=tuple(put(dict.fromkeys(self.keep_spelling, True), keep_spelling)),
        )


@dataclass(frozen=True)
class Reading:
    """How a file was read. A field is None where it does not apply to this file."""

    format: str = "DataFrame"
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None
    decimal: str | None = None
    day_first: bool | None = None
    filtered_out: int = 0
    """The rows that the user's filters removed."""
    questions: tuple[str, ...] = ()
    """Those of the table's notes that report a guess which the file itself cannot settle."""
    options: ReadOptions = field(default_factory=ReadOptions)
    blank_zeros: tuple[str, ...] | None = None
    """The columns whose zeros were taken for blanks. None in a table from before zeros and codes were guessed."""

    @property
    def summary(self) -> str:
        parts = [self.format]
        if self.sheet is not None:
            parts.append(f"sheet '{self.sheet}'")
        if self.encoding:
            parts.append(f"encoding {self.encoding}")
        if self.separator:
            words = {mark: f"{word}s" for word, mark in SEPARATORS.items()}
            parts.append(f"separated by {words.get(self.separator, repr(self.separator))}")
        if self.header_row is not None:
            parts.append(f"names in row {self.header_row}" if self.header_row else "no header row")
        if self.decimal:
            parts.append("decimal comma" if self.decimal == "," else "decimal point")
        if self.day_first is not None:
            parts.append("dates with the day first" if self.day_first else "dates with the month first")
        return f"Read as {', '.join(parts)}."
