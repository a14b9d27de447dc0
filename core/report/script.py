"""A Python script that rebuilds the graph and its effects in plain DoWhy.

The script is a file of the assets. Only its block of constants is written here, and only as literals, so that no name
can become code.
"""

import math
import re

from ..answers import Answer, EffectEstimate
from ..data import Column, Kind, Table
from ..paths import ASSETS
from .contents import Contents

_BLOCK = re.compile(r"(?<=# --- The analysis ---\n).*(?=# --- The method ---)", re.DOTALL)


def scripted_effects(contents: Contents) -> list[tuple[Answer, EffectEstimate]]:
    """Those that the script can rebuild: it knows nothing of time or units."""
    return [(answer, effect) for answer, effect in _current(contents) if not _about_time(contents, answer)]


def _current(contents: Contents) -> list[tuple[Answer, EffectEstimate]]:
    """The effects that were answered on the graph and table as they stand."""
    current = (saved.answer for saved in contents.answers if not saved.stale)
    return [(answer, answer.effect) for answer in current if answer.effect and answer.asked.kind == "effect"]


def _about_time(contents: Contents, answer: Answer) -> bool:
    return bool(answer.over_time or (contents.table.timeline and contents.table.timeline.ordered))


def script_columns(contents: Contents) -> list[str]:
    """The variables, and any other column by which an effect is split."""
    splits = (found.by for _, effect in scripted_effects(contents) if (found := effect.shown.segments))
    return list(dict.fromkeys([*contents.review.variables, *splits]))


def dowhy_script(contents: Contents) -> str:
    graph, table = contents.graph, contents.table
    constants = {
        "ROWS_FILE": contents.rows_file,
        "COLUMNS": {name: _kind(table.column(name)) for name in script_columns(contents)},
        "EDGES": list(graph.edges),
        "HIDDEN_COMMON_CAUSES": list(graph.bidirected),
        "LINKS_WITHOUT_DIRECTION": list(graph.undirected),
        "DELAYED_EDGES": list(graph.lagged),
        "NOT_REBUILT": {a.question: a.headline for a, _ in _current(contents) if _about_time(contents, a)},
        "EFFECTS": [_effect(answer, effect, table) for answer, effect in scripted_effects(contents)],
    }
    block = "".join(f"{name} = {_literal(value)}\n" for name, value in constants.items())
    return _BLOCK.sub(lambda _: block, (ASSETS / "report" / "dowhy_script.py").read_text(encoding="utf-8"))


def _literal(value: object, indent: str = "") -> str:
    """One item a line."""
    inner = indent + "    "
    if isinstance(value, dict) and value:
        return (
            "{\n" + "".join(f"{inner}{key!r}: {_literal(item, inner)},\n" for key, item in value.items()) + indent + "}"
        )
    if isinstance(value, list) and value and not isinstance(value[0], str):
        return "[\n" + "".join(f"{inner}{_literal(item, inner)},\n" for item in value) + indent + "]"
    return repr(value)


def _kind(column: Column) -> str:
    return "date" if column.kind is Kind.DATE else "levels" if column.levels or column.kind is Kind.TEXT else "number"


def _effect(answer: Answer, effect: EffectEstimate, table: Table) -> dict[str, object]:
    linked, effect = effect.if_linked is not None, effect.shown
    start, end, per, levels = effect.start, effect.end, 1.0, table.column(effect.cause).levels
    if levels and start is None:  # levels that are amounts, with the effect given per unit
        start, end, per = levels[0], levels[-1], float(levels[-1]) - float(levels[0])
    reported = "not identified"
    if effect.estimate is not None and effect.interval:
        reported = f"{effect.estimate:.6g} (95% interval {effect.interval[0]:.6g} to {effect.interval[1]:.6g})"
    return {
        "question": answer.question,
        "cause": effect.cause,
        "start": start,
        "end": end,
        "per": per,
        "outcome": effect.outcome,
        "outcome_values": _outcome_values(table.column(effect.outcome), effect.outcome_level),
        "method": effect.method,
        "adjusted_for": list(effect.adjusted_for),
        "through": list(effect.through),
        "linear": bool(effect.linear),
        "doubly_robust": effect.doubly_robust,
        "among": effect.among,
        "edge_added": linked,
        "by": effect.segments.by if effect.segments else "",
        "reported": reported,
        "reported_segments": [f"{v.label}: {v.value:.6g}" for v in effect.segments.values] if effect.segments else [],
    }


def _outcome_values(column: Column, chosen: str) -> dict[str, float]:
    """What each level of an outcome counts as: a chance, its own amount, or its step on a scale."""
    if chosen:
        return {level: float(level == chosen) for level in column.levels}
    try:
        amounts = {level: float(level) for level in column.levels}
    except ValueError:
        amounts = {"": math.nan}
    if all(map(math.isfinite, amounts.values())):
        return amounts
    return {level: float(step) for step, level in enumerate(column.levels, 1)}
