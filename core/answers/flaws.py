"""What in the rows could mislead a structural model: wild cells, copies, telling blanks, codes and few events.

Each is put right where it can be. What is left is said in a sentence for the headline.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from ..graph import Graph
from ..stats import Variable, acts_as_code, complete_rows, predictors_of, thinned, wild_rows
from ..wording import counted, listed
from .context import QueryContext
from .mechanisms import RootMechanism
from .noise_sample import NoiseSample
from .scales import Cells, Outcome, Scale
from .structural_model import StructuralModel

FEW_EVENTS = 10
_FEW_EVENTS_IN_ALL = 30
_ROWS_TO_JUDGE = 20_000
_FEWEST_WITH_CODE = 4


def taken(cells: Cells, rows: np.ndarray) -> Cells:
    return {name: values[rows] for name, values in cells.items()}


def wild_cells(cells: Cells, variables: Mapping[str, Scale]) -> tuple[np.ndarray, list[str]]:
    """Which rows hold one, and in which variables."""
    wild, names = np.zeros(len(next(iter(cells.values()))), bool), []
    for name, values in cells.items():
        known = np.flatnonzero(np.isfinite(values))
        if not variables[name].levels and len(found := known[wild_rows(values[known])]):
            wild[found] = True
            names.append(name)
    return wild, names


def left_out(rows: str, names: list[str]) -> str:
    verb = "lie" if names[1:] else "lies"
    return f"This leaves out {rows}, where {listed(names, 3)} {verb} far beyond every other value."


def copies_note(copies: int) -> list[str]:
    return [f"{copies:,} rows are copies of others, and are counted once."] * bool(copies)


@dataclass(frozen=True, eq=False)
class Screened:
    """The rows of the table that can be fitted on: each once, and none with a wild cell."""

    variables: dict[str, Scale]
    cells: Cells
    rows: np.ndarray
    """Their places in the table."""
    blanks: "Blanks"
    notes: list[str]
    warnings: list[str]


def screened(context: QueryContext, names: Collection[str], about: int | None = None) -> Screened:
    """``about`` is the place of the row that the question is about, whose own wild cell needs no warning."""
    variables, cells = context.columns(names)
    originals = context.table.originals
    wild, where = wild_cells(taken(cells, originals), variables)
    rows, dropped = originals[~wild], originals[wild]
    warnings = [left_out(context.rows_named(dropped), where)] if (dropped != about).any() else []
    blanks, notes = Blanks.among(context, names, rows), copies_note(context.table.rows - len(originals))
    return Screened(variables, taken(cells, rows), rows, blanks, notes, [*warnings, *blanks.warnings])


def codes_in(
    system: StructuralModel, cells: Cells, variables: Mapping[str, Scale], among: Collection[str] | None = None
) -> dict[str, bool]:
    """The causes whose whole numbers behave like codes, and whether the fits treat them so.

    Only the fits of the variables ``among`` need to, if those are given.
    """
    codes: dict[str, bool] = {}
    for name, mechanism in system.mechanisms.items():
        for place, cause in enumerate(system.inputs[name]):
            rows = thinned(complete_rows((cells[cause], cells[name])), _ROWS_TO_JUDGE)
            _, places, counts = np.unique(cells[cause][rows], return_inverse=True, return_counts=True)
            rows = rows[counts[places] >= _FEWEST_WITH_CODE]  # the lone values in a count's tail jump about too
            if not variables[cause].levels and acts_as_code(cells[cause][rows], cells[name][rows]):
                assert not isinstance(mechanism, RootMechanism)
                needed = among is None or name in among
                codes[cause] = codes.get(cause, True) and (not needed or mechanism.tells_apart(place))
    return codes


def code_notes(codes: Mapping[str, bool]) -> list[str]:
    handled = [name for name, apart in codes.items() if apart]
    return [f"The numbers in {listed(handled, 3)} behave like codes, so each has its own effect."] * bool(handled)


def code_warnings(codes: Mapping[str, bool]) -> list[str]:
    names = [name for name, apart in codes.items() if not apart]
    warning = f"The numbers in {listed(names, 3)} behave like codes, but are read as amounts, so this may be wrong."
    return [f"{warning} If they are codes, make the column categorical, or name it as the unit."] * bool(names)


@dataclass(frozen=True)
class Blanks:
    follow: dict[str, tuple[str, ...]]
    """For each variable whose blanks do not fall at random, the variables that tell where they fall."""
    warnings: list[str]

    @classmethod
    def among(cls, context: QueryContext, names: Collection[str], rows: np.ndarray) -> "Blanks":
        """In these rows of the table, any of whose columns the blanks may follow."""
        table, rows = context.table, thinned(rows, _ROWS_TO_JUDGE)
        if not any(table.column(name).missing for name in names):
            return cls({}, [])
        recorded = [table.variable(name).taken(rows) for name in dict.fromkeys((*names, *table.usable))]
        return cls.judged(context.graph, names, recorded)

    @classmethod
    def judged(cls, graph: Graph, names: Collection[str], recorded: list[Variable]) -> "Blanks":
        """A fit on the complete rows is sound unless they were picked by the fitted variable or by what it moves."""
        follow, unsound = {}, []
        for variable in (variable for variable in recorded if variable.name in names):
            name, others = variable.name, [other for other in recorded if other is not variable]
            if found := predictors_of(np.isnan(variable.values), others):
                follow[name] = found
                later = [n for n in found if n in graph.descendants(name) or n not in graph.nodes]
                unsound += [f"those in {name} depend on {listed(later)}"] * bool(later)
        warning = f"Blank cells may bias this: {listed(unsound, 2)}, which the fits cannot allow for."
        return cls(follow, [warning] * bool(unsound))

    def notes(self, outcome: str) -> list[str]:
        if outcome not in self.follow:
            return []
        return [
            f"Whether {outcome} is blank depends on {listed(self.follow[outcome])}. Its blanks are therefore filled in "
            "from its causes, and its averages differ from those of the filled cells alone."
        ]

    def completed(
        self, system: StructuralModel, cells: Cells, name: str, random: np.random.Generator, period: int = 0
    ) -> np.ndarray:
        """The variable, with its blanks drawn from the model if the filled cells are not a fair sample."""
        values, gaps = cells[name].copy(), np.flatnonzero(np.isnan(cells[name]))
        if name in self.follow and len(gaps):
            periods = dict.fromkeys(cells, np.full(len(gaps), float(period)))
            values[gaps] = system.run(NoiseSample(system, cells, gaps, random, period).noises(), 0, periods)[name]
        return values


def few_events(outcome: Outcome, cells: Cells) -> list[str]:
    """For an outcome that is the chance of a level."""
    seen = outcome.of(cells[outcome.name])
    events, others = int(np.sum(seen == 1)), int(np.sum(seen == 0))
    if not outcome.level or min(events, others) >= _FEW_EVENTS_IN_ALL:
        return []
    what = f"{outcome.name} {'other than ' * (others < events)}“{outcome.level}”"
    return [f"Only {counted(min(events, others), 'row has', 'rows have')} {what}, so this is rough."]


def few_with(variable: Scale, code: float, outcome: Outcome, cells: Cells) -> list[str]:
    """For an answer that rests on the rows with one level of a cause."""
    rows = complete_rows((cells[variable.name], cells[outcome.name]))
    seen = outcome.of(cells[outcome.name][rows[cells[variable.name][rows] == code]])
    return too_few(seen, f"with {variable.name} {variable.written(code)}", outcome)


def too_few(seen: np.ndarray, which: str, outcome: Outcome) -> list[str]:
    """``seen`` is the outcome in some rows, with no blank."""
    events = int(seen.sum()) if outcome.level else 0
    if outcome.level and min(events, len(seen) - events) < FEW_EVENTS:
        count = "none" if not events else "all" if events == len(seen) else f"{events:,}"
        verb = "has" if events <= 1 else "have"
        rows = counted(len(seen), "row")
        return [f"Of the {rows} {which}, {count} {verb} {outcome.name} “{outcome.level}”, so this is rough."]
    if len(seen) < FEW_EVENTS:
        return [f"This rests on only {counted(len(seen), 'row')} {which}, so it is rough."]
    return []
