"""Putting together what a run is given, alike for the app, the commands, the API and the experiments."""

from collections.abc import Iterable

from ..data import Knowledge, Table
from ..errors import InputError
from ..graph import Rules
from .records import Settings, Task


def assemble_task(
    table: Table,
    variables: Iterable[str],
    knowledge: Knowledge | None = None,
    rules: Rules | None = None,
    settings: Settings | None = None,
    expert_notes: tuple[str, ...] = (),
) -> Task:
    """The file's labels join the knowledge. Rules on other columns are dropped, or refused if they require an edge."""
    chosen, rules = table.select(variables), rules or Rules()
    rules.refuse_unknown(table.names)
    for name in sorted({name for edge in rules.required for name in edge}.difference(chosen.names)):
        why = table.column(name).set_aside
        raise InputError(
            f"A required edge names '{name}', which is {'set aside' if why else 'not analysed'}. "
            + f"{why} Analyse that column too, or drop the rule.".lstrip()
        )
    knowledge = (knowledge or Knowledge()).with_labels(chosen)
    return Task(chosen, knowledge, rules.among(chosen.names), settings or Settings(), expert_notes)
