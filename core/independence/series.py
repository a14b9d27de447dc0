"""Independence tests on rows that have a time or a unit.

A claim's first variable is the effect; the others may be earlier values, named by `lag_name`. Its own past and the
`Background` are always held fixed, and of the other variable only what was new in its period is tested, as in Runge's
momentary conditional independence. So two series that merely move slowly do not look related. Dependence that remains
between rows widens the test, by sums over blocks of them.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, cached_property, partial

import numpy as np
from cachetools import LRUCache, cachedmethod

from ..data import Table
from ..graph import Claim, lag_name, split_lag
from ..stats import Background, Gaps, History, Sampler, Timeline, Variable, constant_within, drawn_rows, one_blas_thread
from .averages import PERIODS, UNITS, Averages
from .conditioning import ConditioningBasis
from .dependence import Dependence
from .results import IndependenceResult
from .tester import IndependenceTester, Setting


class SeriesTester(IndependenceTester):
    def __init__(self, table: Table, test: str = "fast", seed: int = 0) -> None:
        super().__init__(table, test, seed)
        assert self.table.timeline
        self.timeline: Timeline = self.table.timeline
        rows = drawn_rows(self.timeline, np.arange(self.table.rows), self._most_rows, seed)
        self._history = History(self.timeline, self.table.variable, rows)
        self._sampler = Sampler(self.table.names, self._loader(self._history.variable), len(rows), seed)
        self._filled = cache(self._loader(self._history.filled))
        self._news = cache(self._loader(self._history.news))
        self._backgrounds: LRUCache = LRUCache(8)
        self._earlier: LRUCache = LRUCache(2**22, lambda variable: len(variable.values) + 16)
        self._averages = cache(lambda level: Averages(self, level, partial(tester_for, test=test, seed=seed)))
        self.varies_between = cache(self._varies_between)
        """`UNITS` or `PERIODS` for a variable that differs between those alone; else empty."""

    @property
    def background(self) -> Background:
        return self._history.background

    def bias(self, names: Iterable[str]) -> float:
        """The dependence that a true claim about these variables can show in a short panel. Persistence adds to it."""
        if not self.background.bias:
            return 0.0
        persistence = max((self._history.persistence(name) for name in names if name not in self._texts), default=0)
        return round(min(self.background.bias * (1 + persistence**2), 0.5), 2)

    def test_all(
        self, claims: Iterable[Claim], once: bool = False, cancelled: Callable[[], bool] = lambda: False
    ) -> list[IndependenceResult]:
        claims = list(claims)
        within = [claim for claim in claims if not self._level(claim)]
        found = dict(zip(within, super().test_all(within, once, cancelled), strict=True))
        return [found.get(claim) or self._averages(self._level(claim)).test(claim) for claim in claims]

    def slopes(self, effect: str, given: tuple[str, ...]) -> np.ndarray:
        """Of a straight-line fit beyond the background, in the columns' units."""
        gaps = self._sampler.gaps([effect, *given])
        left = self._background(gaps).take_out(np.array([self._variable(n, gaps).values for n in (effect, *given)]))
        return np.linalg.lstsq(left[1:].T, left[0])[0]

    def dependence(self, x: str, y: str, given: Iterable[str] = ()) -> Dependence:
        """Either may be the effect, so the past of each that is in the present is taken out."""
        later, earlier = sorted((x, y), key=lambda name: split_lag(name)[1])
        claim = Claim(later, earlier, tuple(sorted(given)))
        if (level := self._level(claim)) and isinstance(moved := self._averages(level).moved(claim), Claim):
            plot = self._averages(level).tester.dependence(*(moved[:2] if claim.x == x else moved[1::-1]), moved.given)
            return replace(plot, note=f"Each point is the average of one of the {level}. {plot.note}".strip())
        first, second = self._setting(claim.given, *claim[:2]), self._setting(claim.given, *claim[1::-1])
        given = tuple(sorted({*first.given, *second.given}))
        both = Setting(given, self._sampler.gaps({*given, x, y}), (*first.past, *second.past))
        return self._plotted(x, y, claim.given, both, self.test_all([claim])[0])

    def serial_correlation(self, name: str) -> float:
        """None is left unaccounted for where there is a time; with units alone, the rows have no order."""
        return 0.0

    def absorbed(self, name: str) -> bool:
        """The background leaves nothing of it, and no average can stand in."""
        variable = self._variable(name, gaps := self._sampler.gaps([name]))
        return (
            variable.levels > 1 and not self.varies_between(name) and self._background(gaps).explains(variable.standard)
        )

    @staticmethod
    def _loader(load: Callable[[str, int], Variable]) -> Callable[[str], Variable]:
        return lambda name: replace(load(*split_lag(name)), name=name)

    def _events(self, variable: Variable) -> int:
        """Its own past is held fixed, so a column that steps now and then shows something only when it steps."""
        if not self.timeline.max_lag or self.varies_between(variable.name) == UNITS:
            return super()._events(variable)
        steps = (values := self.table.values(variable.name)) - self.timeline.lagged(values, 1)
        return min(super()._events(variable), int(np.count_nonzero(steps[np.isfinite(steps)])) or len(values))

    def _key(self, claim: Claim) -> Claim:
        return Claim(claim.x, claim.y, tuple(sorted(claim.given)))

    def _setting(self, given: tuple[str, ...], *tested: str) -> Setting:
        """The effect's last value may act through a curve; those before it, as straight lines."""
        super()._setting(given, *tested)
        lags = range(0 if split_lag(tested[0])[1] else self.timeline.max_lag)
        own = [lag_name(tested[0], lag + 1) for lag in lags]
        given = tuple(sorted({*given, *own[:1]}.difference(tested)))
        present = [name for name in tested if not split_lag(name)[1]]
        past = tuple(name for name in own if name not in (*given, *tested))
        return Setting(given, self._sampler.gaps([*given, *present]), past, tested[0] if own else "")

    def _variable(self, name: str, gaps: Gaps) -> Variable:
        return self._earlier_variable(name, gaps) if split_lag(name)[1] else super()._variable(name, gaps)

    @cachedmethod(lambda self: self._earlier, lock=lambda self: self._lock)
    def _earlier_variable(self, name: str, gaps: Gaps) -> Variable:
        return self._filled(name).taken(self._sampler.rows(gaps)[0])

    def _tested(self, variable: Variable, setting: Setting) -> Variable:
        if not setting.effect or setting.effect == split_lag(variable.name)[0] or variable.unordered:
            return variable
        return self._news(variable.name).taken(self._sampler.rows(setting.gaps)[0])

    def _background(self, gaps: Gaps) -> Background:
        """Lags of different variables mostly rule out the same rows."""
        rows = self._sampler.rows(gaps)[0]
        with self._lock, one_blas_thread():
            if (key := rows.tobytes()) not in self._backgrounds:
                self._backgrounds[key] = Background(self._history.timeline.taken(rows))
            return self._backgrounds[key]

    def _new_basis(self, setting: Setting) -> ConditioningBasis:
        background, past = self._background(setting.gaps), (self._variable(n, setting.gaps) for n in setting.past)
        return ConditioningBasis(self._conditions(setting), len(background.leverage), background, past)

    def _spent(self, setting: Setting) -> int:
        rows = len(self._sampler.rows(setting.gaps)[0])
        return round(self._background(setting.gaps).leverage.sum()) + len(setting.past) if rows else 0

    def _flaw(self, variable: Variable) -> str:
        name = split_lag(variable.name)[0]
        if name in self._texts or not (flaw := super()._flaw(variable)):
            return f"{name} is free text." if name in self._texts else self._calendar_flaw(name)
        return flaw

    @cached_property
    def _calendar_flaw(self) -> Callable[[str], str]:
        return cache(lambda name: f"{name} follows the calendar or the unit exactly." * self.absorbed(name))

    def _sampled(self, gaps: Gaps) -> bool:
        return len(self._history.timeline.periods) < self.table.rows

    def _varies_between(self, name: str) -> str:
        values = self.table.values(name)
        if constant_within(values, self.timeline.units):
            return UNITS
        return PERIODS if self.background.shocks and constant_within(values, self.timeline.periods) else ""

    def _level(self, claim: Claim) -> str:
        return max(self.varies_between(split_lag(name)[0]) for name in claim[:2])


def tester_for(table: Table, test: str = "fast", seed: int = 0) -> IndependenceTester:
    return (SeriesTester if table.timeline else IndependenceTester)(table, test, seed)
