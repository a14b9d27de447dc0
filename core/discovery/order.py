"""A causal order: stages, with ties. Nothing in a later stage causes anything in an earlier one."""

import itertools
from dataclasses import dataclass

from ..graph import Edge


@dataclass(frozen=True)
class OrderStage:
    variables: tuple[str, ...]
    reason: str = ""
    """In the words of the model that proposed it."""
    quote: str = ""
    """The sentence of the user's knowledge that it rests on, word for word."""


@dataclass(frozen=True)
class CausalOrder:
    """It is advice, unlike the tiers of the rules. It has no opinion on a variable that is in no stage."""

    stages: tuple[OrderStage, ...] = ()
    """Earliest first."""
    adviser: str = ""
    """The name of the model that proposed it. Empty if the user arranged it."""

    @property
    def names(self) -> tuple[tuple[str, ...], ...]:
        return tuple(stage.variables for stage in self.stages)

    def pairs(self) -> list[Edge]:
        """Each (earlier, later)."""
        return [pair for stages in itertools.combinations(self.names, 2) for pair in itertools.product(*stages)]
