"""One variable predicted from others, with draws of the coefficients that carry the fit's uncertainty."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..formulas.exact import EXACT
from ..sampler import thinned
from .selection import Selection, errors_of
from .solving import Family, Solution, mean_of, solve
from .terms import Columns, Term, TermBuilder, inputs_of, times

DRAWS = 64
"""Draw 0 is the best fit; draws 1 to `DRAWS` are as plausible as the data allow."""
_ROWS_TO_CHOOSE, _ROWS_TO_CHOOSE_EAGERLY = 5_000, 20_000
_MOST_TERMS, _MOST_PRODUCTS = 60, 6
_BEYOND = 3  # how far, in logarithms, a multiplicative fit may stray from what it has seen
_FARTHEST_DRAW = 1.5  # and a draw from the best fit


def standard_draws(size: int, random: np.random.Generator) -> np.ndarray:
    """A column for each draw. Their covariance is exactly the identity, so a linear answer depends on no seed."""
    normal = random.standard_normal((DRAWS, size))
    if size < DRAWS:
        normal = np.linalg.qr(normal - normal.mean(axis=0))[0] * np.sqrt(DRAWS)
    return np.hstack([np.zeros((size, 1)), normal.T])


@dataclass(frozen=True, eq=False)
class Regression:
    basis: TermBuilder
    terms: list[Term]
    family: Family
    coefficients: np.ndarray
    """A column for each draw."""
    centre: float
    scale: float
    limits: tuple[float, float]
    errors: np.ndarray
    """Of each row, had it been left out."""
    explained: float
    exact: bool

    @property
    def straight(self) -> bool:
        return all(len(term) == 1 and term[0][1] in ("line", "level") for term in self.terms)

    @property
    def form(self) -> str:
        if self.exact:
            return "exact formula"
        if self.family in ("gamma", "poisson"):
            return "multiplicative"
        if any(len(inputs_of(term)) > 1 for term in self.terms):
            return "causes interact"
        if self.terms and all(term[0][1] == "level" for term in self.terms):
            return "average of each level"
        if any(term[0][1] == "step" for term in self.terms):
            return "steps"
        return "straight line" if self.straight else "curve"

    def tells_apart(self, place: int) -> bool:
        """Whether each value of this input has an effect of its own, as a code needs."""
        steps = {term for term in self.terms if len(term) == 1 and term[0][:2] == (place, "step")}
        return len(steps) >= self.basis.distinct(place) - 2

    def predict(self, columns: Columns, draw: int = 0, known: dict | None = None) -> np.ndarray:
        """The columns may have any one shape. ``known`` keeps their curves between calls on the same columns."""
        known = {} if known is None else known
        linear = self._linear(columns, draw, known)
        if draw and self.family in ("gamma", "poisson"):  # or one lonely row's draw would swamp an average
            best = self._linear(columns, 0, known)
            linear = linear.clip(best - _FARTHEST_DRAW, best + _FARTHEST_DRAW)
        return self._mean(linear)

    def _linear(self, columns: Columns, draw: int, known: dict) -> np.ndarray:
        first, *weights = self.coefficients[:, draw]
        linear = np.full(columns[0].shape, first)
        for weight, column in zip(weights, self.basis.columns(self.terms, columns, known), strict=True):
            linear += weight * column
        return linear

    def predictions(self, columns: Columns) -> np.ndarray:
        """A column for each draw."""
        return self._mean(self.basis.design(self.terms, columns, len(columns[0])) @ self.coefficients)

    def _mean(self, linear: np.ndarray) -> np.ndarray:
        bounded = linear if self.family == "linear" else linear.clip(*self.limits)
        return self.centre + self.scale * mean_of(self.family, bounded)


@dataclass(frozen=True)
class Fitter:
    random: np.random.Generator
    checkpoint: Callable[[], None]
    bends: bool = False
    """Whether to look for maxima, thresholds and codes too, which takes longer."""

    def fit(
        self,
        columns: Columns,
        levelled: Sequence[bool],
        y: np.ndarray,
        binary: bool = False,
        eager: bool = False,
        also: Sequence[Term] = (),
    ) -> Regression:
        """No cell may be missing. An ``eager`` fit errs towards too many terms; ``also`` are taken in any case."""
        basis = TermBuilder(columns, levelled)
        rows = thinned(np.arange(len(y)), _ROWS_TO_CHOOSE_EAGERLY if eager else _ROWS_TO_CHOOSE)
        # A response that is never negative keeps its zero, so that it can be fitted as a product.
        centre = 0.0 if y.min() >= 0 else float(y.mean())
        scale = 1.0 if binary else float(np.abs(y - centre).mean()) or 1.0
        unit = (y - centre) / scale
        selection = Selection(basis, [column[rows] for column in columns], unit[rows], self.checkpoint, self.bends)
        form = selection.best(binary, eager)
        terms, family, solution = form.terms, form.family, form.solution
        if family == "gamma" and unit.min() <= 0:
            family = "poisson"
        elif family != "linear" and unit.min() < 0:
            family = "linear"
        if eager and np.mean((unit[rows] - solution.means) ** 2) > EXACT * unit.var():
            room = min(_MOST_TERMS, (2 * min(y.sum(), len(y) - y.sum()) if binary else len(y)) / 6)
            wanted = list(dict.fromkeys([*terms, *also]))
            terms = wanted if len(wanted) <= room else terms
            if family != "linear" or terms != basis.mains():
                terms = _generous(basis, terms, len(columns), room)
        design = basis.design(terms, columns, len(y))
        if len(rows) < len(y) or terms != form.terms:
            solution = solve(design, unit, family, solution.coefficients)
        return self._drawn(basis, terms, family, centre, scale, design, unit, solution)

    def refit(self, like: Regression, columns: Columns, levelled: Sequence[bool], y: np.ndarray) -> Regression:
        """The same terms on other rows, which saves the search. Each further column adds a line and a curve."""
        own = like.basis.size
        basis, terms = like.basis.widened(columns[own:], levelled[own:]), list(like.terms)
        for place in range(own, basis.size):
            terms += [*basis.main(place), *itertools.chain(*basis.curves(place)[1:2])]
        design, unit = basis.design(terms, columns, len(y)), (y - like.centre) / like.scale
        solution = solve(design, unit, like.family)
        return self._drawn(basis, terms, like.family, like.centre, like.scale, design, unit, solution)

    def _drawn(
        self,
        basis: TermBuilder,
        terms: list[Term],
        family: Family,
        centre: float,
        scale: float,
        design: np.ndarray,
        unit: np.ndarray,
        solution: Solution,
    ) -> Regression:
        root, errors, linear = solution.root_covariance(), errors_of(solution, unit), design @ solution.coefficients
        draws = solution.coefficients[:, None] + root @ standard_draws(root.shape[1], self.random)
        exact = bool(np.mean((unit - solution.means) ** 2) <= EXACT * unit.var())
        limits = (-60.0, 60.0) if exact or family == "logit" else (linear.min() - _BEYOND, linear.max() + _BEYOND)
        explained = 1.0 if exact else float(np.clip(1 - np.mean(errors**2) / (unit.var() or 1), 0, 1))
        return Regression(basis, terms, family, draws, centre, scale, limits, errors * scale, explained, exact)


def _generous(basis: TermBuilder, terms: list[Term], inputs: int, room: float) -> list[Term]:
    """The form that predicts best is too plain for an honest interval: it omits whatever bends are too faint to prove.

    So each chosen curve gets its next knots, every other input a curve, and the first input its products with them.
    """
    finer, bends = [], []
    for place in range(inputs):
        own, curves = {term for term in terms if all(factor[0] == place for factor in term)}, basis.curves(place)
        if len(own) > 1:
            finer += [curve for curve in curves[1:] if not own.issuperset(curve)][:1]
        bends += curves[:2]
    products = [times(basis.main(0), basis.main(place)) for place in range(1, min(inputs, _MOST_PRODUCTS))]
    for group in (*finer, *bends, *products):
        if len(wider := list(dict.fromkeys([*terms, *group]))) <= room:
            terms = wider
    return terms
