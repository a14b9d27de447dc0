"""The graph and the rules that follow from a question and from what came before the treatment."""

from collections.abc import Sequence

from ...data import Kind, Table
from ...errors import InputError
from ...graph import Graph, Rules, Tier
from ..scales import scale_of


def implied_graph(
    table: Table, cause: str, outcome: str, before: Sequence[str] = (), randomised: bool = False
) -> tuple[Graph, Rules]:
    """What came before may drive the outcome, and the cause unless that was randomised. Nothing else is claimed to."""
    before = tuple(dict.fromkeys(before))
    for name in (cause, outcome, *before):
        scale_of(table, name)
    if cause == outcome:
        raise InputError(f"{cause} is both the cause and the outcome. Choose two different variables.")
    for name in {cause, outcome}.intersection(before):
        raise InputError(f"{name} cannot have come before {cause}. Take it out of what came before.")
    driven = (outcome,) if randomised else (cause, outcome)
    graph = Graph(edges=((cause, outcome), *((name, later) for name in before for later in driven)))
    tiers = tuple(Tier(names) for names in (before, (cause,), (outcome,)) if names)
    return graph, Rules(required=((cause, outcome),), tiers=tiers, no_causes=(cause,) * randomised)


def says_enough(table: Table, before: Sequence[str], randomised: bool) -> bool:
    """Whether something stands against confounding: chance, what came before, or each unit's own past."""
    return bool(before or randomised or (table.timeline and len(table.timeline.columns) == 2))


def likely_question(table: Table, names: Sequence[str]) -> tuple[str, str]:
    """A start for the form: the last column as the outcome, and the first yes/no column as the treatment."""
    *others, outcome = names
    return min(others, key=lambda name: table.column(name).kind is not Kind.BINARY), outcome
