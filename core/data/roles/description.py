"""The timeline, and what each variable does over time, in words."""

from collections.abc import Iterable

from ...stats import Pattern, Timeline, pattern_of
from ...stats.clock import duration, span_of
from ...wording import counted, listed
from ..table import Table

_TRENDS = {1: "rising trend", -1: "falling trend", 0: "trend that turns"}


def roles_summary(line: Timeline) -> str:
    units = f"{counted(line.unit_count, 'unit')} ({line.unit_column})"
    if not line.ordered:
        return f"Rows are grouped by {units}, with no order in time."
    shape = "A time series of" if line.unit_column is None else f"A panel of {units} over"
    first, last = (line.label(int(end)) for end in (line.periods.min(), line.periods.max()))
    delays = f"Delays of up to {duration(line.max_lag, line.step)}" if line.max_lag else "No delays"
    return f"{shape} {span_of(line.period_count, line.step)} ({line.time_column}), from {first} to {last}. {delays}."


def allowed_for(line: Timeline) -> str:
    parts = ["each unit's own level"] * (line.unit_count > 1)
    if line.ordered:
        parts += ["trend", *(f"{line.rhythm(length)} rhythm" for length in line.seasons), "each variable's own past"]
    return f"Allowed for: {listed(parts)}." if parts else ""


def patterns_in(table: Table, names: Iterable[str]) -> dict[str, Pattern]:
    """Levels that have no order have no trend either, so of them only `Pattern.fixed` is told."""
    if not (line := table.timeline):
        return {}
    found = {}
    for variable in (table.variable(name) for name in names if name not in line.columns):
        pattern = pattern_of(line, variable.values)
        unordered = variable.nominal and len(variable.labels) != 2
        found[variable.name] = Pattern() if unordered and not pattern.fixed else pattern
    return found


def pattern_words(pattern: Pattern, line: Timeline) -> list[str]:
    if pattern.fixed:
        return ["never changes within a unit"]
    words = ["the same in all units"] * pattern.common + ["units differ in level"] * bool(pattern.level)
    words += [_TRENDS[pattern.direction]] * bool(pattern.trend)
    words += [f"{line.rhythm(length)} rhythm" for length, _ in pattern.seasons]
    return words + (["drifts"] if pattern.drifts else ["follows its own past"] * bool(pattern.carry_over))
