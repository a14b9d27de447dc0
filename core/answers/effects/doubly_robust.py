"""The effect of a cause with levels, by cross-fitted augmented inverse probability weighting.

One model predicts the outcome under each level, and another each row's chance of that level. The errors of the first,
weighted by the second, correct it. The estimate is right if either is, and its interval holds though both are learnt
(Chernozhukov et al., 2018).
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from ...stats import thinned
from ...wording import counted, listed
from ..context import QueryContext
from ..questions import Among
from ..results import Dose, MechanismFit, Value
from ..shapley import Z95
from .inference import at_least, difference_of_chances, uncertainty_of
from .learners import WOBBLE_ROWS, CrossFit, Features, Model
from .overlap import comparable_rows, overlap_of, who
from .study import Estimate, Inestimable, Study

_FEWEST_IN_ARM, _FEW_IN_ARM, _MOST_ARMS = 3, 15, 8
_FEW_EVENTS, _EVENTS_FOR_NORMAL = 10, 20
_ALONE_NOTABLY, _ALONE_MOSTLY = 0.1, 0.5


def doubly_robust(context: QueryContext, study: Study, among: Among) -> Estimate:
    fit = _Fit(context, study)
    estimate = fit.estimate(among)
    if among == "comparable" or fit.alone_share(among) <= _ALONE_NOTABLY:
        return estimate
    other = fit.estimate("treated" if fit.alone_share("treated") <= _ALONE_NOTABLY else "comparable")
    return replace(estimate, instead=other)


class _Fit:
    """Arm 0 is the level moved from and arm 1 the level moved to; the other levels follow."""

    def __init__(self, context: QueryContext, study: Study) -> None:
        cause, ends = study.contrast.cause, study.contrast.ends
        assert ends
        self._study, self._checkpoint = study, context.watcher.checkpoint
        self._codes = [*ends, *sorted(set(study.x).difference(ends))]
        self._arms = (study.x[:, None] == self._codes).argmax(axis=1)
        self._sizes = np.bincount(self._arms, minlength=2)
        for code, size in zip(ends, self._sizes, strict=False):
            if size < _FEWEST_IN_ARM:
                raise Inestimable(f"too few usable rows have {cause.name} {cause.written(code)}")
        self._outcomes, self._assignments = None, dict[int, CrossFit]()
        if study.names:
            features = study.features.with_arms(self._arms, len(self._codes))
            self._outcomes = CrossFit(features, study.y, study.folds, study.binary, self._checkpoint, not study.quick)
        self._expected = [self._under(0), self._under(1)]
        chances = self._chances(1)
        self._propensity = np.array([1 - chances if len(self._codes) == 2 else self._chances(0), chances])
        # A row has no counterpart where one of the two levels is both rare and far rarer than usual.
        self._floors = np.minimum(0.02, self._sizes[:2, None] / len(study.y) / 20)
        self._lacks = self._propensity < self._floors
        if self._lacks.any(axis=0).mean() > 0.98:
            raise Inestimable(
                f"{cause.name} is fixed by {listed(study.names)} in these rows, so their effects cannot be told apart"
            )

    def _with_arm(self, arm: int) -> Features:
        return self._study.features.with_arms(np.full(len(self._arms), arm), len(self._codes))

    def _under(self, arm: int) -> np.ndarray:
        if self._outcomes is None:
            return np.full(len(self._arms), self._study.y[self._arms == arm].mean())
        return self._outcomes.predict(self._with_arm(arm))

    def _chances(self, arm: int) -> np.ndarray:
        study, had = self._study, 1.0 * (self._arms == arm)
        if not study.names:
            return np.full(len(had), had.mean())
        trees = arm < 2 and not study.quick
        self._assignments[arm] = CrossFit(study.features, had, study.folds, True, self._checkpoint, trees)
        return self._assignments[arm].chances()

    @cached_property
    def _comparable(self) -> np.ndarray:
        return comparable_rows(self._propensity) & ~self._lacks.any(axis=0)

    def _population(self, among: Among) -> np.ndarray:
        if among == "comparable":
            return self._comparable
        return self._arms == 1 if among == "treated" else np.ones(len(self._arms), bool)

    def _alone(self, among: Among) -> np.ndarray:
        return self._population(among) & (self._lacks[0] if among == "treated" else self._lacks.any(axis=0))

    def alone_share(self, among: Among) -> float:
        return float(self._alone(among).sum() / self._population(among).sum())

    def _weights(self, among: Among) -> np.ndarray:
        """For each of the two arms, what makes its rows resemble the population."""
        had, floored = self._arms == np.arange(2)[:, None], np.maximum(self._propensity, self._floors)
        if among == "treated":
            return had * np.array([self._propensity[1] / floored[0], np.ones(len(self._arms))])
        return had * self._population(among) / floored

    def _mean(self, expected: np.ndarray, population: np.ndarray, weights: np.ndarray) -> tuple[float, np.ndarray]:
        """One arm's average outcome in the population, and each row's influence on it."""
        shares, weights, errors = population / population.sum(), weights / weights.sum(), self._study.y - expected
        plain, correction = shares @ expected, weights @ errors
        return plain + correction, shares * (expected - plain) + weights * (errors - correction)

    def _effect(self, among: Among, rows: np.ndarray) -> tuple[Value, np.ndarray]:
        study, population, weights = self._study, self._population(among) & rows, self._weights(among) * rows
        if np.count_nonzero(weights, axis=1).min() < _FEWEST_IN_ARM:
            raise Inestimable("too few rows of the two groups can be compared")
        (low, from_low), (high, from_high) = (self._mean(self._expected[a], population, weights[a]) for a in (0, 1))
        influence, lever = from_high - from_low, weights[1] / weights[1].sum() - weights[0] / weights[0].sum()
        groups = None if study.groups is None else study.groups[rows]
        value = uncertainty_of(influence[rows], lever[rows], groups).around(high - low)
        if study.binary and self._events(weights).min() < _EVENTS_FOR_NORMAL:
            exact = difference_of_chances(np.array([low, high]), list(weights))
            wider = replace(exact, low=min(exact.low, value.low), high=max(exact.high, value.high))
            value = exact if groups is None else wider
        value = at_least(value, self._remainders[among])
        if (share := (alone := self._alone(among) & rows).sum() / population.sum()) > 0.02:
            guess = Z95 * share * self._extrapolation(alone)
            below, above = np.hypot([value.value - value.low, value.high - value.value], guess).tolist()
            value = Value("", value.value, value.value - below, value.value + above)
        low, high = sorted(end / study.contrast.units for end in (value.low, value.high))
        return Value("", value.value / study.contrast.units, low, high), influence / study.contrast.units

    @cached_property
    def _remainders(self) -> dict[Among, float]:
        """The error that is left where both models miss the same thing: the product of their two errors."""
        if not self._outcomes:
            return dict.fromkeys(("all", "treated", "comparable"), 0.0)
        rows = thinned(np.arange(len(self._arms)), WOBBLE_ROWS)
        chances = {arm: fit.wobble(self._study.features.taken(rows)) for arm, fit in self._assignments.items()}
        low, high = (
            self._outcomes.wobble(self._with_arm(arm).taken(rows))
            * np.minimum(chances.get(arm, chances[1]) / self._propensity[arm, rows].clip(self._floors[arm]), 1)
            for arm in (0, 1)
        )
        inside = self._comparable[rows]
        return {
            "all": float(np.mean(low + high)),
            "treated": float(low.mean() / np.mean(self._arms == 1)),
            "comparable": float((low + high) @ inside / max(inside.sum(), 1)),
        }

    def _events(self, weights: np.ndarray) -> np.ndarray:
        """In each arm, the count of its rarer outcome."""
        return np.array([np.bincount(self._study.y[weight > 0].astype(int), minlength=2).min() for weight in weights])

    @cached_property
    def _guesses(self) -> np.ndarray:
        """Each row's effect by each fold's curves, and last by trees, which stay level beyond the data."""
        assert self._outcomes
        low, high = self._with_arm(0), self._with_arm(1)
        ways = [(model, Model.by_curves) for model in self._outcomes.models]
        ways.append((self._outcomes.with_trees(0), Model.by_trees))
        return np.array([way(model, high) - way(model, low) for model, way in ways])

    def _extrapolation(self, alone: np.ndarray) -> float:
        """The doubt about the effect in rows with no counterpart, where no error of a model can be seen and mended."""
        by_curves, by_trees = self._guesses[:-1, alone], self._guesses[-1, alone]
        jackknife = (len(by_curves) - 1) * by_curves.mean(axis=1).var()
        # Row by row, since two ways of guessing can agree on average by luck. Both can miss a bend that noise hides.
        disagreement = np.abs(by_curves.mean(axis=0) - by_trees).mean()
        return float(np.sqrt(jackknife + max(disagreement, self._errors.std() / 2) ** 2))

    @cached_property
    def _errors(self) -> np.ndarray:
        y = self._study.y
        return y - (
            self._outcomes.predict() if self._outcomes else (np.bincount(self._arms, y) / self._sizes)[self._arms]
        )

    def estimate(self, among: Among) -> Estimate:
        study, population, weights = self._study, self._population(among), self._weights(among)
        cause, outcome = study.contrast.cause, study.contrast.outcome
        value, influence = self._effect(among, np.ones(len(study.y), bool))
        whom, warnings, unanswerable = "", [], ""
        if among == "treated":
            whom = (
                f"among the {counted(int(population.sum()), 'row')} with {cause.name} {cause.written(self._codes[1])}"
            )
        elif among == "comparable":
            whom = f"among the {counted(int(population.sum()), 'row')} that can be compared{who(study, population)}"
        if (share := self.alone_share(among)) > _ALONE_NOTABLY:
            alone = (
                f"{share:.0%} of {'them' if among == 'treated' else 'the rows'} have no counterpart in the other group"
            )
            guess = Z95 * share * self._extrapolation(self._alone(among)) / abs(study.contrast.units)
            if share > _ALONE_MOSTLY or guess > max(abs(value.value) / 2, study.y.std() / 10):
                unanswerable = alone
            warnings.append(f"{alone}, so this is partly extrapolated.")
        for arm in (0, 1):
            rows, named = weights[arm] > 0, f"with {cause.name} {cause.written(self._codes[arm])}"
            if study.binary and self._events(weights)[arm] < _FEW_EVENTS:
                had = int(study.y[rows].sum())
                warnings.append(
                    f"There are few events: {outcome.name} is “{outcome.level}” in {had:,} of the "
                    f"{counted(int(rows.sum()), 'row')} {named}."
                )
            elif rows.sum() < _FEW_IN_ARM:
                warnings.append(f"There are only {counted(int(rows.sum()), 'row')} {named}.")
        return Estimate(
            study,
            value,
            lambda rows: self._effect(among, rows)[0],
            influence,
            (self._propensity[1] if among == "treated" else population) * 1.0,
            lambda: self._curve(among),
            self._fits(),
            linear=not study.names,
            overlap=overlap_of(study, self._propensity, weights) if study.names else None,
            warnings=tuple(warnings),
            whom=whom,
            unanswerable=unanswerable,
            among=among,
        )

    def _fits(self) -> tuple[MechanismFit, ...]:
        explained = float(np.clip(1 - np.mean(self._errors**2) / (self._study.y.var() or 1), 0, 1))
        form = "flexible learners" if self._outcomes else "average of each level"
        return (MechanismFit(self._study.contrast.outcome.name, form, explained),)

    def _curve(self, among: Among) -> tuple[Dose, ...]:
        study, arms = self._study, dict(enumerate(zip(self._expected, self._weights(among), strict=True)))
        for arm in range(2, len(self._codes) if among == "all" and len(self._codes) <= _MOST_ARMS else 0):
            if self._sizes[arm] >= _FEW_IN_ARM:
                arms[arm] = self._under(arm), (self._arms == arm) / self._chances(arm).clip(self._floors.min())
        doses, limits = [], (0, 1) if study.contrast.outcome.level else (-np.inf, np.inf)
        for arm in sorted(arms, key=self._codes.__getitem__):
            mean, influence = self._mean(arms[arm][0], self._population(among), arms[arm][1])
            value = uncertainty_of(influence, arms[arm][1], study.groups).around(mean)
            figures = np.clip((value.value, value.low, value.high), *limits).tolist()
            doses.append(Dose(study.contrast.cause.setting(self._codes[arm]), *figures))
        return tuple(doses)
