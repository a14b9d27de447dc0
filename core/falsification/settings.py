"""How strictly a graph is tested."""

from dataclasses import dataclass

from ..errors import InputError
from ..independence import TESTS
from ..wording import did_you_mean


@dataclass(frozen=True)
class CheckSettings:
    test: str = "fast"
    """A key of `TESTS`."""
    alpha: float = 0.05
    """The chance allowed of calling a true graph contradicted."""
    effect_floor: float = 0.1
    """A dependence weaker than this is no violation, however small its p-value."""
    seed: int = 0
    """Chooses the shuffled graphs, and the rows where a table is sampled."""

    def __post_init__(self) -> None:
        if self.test not in TESTS:
            raise InputError(f"'{self.test}' is not an independence test. {did_you_mean(self.test, TESTS)}")
        if not 0 < self.alpha < 1:
            raise InputError(f"The significance level cannot be {self.alpha}. Choose a number between 0 and 1.")
        if not 0 <= self.effect_floor <= 1:
            raise InputError(f"The effect floor cannot be {self.effect_floor}. Choose a number from 0 to 1.")
        if not 0 <= self.seed < 2**32:
            raise InputError(f"The seed cannot be {self.seed}. Choose a whole number from 0 to {2**32 - 1}.")
