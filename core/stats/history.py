"""A sample of rows that have a time or a unit, with each variable's earlier values beside them."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import replace
from functools import cache, cached_property, lru_cache

import numpy as np

from .background import Background
from .sampler import thinned
from .timeline import Timeline
from .variable import FEW_LEVELS, Variable

_FEWEST_UNITS = 20
_MEMORY = 3
_FORETOLD = 0.1
"""A variable whose past explains less than this share of it is tested as it is."""


def drawn_rows(timeline: Timeline, rows: np.ndarray, most: int, seed: int) -> np.ndarray:
    """Up to ``most`` of the rows, by unit and time. Units stay whole where they can, and else share their periods."""
    rows = rows[np.lexsort((timeline.periods[rows], timeline.units[rows]))]
    for groups, fewest in ((timeline.units, _FEWEST_UNITS), (timeline.periods, 1)):
        if len(rows) > most:
            distinct = np.unique(groups[rows])
            rows = rows[np.isin(groups[rows], thinned(distinct, max(len(distinct) * most // len(rows), fewest), seed))]
    return thinned(rows, most, seed)


class History:
    """The earlier values come from the whole table, so a sample loses none."""

    def __init__(self, timeline: Timeline, load: Callable[[str], Variable], rows: np.ndarray) -> None:
        self.timeline = timeline.taken(rows)
        self._load: Callable[[str], Variable] = cache(load)
        self._earlier = cache(lambda lag: timeline.earlier(lag)[rows])
        self._filter = cache(self._autoregression)
        self._background_of = lru_cache(2)(lambda rows: Background(self.timeline.taken(np.frombuffer(rows, np.intp))))

    def variable(self, name: str, lag: int = 0) -> Variable:
        """Blank where that period has no value."""
        whole, rows = self._load(name), self._earlier(lag)
        return replace(whole, values=np.where(rows < 0, np.nan, whole.values[rows]))

    def filled(self, name: str, lag: int) -> Variable:
        """With a nearby earlier value in each blank. It is still the past, so it can fake no effect of the present."""
        variable = self.variable(name, lag)
        values = variable.values
        for other in (lag + 1, lag + 2, *range(lag - 1, 0, -1)):
            if (blank := np.isnan(values)).any():
                values[blank] = self.variable(name, other).values[blank]
        known = np.sort(values[np.isfinite(values)])
        return replace(variable, values=np.nan_to_num(values, nan=known[len(known) // 2] if len(known) else 0.0))

    def news(self, name: str, lag: int) -> Variable:
        """What the variable's own past did not foretell of its value ``lag`` periods ago. Unknown news is no news."""
        own, weights = self._filter(name)
        if not weights.any():
            return self.filled(name, lag)
        backs, units = range(lag, lag + len(weights) + 1), self.timeline.units
        now, *before = (own.filled(name, back).values for back in backs)
        news, known = now - weights @ before, np.isfinite([own.variable(name, back).values for back in backs]).all(0)
        if known.mean() < 0.5:
            return Variable(name, news)
        usual = np.bincount(units, news * known) / np.maximum(np.bincount(units, known), 1)
        return Variable(name, np.where(known, news, usual[units]))

    def persistence(self, name: str) -> float:
        """The share of a shock that the variable's own past carries into the next period."""
        return float(np.clip(self._filter(name)[1].sum(), 0, 1))

    @cached_property
    def background(self) -> Background:
        return Background(self.timeline)

    def _autoregression(self, name: str) -> tuple["History", np.ndarray]:
        """On the scale that fits best. Where growth multiplies a rhythm, only logarithms take that rhythm out."""
        whole, fits = self._load(name), []
        known = np.isfinite(whole.values)
        for scaled, unit in _scales(whole.taken(np.flatnonzero(known))):
            values = whole.values.copy()
            values[known] = scaled
            own = self._with(Variable(name, values))
            weights, left = own._weights(name)
            fits.append((round(left * unit, 9), own, weights))
        return min(fits, key=lambda fit: fit[0])[1:]

    def _weights(self, name: str) -> tuple[np.ndarray, float]:
        """Those of the variable's last few values, and the spread of what they leave."""
        backs = range(min(_MEMORY, self.timeline.max_lag + 1) + 1)
        # A filled blank is a leap beside the steps of a smooth series, and would spoil the weights.
        known = np.isfinite([self.variable(name, back).values for back in backs]).all(0)
        rows = np.flatnonzero(known | (known.mean() < 0.5))
        values = np.array([self.filled(name, back).values[rows] for back in backs])
        now, *before = self._background_of(rows.tobytes()).take_out(values)
        weights = np.linalg.lstsq(np.transpose(before), now)[0]
        return weights * (np.var(weights @ before) > _FORETOLD * np.var(now)), float(np.std(now - weights @ before))

    def _with(self, variable: Variable) -> "History":
        changed = copy(self)
        changed._load = lambda _: variable
        return changed


def _scales(variable: Variable) -> Iterator[tuple[np.ndarray, float]]:
    """The values on each scale worth trying, with the typical size of its unit in standard deviations."""
    if not len(variable.values):
        yield variable.values, 1.0
        return
    yield variable.tamed, variable.tamed_unit
    if variable.levels > FEW_LEVELS and 0 < 2 * variable.distinct[0] < variable.distinct[-1]:
        logarithms = np.log(variable.values)
        yield logarithms, float(np.exp(logarithms.mean())) / variable.spread


def constant_within(values: np.ndarray, groups: np.ndarray) -> bool:
    """Whether the values differ between the groups, and within none."""
    known = np.isfinite(values)
    values, groups = values[known], groups[known]
    example = np.zeros(groups.max(initial=0) + 1)
    example[groups] = values
    return bool((example[groups] == values).all() and np.ptp(values) > 0) if len(values) else False
