"""The two states of the cause that an effect compares."""

from dataclasses import dataclass

from ...data import Kind
from ...errors import InputError
from ..context import QueryContext
from ..questions import EffectQuestion
from ..scales import Outcome, Scale


@dataclass(frozen=True)
class Contrast:
    """What is compared: two values of the cause, or, without them, each row's own value with one a little higher."""

    cause: Scale
    outcome: Outcome
    ends: tuple[float, float] | None
    units: float = 1.0
    """Two levels that are numbers give an effect per unit when divided by this."""

    @property
    def per_unit(self) -> bool:
        return self.ends is None or self.units != 1

    @property
    def move(self) -> str:
        if self.ends is None or self.per_unit:
            return f"one more {'day' if self.cause.kind is Kind.DATE else 'unit'} of {self.cause.name}"
        start, end = (self.cause.written(code, 6) for code in self.ends)
        return f"moving {self.cause.name} from {start} to {end}"

    @property
    def measure(self) -> str:
        return f"Change in {self.outcome.measure}" + f" per unit of {self.cause.name}" * self.per_unit


def contrast_of(context: QueryContext, asked: EffectQuestion) -> Contrast:
    cause, outcome = context.varying(asked.cause), context.outcome(asked.outcome, asked.level)
    if cause.name == outcome.name:
        raise InputError(f"{cause.name} is both the cause and the outcome. Choose two different variables.")
    if asked.start is not None and asked.end is not None:
        return Contrast(cause, outcome, (cause.code(asked.start), cause.code(asked.end)))
    if asked.start is not None or asked.end is not None:
        raise InputError(f"Give both values of {cause.name}, from and to, or neither.")
    if not cause.levels:
        return Contrast(cause, outcome, None)
    units = 1.0 if cause.numerals is None else float(cause.numerals[-1] - cause.numerals[0])
    return Contrast(cause, outcome, (0.0, len(cause.levels) - 1.0), units)
