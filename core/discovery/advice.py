"""What comes first, by rank: the rules, the user's order, the knowledge's statements, and then an adviser."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from ..graph import Edge, unordered
from .edge_calibration import EdgeCalibration
from .order import CausalOrder
from .records import SearchState, Statement, Task


class Rank(IntEnum):
    BOARD = 0
    """A pair that the user saw on the board and left as it was proposed."""
    OUTCOME = 1
    ADVISER = 2
    STATEMENT = 3
    USER = 4


_ASSUMED = {Rank.USER: 3.5, Rank.STATEMENT: 3.0, Rank.ADVISER: 2.2, Rank.OUTCOME: 1.4, Rank.BOARD: 1.1}
"""In log-odds: 97%, 95%, 90% for a statement as a model reads it, 80% and 75%. No labelled edge has any of these."""


@dataclass(frozen=True)
class Advice:
    rank: Rank
    log_odds: float
    """That the first of the pair comes before the second."""

    @property
    def binding(self) -> bool:
        """The data may dispute it, but not overturn it."""
        return self.rank >= Rank.STATEMENT


def statement_on(state: SearchState, edge: Edge) -> Statement | None:
    """What the knowledge says of this pair, either way round."""
    about = [statement for statement in state.statements if set(statement.edge) == set(edge)]
    return max(about, key=lambda statement: (statement.edge == edge, statement.drives), default=None)


def model_direction(state: SearchState, edge: Edge) -> float | None:
    """The adviser's own probability, if it gave one."""
    probability = next((vote.probability for vote in state.directions if vote.pair == unordered(*edge)), None)
    return probability if probability is None or edge == unordered(*edge) else 1 - probability


def advice_on_pairs(task: Task, state: SearchState, calibration: EdgeCalibration) -> dict[Edge, Advice]:
    """For each pair that anyone has an opinion on, both ways round, the opinion of the highest rank."""
    found: dict[Edge, Advice] = {}
    for (a, b), rank, log_odds in sorted(_opinions(task, state, calibration), key=lambda opinion: opinion[1]):
        if log_odds:
            found[a, b], found[b, a] = Advice(rank, log_odds), Advice(rank, -log_odds)
    return found


def _opinions(task: Task, state: SearchState, calibration: EdgeCalibration) -> Iterator[tuple[Edge, Rank, float]]:
    for pair in () if task.order.adviser else task.order.pairs():
        yield pair, Rank.BOARD, _ASSUMED[Rank.BOARD]
    for name in set(task.table.names) - {task.outcome} if task.outcome else ():
        yield (name, task.outcome), Rank.OUTCOME, _ASSUMED[Rank.OUTCOME]
    for vote in state.directions:
        if vote.probability is not None:
            yield vote.pair, Rank.ADVISER, state.trust * calibration.by_advice(state.advice_kind, vote.probability)
    stated = {statement.edge for statement in state.statements}
    for statement in (each for each in state.statements if each.edge[::-1] not in stated):
        rank = Rank.ADVISER if statement.read_by_model else Rank.STATEMENT
        yield statement.edge, rank, _ASSUMED[rank] * (state.trust if statement.read_by_model else 1)
    for pair in task.order.own_pairs():
        yield pair, Rank.USER, _ASSUMED[Rank.USER]


def combined_order(task: Task, state: SearchState, advised: CausalOrder) -> CausalOrder:
    """The user's order if there is one, else the adviser's, bent to whatever outranks it."""
    if task.order and not task.order.adviser:
        return task.order.obeying(task.rules.precedence())
    return advised.obeying(
        [*task.rules.precedence(), *(each.edge for each in state.statements if not each.read_by_model)]
    )
