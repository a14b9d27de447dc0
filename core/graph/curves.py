"""How every picture draws edges with a delay: which share a line, how lines give way, and where labels go.

Points are complex numbers, with y growing downwards.
"""

import cmath
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from .delays import split_edge
from .graph import Edge

LABEL_SIZE = 12
_SHARES = (0.5, 0.4, 0.6, 0.3, 0.7, 0.22, 0.78)
_LANES = (0, *(side * lane for lane in (0.5, 1, 1.5, 2, 2.5, 3, 4) for side in (1, -1)))
_CELL = 12
# Costs, in cells that a line shares with another.
_BEHIND_A_BOX, _PER_LANE, _BESIDE_ITS_PAIR, _HEAD_ON_A_LINE = 10, 3, 1000, 12

Curve = tuple[complex, complex, complex]
"""A quadratic Bézier curve."""
Rectangle = tuple[complex, complex]
"""Its centre and its size."""


@dataclass(frozen=True)
class Strand:
    """One line, for the delays of one cause and effect that look alike."""

    lags: tuple[int, ...]
    lane: float
    """0 is straight; 1, 2, ... bow to the left on the way from the cause, and negative ones to the right."""


def strands(
    looks: Iterable[tuple[Edge, Hashable]], boxes: Mapping[str, Rectangle], others: Iterable[tuple[Edge, complex]] = ()
) -> list[Strand]:
    """The line of each lagged edge, given with its look. Each keeps clear of the boxes and the lines before it.

    ``others`` are the links within a period, each with its control point.
    """
    keys = [(split_edge(edge), look) for edge, look in looks]
    groups: dict[tuple[str, str, Hashable], list[int]] = {}
    for (cause, effect, lag), look in sorted(keys, key=lambda key: key[0]):
        groups.setdefault((cause, effect, look), []).append(lag)
    sheet = _Sheet(boxes if groups else {})
    for pair, control in others if groups else ():
        sheet.draw(pair, control)
    lines = {key: Strand(tuple(lags), sheet.draw_in_best_lane(key[:2])) for key, lags in groups.items()}
    return [lines[cause, effect, look] for (cause, effect, _), look in keys]


class _Sheet:
    """What is drawn so far, on a coarse grid."""

    def __init__(self, boxes: Mapping[str, Rectangle]) -> None:
        self.boxes, self.lines = boxes, Counter[complex]()
        self.controls: dict[frozenset[str], list[complex]] = {}
        self.spokes: dict[str, list[complex]] = {name: [] for name in boxes}
        self.owners: dict[complex, str] = {}
        for name, (centre, size) in boxes.items():
            low, high = np.round([(centre - size / 2) / _CELL - 0.6 - 0.6j, (centre + size / 2) / _CELL + 0.6 + 0.6j])
            cells = product(range(int(low.real), int(high.real) + 1), range(int(low.imag), int(high.imag) + 1))
            self.owners |= {complex(*cell): name for cell in cells}

    def _cells(self, pair: Edge, control: complex) -> set[complex]:
        points = points_along((self.boxes[pair[0]][0], control, self.boxes[pair[1]][0]))
        return {cell for cell in np.round(points / _CELL).tolist() if self.owners.get(cell) not in pair}

    def draw(self, pair: Edge, control: complex) -> None:
        self.controls.setdefault(frozenset(pair), []).append(control)
        for name in pair:
            self.spokes[name].append(control - self.boxes[name][0])
        self.lines.update({cell + aside for cell in self._cells(pair, control) for aside in (0, 1, -1, 1j, -1j)})

    def draw_in_best_lane(self, pair: Edge) -> float:
        if pair[0] == pair[1]:
            return 0
        start, end = (self.boxes[name][0] for name in pair)
        width = abs(lane_control(start, end, 1) - lane_control(start, end, 0))

        def cost(lane: float) -> float:
            control = lane_control(start, end, lane)
            beside = sum(abs(control - other) < 0.9 * width for other in self.controls.get(frozenset(pair), ()))
            met = sum(_BEHIND_A_BOX * (cell in self.owners) + self.lines[cell] for cell in self._cells(pair, control))
            # An arrowhead on another line's end would seem to belong to that line.
            crowded = any(abs(cmath.phase((control - end) * spoke.conjugate())) < 0.3 for spoke in self.spokes[pair[1]])
            return _BESIDE_ITS_PAIR * beside + _HEAD_ON_A_LINE * crowded + _PER_LANE * abs(lane) + met

        lane = min(_LANES, key=cost)
        self.draw(pair, lane_control(start, end, lane))
        return lane


def lane_control(start: complex, end: complex, lane: float) -> complex:
    """The control point of a line in this lane. Upright lines keep further apart, since labels are wide."""
    way = (end - start) / (abs(end - start) or 1)
    return (start + end) / 2 - 1j * way * lane * (56 + 56 * abs(way.imag))


def points_on(curve: Curve, shares: np.ndarray) -> np.ndarray:
    return (1 - shares) ** 2 * curve[0] + 2 * shares * (1 - shares) * curve[1] + shares**2 * curve[2]


def points_along(curve: Curve) -> np.ndarray:
    """A point every few pixels."""
    length = abs(curve[1] - curve[0]) + abs(curve[2] - curve[1])
    return points_on(curve, np.linspace(0, 1, min(int(length / 6) + 2, 300)))


def own_past(box: Rectangle) -> Curve:
    """A small loop on top of a box, at its right."""
    corner = box[0] + box[1].conjugate() / 2
    return corner - 24, corner - 16 - 34j, corner - 8


def label_size(text: str) -> complex:
    return complex(0.54 * LABEL_SIZE * len(text) + 12, LABEL_SIZE + 6)


def label_places(
    labels: Sequence[tuple[str, Curve]], boxes: Iterable[Rectangle], curves: Iterable[Curve]
) -> list[complex]:
    """For each label, the point on its curve where it covers least of the boxes, other curves and earlier labels."""
    filled, places = list(boxes), []
    traces = {curve: points_along(curve) for curve in curves} if labels else {}
    for text, curve in labels:
        size, points = label_size(text), points_on(curve, np.array(_SHARES))
        dots = np.concatenate([[], *(trace for other, trace in traces.items() if other != curve)])
        centres, sizes = np.array([*filled]).T
        reach = (size + np.append(sizes, np.full(len(dots), 6 + 6j))) / 2
        off = points[:, None] - np.append(centres, dots)
        covered = ((reach.real - abs(off.real)).clip(0, size.real) * (reach.imag - abs(off.imag)).clip(0)).sum(axis=1)
        places.append(complex(points[covered.argmin()]))
        filled.append((places[-1], size))
    return places
