"""What moved between two causal orders, and an order cut down to a line or two."""

from dataclasses import dataclass
from enum import StrEnum

from ..discovery import CausalOrder
from ..wording import listed


class Shift(StrEnum):
    EARLIER = "moved earlier"
    LATER = "moved later"
    PLACED = "got a place"
    UNPLACED = "lost its place"


@dataclass(frozen=True)
class OrderSummary:
    stages: tuple[tuple[tuple[str, str], ...], ...]
    """Each holds (name, its `Shift` or ""). A long stage ends with a count of the rest."""
    moved: str
    """As a sentence; empty if there is no order to compare with."""


def order_shifts(before: CausalOrder, after: CausalOrder) -> dict[str, Shift]:
    """A few moves that explain the difference. A variable that others merely passed has not moved."""
    old, new = before.places, after.places
    shifts = {name: Shift.PLACED for name in new if name not in old}
    shifts |= {name: Shift.UNPLACED for name in old if name not in new}
    staying = [name for name in new if name in old]

    def turns(name: str) -> list[int]:
        """For each variable that it stands differently to, whether it is now later (+) or earlier (-)."""
        return [turn for other in staying if (turn := _sign(new[name] - new[other]) - _sign(old[name] - old[other]))]

    while staying and (turned := turns(name := max(staying, key=lambda name: len(turns(name))))):
        shifts[name] = Shift.LATER if sum(turned) > 0 else Shift.EARLIER
        staying.remove(name)
    return shifts


def order_summary(order: CausalOrder, before: CausalOrder | None, most_names: int = 18) -> OrderSummary:
    """Of a stage that is cut short, the variables that moved are the ones named."""
    shifts = order_shifts(before, order) if before and before.stages else {}
    total = sum(map(len, order.names))
    each = total if total <= most_names else max(1, most_names // len(order.stages) - 1)
    stages = []
    for names in order.names:
        named = names if len(names) <= each + 1 else sorted(names, key=lambda name: name not in shifts)[:each]
        rest = [(f"{len(names) - len(named)} more", "")] * (len(named) < len(names))
        stages.append((*((name, str(shifts.get(name, ""))) for name in named), *rest))
    return OrderSummary(tuple(stages), _sentence(shifts, order, before))


def _sentence(shifts: dict[str, Shift], order: CausalOrder, before: CausalOrder | None) -> str:
    if before is None or not (order.stages or before.stages):
        return ""
    if not before.stages:
        return "The iteration before had no order."
    groups = {shift: [name for name in shifts if shifts[name] is shift] for shift in Shift}
    parts = [
        f"{listed(names, 4)} {shift.replace('its', 'their') if names[1:] else shift}"
        for shift, names in groups.items()
        if names
    ]
    return f"Since the iteration before, {'; '.join(parts) or 'nothing moved'}."


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)
