"""The columns that a regression may be built from: lines, levels, curves and their products.

Curves are natural cubic splines, which go on as straight lines beyond the data. Their knots are nested, so a richer
curve only adds columns to a plainer one.
"""

import itertools
from collections.abc import Iterator, Sequence
from functools import reduce
from math import prod

import numpy as np

from ..basis import natural_spline
from ..variable import Variable

Factor = tuple[int, str, float]
"""Which input, which shape of it, and the shape's level, knot or threshold; or the inputs that it is `among`."""
Term = tuple[Factor, ...]
Columns = Sequence[np.ndarray]

_KNOTS = ((0.5,), (0.2, 0.8), (0.08, 0.35, 0.65, 0.92), (0.04, 0.14, 0.27, 0.42, 0.58, 0.73, 0.86, 0.96))
_MOST_INTERACTING = 6
_WIDEST_PRODUCT = 30
_EXTREMES = {"largest": np.maximum, "smallest": np.minimum}


class _Input:
    """The scales of one predictor, fixed by the rows that it was fitted on."""

    def __init__(self, variable: Variable) -> None:
        values, levelled, distinct, counts = variable.values, variable.nominal, variable.distinct, variable.counts
        self.levelled, self.distinct = levelled, len(distinct)
        self.levels = np.delete(distinct, counts.argmax()).tolist() if levelled else []
        self.has_log = not levelled and self.distinct > 2 and distinct[0] >= 0
        self._centre, self._spread = values.mean(), variable.spread
        self._lowest, self._highest = distinct[0], distinct[-1]
        self._on_log = False
        self.knots: list[list[float]] = []
        if self.has_log:
            self._offset = 0.0 if distinct[0] > 0 else float(np.quantile(values[values > 0], 0.25))
            logs = np.log(values + self._offset)
            self._log_centre, self._log_spread = logs.mean(), logs.std() or 1.0
            self._on_log = abs(Variable("", logs).skewness) + 1 < abs(variable.skewness)
        if not levelled and self.distinct > 3:
            # A value that fills much of the column must not draw every knot to itself.
            weights = np.minimum(counts, len(values) / 10)
            shares, scale = (weights.cumsum() - weights / 2) / weights.sum(), self._curve_scale(distinct)
            self._ends = np.interp((0.005, 0.995), shares, scale)
            ladder = itertools.accumulate(np.interp(step, shares, scale).tolist() for step in _KNOTS)
            self.knots = [knots for knots in ladder if len(knots) + 2 <= self.distinct]

    def _curve_scale(self, x: np.ndarray) -> np.ndarray:
        return self.shaped("log" if self._on_log else "line", 0, x)

    def shaped(self, shape: str, at: float, x: np.ndarray) -> np.ndarray:
        if shape == "level":
            return (x == at).astype(float)
        if shape == "step":
            return (x > at).astype(float)
        if shape == "line":
            return (x - self._centre) / self._spread
        if shape == "log":  # below the data it goes on along its tangent, for a while
            lowest = self._lowest + self._offset
            below = np.clip(x - self._lowest, -3 * lowest, 0) / lowest
            return (np.log(np.maximum(x + self._offset, lowest)) + below - self._log_centre) / self._log_spread
        if shape == "square":  # which also goes on straight
            inside = self.shaped("line", 0, np.clip(x, self._lowest, self._highest))
            return inside * (2 * self.shaped("line", 0, x) - inside)
        return natural_spline(self._curve_scale(x), at, *self._ends)


class TermBuilder:
    def __init__(self, columns: Columns, levelled: Sequence[bool]) -> None:
        self._inputs = [_Input(Variable("", column, flag)) for column, flag in zip(columns, levelled, strict=True)]
        self.size = len(self._inputs)

    def widened(self, columns: Columns, levelled: Sequence[bool]) -> "TermBuilder":
        """With more inputs after its own."""
        wider = TermBuilder(columns, levelled)
        wider._inputs, wider.size = [*self._inputs, *wider._inputs], self.size + wider.size
        return wider

    def columns(self, terms: Sequence[Term], values: Columns, known: dict | None = None) -> Iterator[np.ndarray]:
        """``known`` keeps the factors between calls on the same values."""
        known = {} if known is None else known
        for term in terms:
            for factor in set(term).difference(known):
                place, shape, at = factor
                if shape in _EXTREMES:
                    extreme = reduce(_EXTREMES[shape], (values[rival] for rival in inputs_of((factor,))))
                    known[factor] = self._inputs[place].shaped("line", 0, extreme)
                else:
                    known[factor] = self._inputs[place].shaped(shape, at, values[place])
            yield prod((known[factor] for factor in term[1:]), start=known[term[0]])

    def design(self, terms: Sequence[Term], values: Columns, rows: int, known: dict | None = None) -> np.ndarray:
        return np.array([np.ones(rows), *self.columns(terms, values, known)]).T

    def main(self, place: int, log: bool = False) -> list[Term]:
        """An input's plainest terms."""
        source = self._inputs[place]
        if source.levelled or source.distinct < 2:
            return [((place, "level", level),) for level in source.levels]
        return [((place, "log" if log and source.has_log else "line", 0.0),)]

    def distinct(self, place: int) -> int:
        return self._inputs[place].distinct

    def mains(self, log: bool = False) -> list[Term]:
        return [term for place in range(len(self._inputs)) for term in self.main(place, log)]

    def curves(self, place: int) -> list[list[Term]]:
        """Plainest first."""
        return [[((place, "knot", knot),) for knot in knots] for knots in self._inputs[place].knots]

    def extensions(self, strongest_first: Sequence[int], log: bool) -> Iterator[list[Term]]:
        """The groups of terms that might be added to the main ones."""
        for place, source in enumerate(self._inputs):
            if not source.levelled and source.distinct > 2:
                yield [((place, "square", 0.0),)]
                yield self.main(place, not log)
                yield from self.curves(place)
        leading = strongest_first[:_MOST_INTERACTING]
        mains = {place: self.main(place, log) for place in leading}
        bent = {place: [*mains[place], *itertools.chain(*self.curves(place)[1:2])] for place in leading}
        products = []
        for a, b in itertools.combinations(leading, 2):
            sides = ((mains[a], mains[b]), (mains[a], bent[b]), (bent[a], mains[b]), (bent[a], bent[b]))
            products += [times(*pair) for pair in sides]
        for trio in itertools.combinations(leading[:4], 3):
            a, b, c = trio
            pairs = [term for x, y in itertools.combinations(trio, 2) for term in times(mains[x], mains[y])]
            products.append([*pairs, *times(times(mains[a], mains[b]), mains[c])])
        yield from map(list, dict.fromkeys(tuple(group) for group in products if len(group) <= _WIDEST_PRODUCT))


def among(places: Sequence[int]) -> int:
    """Several inputs as one number, with a bit for each."""
    return sum(1 << place for place in places)


def inputs_of(term: Term) -> set[int]:
    bits = [int(at) if shape in _EXTREMES else 1 << place for place, shape, at in term]
    return {place for each in bits for place in range(each.bit_length()) if each >> place & 1}


def times(left: Sequence[Term], right: Sequence[Term]) -> list[Term]:
    return [tuple(sorted((*a, *b))) for a in left for b in right]
