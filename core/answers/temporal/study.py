"""The columns of one effect on a timeline, and what each estimator gives back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ...data import Kind
from ...stats import Timeline
from ...stats.regression.terms import Term, TermBuilder
from ..context import QueryContext
from ..effects.contrast import Contrast
from ..results import Check, Value
from ..scales import scale_of
from .identification import Route
from .paths import Node
from .results import OverTime, Point
from .wild import blanked

_ROWS_FOR_A_CURVE = 80
_SHORT_PANEL = 12


def is_short(timeline: Timeline) -> bool:
    """Whether units have too few periods for their own past to be held fixed beside their own level."""
    return not timeline.ordered or 1 < timeline.unit_count > len(timeline.units) / _SHORT_PANEL


def points(values: Iterable[Value], first: int = 0) -> tuple[Point, ...]:
    return tuple(Point(lag, v.value, v.low, v.high) for lag, v in enumerate(values, first))


@dataclass(frozen=True, eq=False)
class Shapes:
    """One variable as columns of a design: its line or its levels, and the bends that a curve adds."""

    basis: TermBuilder
    straight: list[Term]
    bends: list[Term]

    @classmethod
    def of(cls, values: np.ndarray, levelled: bool) -> "Shapes":
        known = values[np.isfinite(values)]
        basis = TermBuilder([known if len(known) else np.zeros(1)], [levelled])
        curves = basis.curves(0)[:2] if len(known) >= _ROWS_FOR_A_CURVE else []
        return cls(basis, basis.main(0), curves[-1] if curves else [])

    def columns(self, values: np.ndarray, terms: Sequence[Term] | None = None) -> np.ndarray:
        design = self.basis.design([*self.straight, *self.bends] if terms is None else terms, [values], len(values))
        return np.where(np.isfinite(values)[:, None], design[:, 1:], np.nan)


@dataclass(frozen=True, eq=False)
class Study:
    context: QueryContext
    timeline: Timeline
    contrast: Contrast
    route: Route
    horizon: int
    """How many periods after the change are followed, if the rows allow."""
    kept: np.ndarray
    """Whether each row is among those asked about."""
    delay: int = 0
    """The periods that the graph takes from the cause to the outcome."""
    limit: int | None = None
    """The horizon, if the question gave one."""
    _values: dict[str, np.ndarray] = field(default_factory=dict, init=False)
    _shapes: dict[str, Shapes] = field(default_factory=dict, init=False)

    def only_the_figure(self) -> "Study":
        """Followed no further than `Finding.figure` needs."""
        return self if self.delay else replace(self, horizon=0)

    @property
    def short(self) -> bool:
        return is_short(self.timeline)

    @cached_property
    def x(self) -> np.ndarray:
        return self.values(self.pair[0])

    @cached_property
    def y(self) -> np.ndarray:
        return self.contrast.outcome.of(blanked(self.contrast.outcome.variable.cells(self.context.table)))

    @property
    def pair(self) -> tuple[str, str]:
        return self.contrast.cause.name, self.contrast.outcome.name

    @property
    def step(self) -> str:
        return self.timeline.step

    @property
    def units(self) -> str:
        """What to call them."""
        return f"units of {self.timeline.unit_column}"

    def values(self, name: str) -> np.ndarray:
        if name == self.pair[1]:
            return self.y
        if name not in self._values:
            self._values[name] = blanked(scale_of(self.context.table, name).cells(self.context.table))
        return self._values[name]

    def shapes(self, name: str) -> Shapes:
        if name not in self._shapes:
            levelled = name != self.pair[1] and bool(self.context.table.column(name).levels)
            self._shapes[name] = Shapes.of(self.values(name), levelled)
        return self._shapes[name]

    def design(self, straight: Iterable[Node], bent: Iterable[Node] = ()) -> np.ndarray:
        wanted = [(*node, self.shapes(node[0]).straight) for node in straight]
        wanted += [(*node, self.shapes(node[0]).bends) for node in bent]
        parts = (self.shapes(n).columns(self.timeline.lagged(self.values(n), lag), terms) for n, lag, terms in wanted)
        return np.hstack([np.empty((len(self.y), 0)), *parts])

    def usable(self, *columns: np.ndarray) -> np.ndarray:
        known = [np.isfinite(part).reshape(len(self.kept), -1).all(axis=1) for part in columns]
        return np.flatnonzero(np.logical_and.reduce([self.kept, *known]))

    def weights(self, rows: np.ndarray) -> np.ndarray:
        """What turns the coefficients of the cause's columns into the effect that was asked for."""
        contrast, x, shapes = self.contrast, self.x[rows], self.shapes(self.pair[0])
        if contrast.ends:
            start, end = shapes.columns(np.array(contrast.ends))
            return (end - start) / contrast.units
        step = 0.5 if contrast.cause.kind is Kind.COUNT else x.std() / 10
        low, high = np.maximum(x - step, x.min()), np.minimum(x + step, x.max())
        return np.nan_to_num((shapes.columns(high) - shapes.columns(low)) / (high - low)[:, None]).mean(axis=0)


@dataclass(frozen=True)
class Finding:
    value: Value
    """The effect in the same period; for a change that began at a date, its average since."""
    time: OverTime
    rows: int
    adjusted_for: tuple[Node, ...]
    scope: str = ""
    """When or where `value` holds, as the end of a clause."""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    """What belongs in the headline."""
    checks: tuple[Check, ...] = ()
    strength: float | None = None
    """Of an instrument."""

    def figure(self, study: Study) -> Value:
        """The one number that stands for the effect: its total, if the graph says that it takes time."""
        total = self.time.total
        return Value("", total.value, total.low, total.high) if total and study.delay else self.value
