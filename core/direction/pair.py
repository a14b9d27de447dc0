"""Two columns whose causal direction is in question."""

from dataclasses import dataclass, replace

from ..data import Kind, Knowledge, Table
from ..errors import InputError
from ..stats import Variable
from .series import IN_A_SERIES, Dependent, innovations

_LONGEST_DESCRIPTION = 300
_KNOWLEDGE_CHARACTERS = 900


@dataclass(frozen=True, eq=False)
class Pair:
    x: Variable
    y: Variable
    context: str = ""
    """All that a model is told besides the names."""
    dependent: Dependent | None = None
    """Set if the rows have a time or a unit."""

    @property
    def timed(self) -> bool:
        return self.dependent is not None and self.dependent.timed

    @property
    def data_weight(self) -> float:
        return IN_A_SERIES if self.timed else 1.0

    def swapped(self) -> "Pair":
        return replace(self, x=self.y, y=self.x)


def pair_of(table: Table, x: str, y: str, context: str = "", knowledge: Knowledge | None = None) -> Pair:
    """Two columns of a table. Their descriptions, and what the knowledge says of them, join the context."""
    x, y = x.strip(), y.strip()
    variables = _variable(table, x), _variable(table, y)
    if x == y:
        raise InputError(f"'{x}' was given twice. Choose two different columns.")
    names = sorted((x, y))  # so that the context is the same either way round
    described = {name: table.column(name).description for name in names}
    passages = ""
    if knowledge:
        described |= knowledge.describe(names)
        passages = knowledge.excerpt(names, _KNOWLEDGE_CHARACTERS).text
    lines = [
        f"{name}: {text[:_LONGEST_DESCRIPTION]}" for name, text in described.items() if text and text not in passages
    ]
    context = "\n".join(filter(None, (context.strip(), *lines, passages.strip())))
    if not table.timeline:
        return Pair(*variables, context)
    first, second, dependent = innovations(table, *names)
    pair = Pair(first, second, context, dependent)
    return pair if x == names[0] else pair.swapped()


def _variable(table: Table, name: str) -> Variable:
    if table.column(name).kind is Kind.TEXT:
        raise InputError(f"'{name}' in {table.name} is free text. Choose a column of numbers, dates or categories.")
    return table.variable(name)
