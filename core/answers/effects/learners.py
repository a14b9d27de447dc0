"""Cross-fitted predictions from scikit-learn: each row is predicted by a model that did not see it.

A model mixes a sparse sum of curves and products with boosted trees, by how well each predicts. The curves carry small
tables and go on sensibly beyond the data; the trees find the steps and interactions that nobody listed.
"""

import itertools
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import expit, logit

from ...stats import one_tree_thread, standardised, thinned
from ...stats.regression.terms import Columns, TermBuilder
from .interactions import columns_of, grown

FOLDS, WOBBLE_ROWS = 5, 3000
_MOST_MULTIPLIED, _MOST_ALWAYS_IN, _MOST_TERMS = 12, 20, 120
_PRICE_OF_A_TERM = 4
_MOST_TRAINED, _ROWS_FOR_TREES = 20_000, 300
_TREES_MUST_WIN_BY = 0.02
_MOST_TREE_LEVELS = 255
_SURE = 1e-6


@dataclass(frozen=True, eq=False)
class Features:
    raw: np.ndarray
    """Rows by variables, for the trees."""
    levelled: np.ndarray
    terms: np.ndarray
    """For the curves: lines and levels first, then bends and products."""
    always: int
    """How many of the first terms every fit takes."""

    def with_arms(self, arms: np.ndarray, count: int) -> "Features":
        """With a treatment's level, from 0. The first two levels may change every other term."""
        marks = (arms[:, None] == np.arange(count)).astype(np.float32)
        changed = [self.terms * (2 * marks[:, [arm]] - 1) for arm in range(1 if count == 2 else 2)]
        terms = np.hstack([4 * marks[:, 1:], self.terms, *changed])
        return Features(np.c_[self.raw, arms], np.append(self.levelled, True), terms, self.always + count - 1)

    def taken(self, rows: np.ndarray) -> "Features":
        return replace(self, raw=self.raw[rows], terms=self.terms[rows])


def features_of(columns: Columns, levelled: list[bool], rows: int) -> Features:
    basis, mains, bends, lines = TermBuilder(columns, levelled), [np.empty((rows, 0))], [], []
    for place in range(len(columns)):
        main = basis.design(basis.main(place), columns, rows)
        mains.append((main - main.mean(axis=0))[:, 1:] * (2 if levelled[place] else 1))
        lines += [standardised(main[:, 1]).clip(-3, 3)] if main.shape[1] == 2 else []
        for curve in basis.curves(place)[:3][-1:]:
            # Made orthogonal, each column adds a finer bend to those before it, and can be chosen on its own.
            axes, sizes = np.linalg.qr(np.hstack([main, basis.design(curve, columns, rows)[:, 1:]]))
            bends.append((axes * np.sign(sizes.diagonal()) * rows**0.5)[:, 2:][:, np.abs(sizes.diagonal()[2:]) > 1e-6])
    pairs = itertools.combinations(lines if len(lines) <= _MOST_MULTIPLIED else (), 2)
    terms = np.hstack([*mains, *bends, *(standardised(a * b)[:, None] for a, b in pairs)], dtype=np.float32)
    count = sum(main.shape[1] for main in mains)
    coded = [np.unique(c, return_inverse=True)[1] if flag else c for c, flag in zip(columns, levelled, strict=True)]
    raw = np.array(coded, float).reshape(len(columns), rows).T
    categorical = np.array(levelled, bool) & (raw.max(axis=0) < _MOST_TREE_LEVELS)
    return Features(raw, categorical, terms, count if count <= max(_MOST_ALWAYS_IN, rows / 100) else 0)


def folds_of(strata: np.ndarray, groups: np.ndarray | None) -> np.ndarray:
    """Rows, or whole groups, dealt out in the order of ``strata``, so that every fold gets its share of each."""
    codes = np.arange(len(strata)) if groups is None else np.unique(groups, return_inverse=True)[1]
    order = np.argsort(np.bincount(codes, strata) / np.bincount(codes), kind="stable")
    return (order.argsort() % FOLDS)[codes]


class Model:
    """Fitted to some rows. It predicts in two ways: by curves, with trees on their errors; and by trees alone."""

    def __init__(self, features: Features, y: np.ndarray, binary: bool) -> None:
        from sklearn.linear_model import LogisticRegression, RidgeCV

        self._binary, self._mean, self._spread = binary, y.mean(), y.std()
        self._terms = np.union1d(np.arange(features.always), _chosen(features.terms, y)).astype(int)
        self._products = grown(features.raw, features.levelled, features.terms[:, self._terms], y)
        self._curves = self._corrections = self._trees = None
        if (len(self._terms) or self._products) and self._spread:
            learner = LogisticRegression(solver="newton-cholesky") if binary else RidgeCV(np.logspace(-2, 2, 5))
            self._curves = learner.fit(self._design(features), y)

    def _design(self, features: Features) -> np.ndarray:
        return np.hstack([features.terms[:, self._terms], columns_of(self._products, features.raw)], dtype=float)

    def grow_trees(self, features: Features, y: np.ndarray) -> None:
        from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

        if len(y) < _ROWS_FOR_TREES or not self._spread or (self._binary and min(y.sum(), len(y) - y.sum()) < 10):
            return
        options: dict[str, Any] = {
            "learning_rate": 0.15,
            "max_iter": 300,
            "max_leaf_nodes": 8,
            "min_samples_leaf": 8,
            "early_stopping": True,
            "n_iter_no_change": 8 if self._binary or len(y) < 2_000 else 20,
            "validation_fraction": 0.15,
            "tol": 1e-4,
            "categorical_features": features.levelled,
            "random_state": 0,
        }
        if self._binary:
            self._trees = HistGradientBoostingClassifier(**options).fit(features.raw, y)
            return
        errors = (y - self.by_curves(features)) / self._spread
        self._corrections = HistGradientBoostingRegressor(**options).fit(features.raw, errors)
        self._trees = HistGradientBoostingRegressor(**options).fit(features.raw, (y - self._mean) / self._spread)

    def by_curves(self, features: Features) -> np.ndarray:
        if self._curves is None:
            return np.full(len(features.raw), self._mean)
        linear = self._design(features) @ self._curves.coef_.ravel() + self._curves.intercept_
        if self._corrections is not None:
            linear += self._spread * _predicted(self._corrections, features)
        return expit(linear) if self._binary else linear

    def by_trees(self, features: Features) -> np.ndarray:
        if self._trees is None:
            return self.by_curves(features)
        predicted = _predicted(self._trees, features)
        return predicted if self._binary else self._mean + self._spread * predicted


def _predicted(trees: Any, features: Features) -> np.ndarray:
    with one_tree_thread():
        return trees.predict_proba(features.raw)[:, 1] if hasattr(trees, "classes_") else trees.predict(features.raw)


def _chosen(terms: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The first terms on the least-angle path, for as long as they repay their price in least squares."""
    from sklearn.linear_model import lars_path_gram

    if not terms.shape[1] or not y.std():
        return np.array([], int)
    centred, y = terms - terms.mean(axis=0), standardised(y)
    gram = (centred.T @ centred).astype(float)
    sizes = np.sqrt(gram.diagonal()) + 1e-6
    gram, moments = gram / sizes / sizes[:, None] + 1e-5 * np.eye(len(gram)), y @ centred / sizes
    path = np.array(lars_path_gram(moments, gram, n_samples=len(y), max_iter=min(_MOST_TERMS, len(y) // 6))[1], int)
    taken = centred[:, path].astype(float) / sizes[path]  # in single precision, twin terms can break the factoring
    gains = np.linalg.solve(np.linalg.cholesky(taken.T @ taken + 1e-5 * np.eye(len(path))), y @ taken) ** 2
    left = np.maximum(len(y) - np.append(0, gains.cumsum()), 1e-4 * len(y))
    return path[: np.argmin(len(y) * np.log(left) + _PRICE_OF_A_TERM * np.arange(len(left)))]


class CrossFit:
    """A model for each fold, fitted to the other folds' rows. Trees are kept only if they help."""

    def __init__(
        self,
        features: Features,
        y: np.ndarray,
        folds: np.ndarray,
        binary: bool,
        checkpoint: Callable[[], None],
        trees: bool = True,
    ) -> None:
        """A NaN in ``y`` is predicted, and not learnt from."""
        self._features, self._y, self._checkpoint = features, y, checkpoint
        known = np.isfinite(y)
        self._held_out = [rows for fold in range(FOLDS) if len(rows := np.flatnonzero(folds == fold))]
        self._trained = [thinned(np.setdiff1d(np.flatnonzero(known), rows), _MOST_TRAINED) for rows in self._held_out]
        self._share_of_trees, self._grown = 0.0, dict[int, Model]()
        self.models = [Model(*self._training(fold), binary) for fold in range(len(self._held_out))]
        if trees and self._trees_help(known):
            self.models = [self.with_trees(fold) for fold in range(len(self.models))]
            curves, by_trees = (self._out_of_fold(features, way)[known] for way in (Model.by_curves, Model.by_trees))
            gap = by_trees - curves
            self._share_of_trees = float(np.clip((y[known] - curves) @ gap / (gap @ gap or 1), 0, 1))

    def predict(self, features: Features | None = None) -> np.ndarray:
        """For the same rows, perhaps with other values."""
        features, share = features or self._features, self._share_of_trees
        curves = self._out_of_fold(features, Model.by_curves)
        return (1 - share) * curves + share * self._out_of_fold(features, Model.by_trees) if share else curves

    def wobble(self, features: Features) -> np.ndarray:
        """For each row, the jackknife's standard error of its prediction."""
        share = self._share_of_trees
        guesses = [(1 - share) * model.by_curves(features) + share * model.by_trees(features) for model in self.models]
        return np.std(guesses, axis=0) * (len(guesses) - 1) ** 0.5

    def chances(self) -> np.ndarray:
        """Of a yes/no target, recalibrated so that noise in the fit does not pass for a difference between rows."""
        from sklearn.linear_model import LogisticRegression

        scores = logit(self.predict().clip(_SURE, 1 - _SURE))[:, None]
        if self._y.std() and scores.std():
            curve = LogisticRegression(solver="newton-cholesky").fit(scores, self._y)
            if curve.coef_[0, 0] > 0:
                return curve.predict_proba(scores)[:, 1].clip(_SURE, 1 - _SURE)
        return np.full(len(self._y), self._y.mean())

    def _training(self, fold: int) -> tuple[Features, np.ndarray]:
        self._checkpoint()
        return self._features.taken(self._trained[fold]), self._y[self._trained[fold]]

    def with_trees(self, fold: int) -> Model:
        if fold not in self._grown:
            self._grown[fold] = copy(self.models[fold])
            with one_tree_thread():
                self._grown[fold].grow_trees(*self._training(fold))
        return self._grown[fold]

    def _trees_help(self, known: np.ndarray) -> bool:
        rows = self._held_out[0][known[self._held_out[0]]]
        if not len(rows) or not self._features.raw.shape[1]:
            return False
        plain, tried, held = self.models[0], self.with_trees(0), self._features.taken(rows)
        mixed = (tried.by_curves(held) + tried.by_trees(held)) / 2
        losses = [
            np.mean((self._y[rows] - guess) ** 2) for guess in (plain.by_curves(held), tried.by_curves(held), mixed)
        ]
        return bool(min(losses[1:]) < (1 - _TREES_MUST_WIN_BY) * losses[0])

    def _out_of_fold(self, features: Features, way: Callable[[Model, Features], np.ndarray]) -> np.ndarray:
        predictions = np.empty(len(self._y))
        for model, rows in zip(self.models, self._held_out, strict=True):
            predictions[rows] = way(model, features.taken(rows))
        return predictions
