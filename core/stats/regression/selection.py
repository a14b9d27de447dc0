"""Choosing a regression's form: start from straight lines, and add the terms that predict unseen rows better."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..formulas.exact import EXACT
from .bends import Bends
from .solving import Family, Solution, solve, whitener
from .terms import Columns, Term, TermBuilder

_ROWS_PER_TERM = 8
_MOST_STEPS = 16
_LOG_MUST_WIN_BY = 8


@dataclass(frozen=True, eq=False)
class RegressionForm:
    family: Family
    terms: list[Term]
    solution: Solution
    log_inputs: bool = False


def errors_of(solution: Solution, y: np.ndarray) -> np.ndarray:
    """Each row's error had it been left out, in the units of ``y``."""
    pulled = np.divide(solution.left_out(), solution.residuals, np.ones(len(y)), where=solution.residuals != 0)
    return (y - solution.means) * pulled


class Selection:
    def __init__(
        self, basis: TermBuilder, columns: Columns, y: np.ndarray, checkpoint: Callable[[], None], bends: bool = False
    ) -> None:
        self._basis, self._columns, self._y, self._checkpoint = basis, columns, y, checkpoint
        self._known: dict = {}
        self._bends = bends

    def best(self, binary: bool, eager: bool) -> RegressionForm:
        """``eager`` takes terms on weaker evidence, since a missing one biases an effect more than a spare one."""
        if binary:
            return self._grown(self._plain("logit"), eager)
        plain = self._plain("linear")
        linear = self._grown(plain, eager)
        if self._y.min() < 0 or self._exact(linear):
            return linear
        family: Family = "gamma" if self._y.min() > 0 else "poisson"
        log = min((self._plain(family, flag) for flag in (True, False)), key=lambda form: self._cost(form, form))
        if self._cost(log, log) > self._cost(plain, log):
            return linear
        log = self._grown(log, eager)
        return log if self._cost(log, log) + _LOG_MUST_WIN_BY < self._cost(linear, log) else linear

    def _design(self, terms: list[Term]) -> np.ndarray:
        return self._basis.design(terms, self._columns, len(self._y), self._known)

    def _plain(self, family: Family, log_inputs: bool = False) -> RegressionForm:
        terms = self._basis.mains(log_inputs)
        return RegressionForm(family, terms, solve(self._design(terms), self._y, family), log_inputs)

    def _exact(self, form: RegressionForm) -> bool:
        return bool(np.mean((self._y - form.solution.means) ** 2) <= EXACT * self._y.var())

    def _cost(self, form: RegressionForm, log: RegressionForm) -> float:
        """BIC on left-out errors, under whichever suits them best: an even spread, or one that grows with the mean."""
        squares, sizes, rows = errors_of(form.solution, self._y) ** 2, log.solution.means.clip(1e-6), len(self._y)
        fits = (rows * np.log(np.mean(squares / sizes**p) + 1e-300) + p * np.log(sizes).sum() for p in (0, 1, 2))
        return float(min(fits) + len(form.terms) * np.log(rows))

    def _grown(self, form: RegressionForm, eager: bool) -> RegressionForm:
        rows, sizes = len(self._y), np.zeros(len(self._columns))
        spreads = self._design(form.terms).std(axis=0)
        np.add.at(sizes, [term[0][0] for term in form.terms], (form.solution.coefficients * spreads)[1:] ** 2)
        sizes[:1] = np.inf  # the first input is the one that the question is about
        strongest = np.argsort(-sizes).tolist()
        groups = [(group, 0.0) for group in self._basis.extensions(strongest, form.log_inputs)]
        bends = Bends(self._basis, self._columns, strongest) if self._bends else None
        # A rare level carries little information, however many rows there are.
        room = (min(self._y.sum(), rows - self._y.sum()) * 2 if form.family == "logit" else rows) / _ROWS_PER_TERM
        for _ in range(_MOST_STEPS):
            if self._exact(form):
                break
            present, best, chosen = set(form.terms), 0.0, []
            found = bends.promising(form.terms, form.solution, form.family != "logit") if bends else ()
            for group, searched in (*groups, *found):
                new = [term for term in group if term not in present]
                if new and len(present) + len(new) <= max(room, 3):
                    price = 2 + len(new) / 2 if eager else 2 + len(new) * (np.log(rows) - 2)
                    if (gain := self._gain(form, new) - price - searched) > best:
                        best, chosen = gain, new
            if not chosen:
                break
            terms = [*form.terms, *chosen]
            solution = solve(self._design(terms), self._y, form.family, form.solution.coefficients)
            form = RegressionForm(form.family, terms, solution, form.log_inputs)
        return form

    def _gain(self, form: RegressionForm, terms: list[Term]) -> float:
        """How much better the left-out rows would be predicted, on the scale of a chi-square."""
        self._checkpoint()
        now = form.solution
        new = np.array(list(self._basis.columns(terms, self._columns, self._known))).T * now.root_weights[:, None]
        sizes = np.einsum("ij,ij->j", new, new)
        new -= now.orthonormal @ (now.orthonormal.T @ new)
        new = new @ whitener(new.T @ new, sizes * 100)
        pull = new.T @ now.residuals
        if form.family == "logit":  # a score test, with the observed spread where that is the larger
            spread = np.maximum(1, (new**2).T @ now.residuals**2)
            return float(np.sum(pull**2 / spread) - 2 * len(terms))
        after = now.left_out(now.residuals - new @ pull, np.einsum("ij,ij->i", new, new))
        return float(len(after) * np.log((np.sum(now.left_out() ** 2) + 1e-300) / (after @ after + 1e-300)))
