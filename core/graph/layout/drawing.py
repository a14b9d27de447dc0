"""Places along the layers: a first order, what a drawing costs its reader, and moves that lower the cost."""

from dataclasses import dataclass

import numpy as np

from .layers import SPACING, Layering

# Costs, in crossings of two edges.
_THROUGH_A_BOX = 7.0
_CLOSE_TO_A_BOX = 1.5
_PER_PIXEL_OUTSIDE = 0.02
_PER_PIXEL_MOVED = 0.012
_FOR_MOVING_PER_LINK = 0.06  # a move gains more in a larger drawing, so it must cost more

_CLEARANCE = 14.0
"""An edge within this many pixels of a box is close to it."""
_STRETCH = 1.15
"""Averaging over neighbours draws everything to the middle; this pushes back."""

# Work, in comparisons of an edge with an edge or a box.
_CELLS_PER_MOVE, _OVERHEAD = 40_000, 12_000


def _crossings(a: np.ndarray, b: np.ndarray, c: np.ndarray, d: np.ndarray) -> np.ndarray:
    """Whether segments ab and cd cross. Points are complex numbers; sharing an end is no crossing."""
    ab, cd, ac = b - a, d - c, c - a
    turn = ab.real * cd.imag - ab.imag * cd.real
    c_side, a_side = ab.real * ac.imag - ab.imag * ac.real, cd.imag * ac.real - cd.real * ac.imag
    return (c_side * (c_side + turn) < 0) & (a_side * (a_side - turn) < 0)


def _obstruction(a: np.ndarray, b: np.ndarray, centre: np.ndarray, half: np.ndarray) -> np.ndarray:
    """The cost of segment ab for passing through or near a box, by the gap along the separating axes."""
    reach, offset = (b - a) / 2, centre - (a + b) / 2
    dx, dy = np.abs(reach.real), np.abs(reach.imag)
    beside = np.abs(reach.real * offset.imag - reach.imag * offset.real) - half.real * dy - half.imag * dx
    beyond = np.maximum(np.abs(offset.real) - dx - half.real, np.abs(offset.imag) - dy - half.imag)
    gap = np.maximum(beside / (np.abs(reach) + 1), beyond)
    return (gap < 3) * np.float32(_THROUGH_A_BOX) + _CLOSE_TO_A_BOX * (1 - gap / _CLEARANCE).clip(0, 1)


def _packed(wanted: np.ndarray, widths: np.ndarray, breadth: float) -> np.ndarray:
    """The places nearest to those wanted at which boxes keep their order and their spacing."""
    from scipy.optimize import isotonic_regression

    order = np.argsort(wanted, kind="stable")
    ends = np.cumsum(widths[order] + SPACING + 1)
    tight = ends - (widths[order] + SPACING + 1) / 2 - ends[-1] / 2
    slack = max(breadth + SPACING + 1 - ends[-1], 0) / 2
    places = np.empty(len(wanted))
    places[order] = tight + isotonic_regression(wanted[order] - tight).x.clip(-slack, slack)
    return places.round()


@dataclass
class StepBudget:
    """Work left, in comparisons of an edge with an edge or a box."""

    left: float


class Drawing:
    """A place for every node, as a complex number: along its layer, and from layer to layer."""

    def __init__(self, plan: Layering, anchors: np.ndarray) -> None:
        """``anchors`` are the nodes' former places, with NaN where there is none."""
        self.plan, self.anchors, self.links = plan, anchors, plan.shape.links
        self.layers = plan.layers.copy()
        self.half = (plan.shape.sizes @ [0.5, 0.5j]).astype(np.complex64)
        self.places = (1j * plan.pitch * self.layers).astype(np.complex64)
        self.neighbours: list[list[int]] = [[] for _ in self.layers]
        for a, b in self.links:
            self.neighbours[a].append(b)
            self.neighbours[b].append(a)

    def spread(self, wanted: np.ndarray, sweeps: int) -> None:
        """Start from these places, then sweep to and fro, moving each layer towards its nodes' neighbours."""
        along = wanted.astype(float)
        members = [np.flatnonzero(self.layers == layer) for layer in range(self.layers.max() + 1)]
        ends, others = self.links.ravel(), self.links[:, ::-1].ravel()
        for sweep in range(sweeps + 1):
            for nodes in members[:: 1 if sweep % 2 else -1]:
                pull = (np.bincount(ends, along[others]) + 0.1 * along) / (np.bincount(ends) + 0.1) if sweep else along
                along[nodes] = _packed(
                    (_STRETCH if sweep else 1) * pull[nodes], 2 * self.half.real[nodes], self.plan.breadth
                )
        self.places.real = along

    def _own_cost(self, node: int, places: np.ndarray) -> np.ndarray:
        outside = np.abs(places.real) + self.half[node].real - self.plan.breadth / 2
        cost = _PER_PIXEL_OUTSIDE * outside.clip(0)
        if not np.isnan(self.anchors[node]):
            moved = np.abs(places - self.anchors[node])
            cost = cost + _FOR_MOVING_PER_LINK * len(self.links) * (moved > 1) + _PER_PIXEL_MOVED * moved
        return cost

    def _length_cost(self, spans: np.ndarray) -> np.ndarray:
        return (2 * spans.real / self.plan.breadth) ** 2 + 0.25 * np.abs(spans.imag) / self.plan.pitch

    def cost(self) -> float:
        a, b = self.places[self.links.T]
        total = self._length_cost(b - a).sum()
        for node, place in enumerate(self.places):
            apart = (self.links != node).all(axis=1)
            far = self.places[self.neighbours[node], None]
            total += self._own_cost(node, place) + _obstruction(a[apart], b[apart], place, self.half[node]).sum()
            total += _crossings(place, far, a[apart], b[apart]).sum() / 4
        return float(total)

    def _free_places(self, node: int, random: np.random.Generator) -> np.ndarray:
        """Where the node could go without overlap or an edge that points backwards; first, where it is."""
        order, here = self.plan.shape.order, self.places[node]
        first = max((self.layers[cause] + 1 for cause in order.predecessors(node)), default=0)
        last = min((self.layers[effect] - 1 for effect in order.successors(node)), default=self.layers.max())
        if np.count_nonzero(self.layers == self.layers[node]) == 1:
            first = last = self.layers[node]
        grid = np.linspace(-0.55, 0.55, 45) * self.plan.breadth
        near = [*(here.real + np.array([-24, -8, 8, 24])), *self.places.real[self.neighbours[node][:4]]]
        places = (np.append(grid.round(), near) + 1j * self.plan.pitch * np.arange(first, last + 1)[:, None]).ravel()
        others = np.flatnonzero((self.layers >= first) & (self.layers <= last))
        others = others[others != node]
        offsets = places[:, None] - self.places[others]
        touching = np.abs(offsets.real) < self.half.real[others] + self.half[node].real + SPACING
        places = places[~(touching & (np.abs(offsets.imag) < 1)).any(axis=1)]
        most = max(8, _CELLS_PER_MOVE // self._cells(node))
        return np.append(here, random.permutation(places)[:most]).astype(np.complex64)

    def _cells(self, node: int) -> int:
        return len(self.neighbours[node]) * (len(self.links) + len(self.places)) + len(self.links)

    def _costs_at(self, node: int, places: np.ndarray, budget: StepBudget) -> np.ndarray:
        """The part of the cost that depends on this node, at each of these places. Far-off things are skipped."""
        a, b = self.places[self.links[(self.links != node).all(axis=1)].T]
        top, bottom, levels = np.minimum(a.imag, b.imag), np.maximum(a.imag, b.imag), self.places.imag
        first, last, neighbours = places.imag.min(), places.imag.max(), self.neighbours[node]
        far = self.places[neighbours]
        low, high = np.minimum(far.imag, first)[:, None], np.maximum(far.imag, last)[:, None]
        own, edge = np.nonzero((top <= high) & (bottom >= low))
        between = (levels >= low) & (levels <= high)
        between[:, node] = between[range(len(far)), neighbours] = False
        passing, box = np.nonzero(between)
        near, here = (top <= last) & (bottom >= first), places[:, None]
        budget.left -= _OVERHEAD + len(places) * (len(own) / 2 + len(box) + near.sum())
        return (
            self._own_cost(node, places)
            + self._length_cost(here - far).sum(axis=1)
            + _crossings(here, far[own], a[edge], b[edge]).sum(axis=1)
            + _obstruction(here, far[passing], self.places[box], self.half[box]).sum(axis=1)
            + _obstruction(a[near], b[near], here, self.half[node]).sum(axis=1)
        )

    def _move(self, node: int, budget: StepBudget, random: np.random.Generator) -> float:
        """Put a node in its best place, and give the fall in cost."""
        if budget.left <= 0 or self._cells(node) > 10 * _CELLS_PER_MOVE:
            return 0.0
        places = self._free_places(node, random)
        costs = self._costs_at(node, places, budget)
        best = costs.round(3).argmin()
        self.places[node], self.layers[node] = places[best], round(places[best].imag / self.plan.pitch)
        return costs[0] - costs[best]

    def improve(self, budget: StepBudget, random: np.random.Generator) -> None:
        """Move one node at a time, until a whole round gains little or the budget is spent."""
        gain = np.inf
        while gain > 0.1:
            gain = sum(self._move(node, budget, random) for node in random.permutation(len(self.places)))
