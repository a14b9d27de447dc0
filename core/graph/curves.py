"""How every picture draws edges with a delay: which share a line, how lines give way, and where labels go.

Points are complex numbers, with y growing downwards.
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count

from .delays import split_edge
from .graph import Edge, unordered

LABEL_SIZE = 12
_SHARES = (0.5, 0.4, 0.6, 0.3, 0.7, 0.22, 0.78)

Curve = tuple[complex, complex, complex]
"""A quadratic Bézier curve."""
Rectangle = tuple[complex, complex]
"""Its centre and its size."""


@dataclass(frozen=True)
class Strand:
    """One line, for the delays of one cause and effect that look alike."""

    lags: tuple[int, ...]
    lane: int
    """0 is straight; 1, 2, ... bow to the left on the way from the cause, and negative ones to the right."""


def strands(looks: Iterable[tuple[Edge, Hashable]], taken: Iterable[tuple[Edge, int]] = ()) -> list[Strand]:
    """The line of each lagged edge, given with its look. ``taken`` has the lanes of the links within a period."""
    keys = [(split_edge(edge), look) for edge, look in looks]
    groups: dict[Edge, dict[tuple[bool, Hashable], list[int]]] = {}
    for (cause, effect, lag), look in sorted(keys, key=lambda key: key[0]):
        groups.setdefault(unordered(cause, effect), {}).setdefault((cause <= effect, look), []).append(lag)
    used = {(unordered(*edge), lane if edge[0] <= edge[1] else -lane) for edge, lane in taken}
    lines = {}
    for pair, alike in groups.items():
        for (forwards, look), lags in alike.items():
            side = 1 if forwards else -1
            lanes = (size * sign for size in count(1 - len(alike) % 2) for sign in (1, -1))
            lane = next(lane for lane in lanes if (pair, side * lane) not in used)
            used.add((pair, side * lane))
            lines[pair, forwards, look] = Strand(tuple(lags), lane)
    return [lines[unordered(a, b), a <= b, look] for (a, b, _), look in keys]


def lane_control(start: complex, end: complex, lane: float) -> complex:
    """The control point of a line in this lane. Upright lines keep further apart, since labels are wide."""
    way = (end - start) / (abs(end - start) or 1)
    return (start + end) / 2 - 1j * way * lane * (56 + 56 * abs(way.imag))


def point_on(curve: Curve, share: float) -> complex:
    return (1 - share) ** 2 * curve[0] + 2 * share * (1 - share) * curve[1] + share**2 * curve[2]


def own_past(box: Rectangle) -> Curve:
    """A small loop on top of a box, at its right."""
    corner = box[0] + box[1].conjugate() / 2
    return corner - 24, corner - 16 - 34j, corner - 8


def label_size(text: str) -> complex:
    return complex(0.54 * LABEL_SIZE * len(text) + 12, LABEL_SIZE + 6)


def label_places(labels: Sequence[tuple[str, Curve]], boxes: Iterable[Rectangle]) -> list[complex]:
    """For each label, the point on its curve where it covers least of the boxes and of the labels before it."""
    filled, places = list(boxes), []

    def covered(centre: complex, size: complex) -> float:
        gaps = (((size + other) / 2, centre - at) for at, other in filled)
        return sum(max(r.real - abs(off.real), 0) * max(r.imag - abs(off.imag), 0) for r, off in gaps)

    for text, curve in labels:
        size = label_size(text)
        costs = {point: covered(point, size) for point in (point_on(curve, share) for share in _SHARES)}
        places.append(min(costs, key=costs.__getitem__))
        filled.append((places[-1], size))
    return places
