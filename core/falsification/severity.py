"""How badly a contradicted graph fails, and where. It needs only the tests, so a stored report has it too."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from ..graph import Edge
from ..wording import counted, listed

_MODERATE, _STRONG = 0.3, 0.5
"""Cohen's sizes of a correlation."""
_SOME, _MANY = 0.1, 1 / 3
"""Shares of the pairs tested. A lone failure is graded by its strength alone."""
_MOST_CENTRAL = 3
_MOST_OF_IT = 2 / 3


class Severity(StrEnum):
    SLIGHT = "slight"
    MODERATE = "moderate"
    SEVERE = "severe"


@dataclass(frozen=True)
class Failure:
    severity: Severity
    pairs: int
    """The pairs of variables with a violated claim."""
    tested_pairs: int
    strongest: float
    """The largest effect."""
    centre: tuple[str, ...]
    """The few variables that most of the failing pairs include; none if the failures are scattered."""
    detail: str
    """All but the severity, in a sentence or three."""

    @property
    def sentence(self) -> str:
        return f"The misfit is {self.severity}. {self.detail}"


def failure_of(effects: Mapping[Edge, float], tested_pairs: int) -> Failure:
    """``effects`` holds each failing pair, strongest first."""
    (worst, strongest), pairs = next(iter(effects.items())), len(effects)
    share = pairs / tested_pairs
    if strongest >= _STRONG or (strongest >= _MODERATE and pairs > 2 and share >= _MANY):
        severity = Severity.SEVERE
    else:
        widespread = pairs > 1 and share >= _SOME
        severity = Severity.MODERATE if strongest >= _MODERATE or widespread else Severity.SLIGHT
    strength = "strong" if strongest >= _STRONG else "moderate" if strongest >= _MODERATE else "weak"
    size = f"{strength} ({int(100 * strongest) / 100:.2f})"  # rounded down, so that the figure agrees with the word
    if pairs == 1:
        centre: tuple[str, ...] = worst
        detail = f"The one relation that the graph misses, between {listed(worst)}, is {size}."
    else:
        centre = _centre(effects)
        detail = (
            f"The graph misses a relation in {pairs:,} of the {counted(tested_pairs, 'pair')} tested. "
            f"The strongest, between {listed(worst)}, is {size}. {_where(centre, effects)}"
        )
    return Failure(severity, pairs, tested_pairs, strongest, centre, detail.strip())


def _centre(effects: Mapping[Edge, float]) -> tuple[str, ...]:
    """Takes the variable in the most failing pairs, and so on, until most are covered. Each must add two or more."""
    left, centre = dict(effects), list[str]()
    while len(left) > len(effects) * (1 - _MOST_OF_IT):
        found = defaultdict(list)
        for pair, effect in left.items():
            for name in pair:
                found[name].append(effect)
        name = max(sorted(found), key=lambda name: (len(found[name]), sum(found[name])))
        if len(found[name]) < 2 or len(centre) == _MOST_CENTRAL:
            break
        centre.append(name)
        left = {pair: effect for pair, effect in left.items() if name not in pair}
    return tuple(centre) if 2 * len(left) < len(effects) else ()


def _where(centre: tuple[str, ...], effects: Mapping[Edge, float]) -> str:
    if not centre:
        return "The failures are spread over the graph." if len(effects) > 2 else ""
    count = sum(not set(pair).isdisjoint(centre) for pair in effects)
    many = f"{count:,} of the {len(effects):,}" if count < len(effects) else "Both" if count == 2 else "All of them"
    return f"{many} involve {' or '.join(filter(None, (', '.join(centre[:-1]), centre[-1])))}."
