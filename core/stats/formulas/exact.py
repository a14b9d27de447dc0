"""Columns that are weighted sums of others. On logarithms, these are products and ratios."""

import itertools
from collections.abc import Iterator

import numpy as np

from ..variable import standardised

EXACT = 1e-8
"""A fit that leaves less than this share of the variance is a formula, up to rounding."""
_NEARLY = 0.01
_MOST_TERMS = 12
_FLOAT_ERROR = 1e-12


def exact_sums(data: np.ndarray) -> Iterator[tuple[list[int], np.ndarray, float]]:
    """Columns, weights and a constant such that the first column is the weighted sum of the rest plus the constant."""
    rows = np.ones(len(data), bool)
    usable: list[int] = []
    for column in np.argsort(np.isnan(data).sum(axis=0), kind="stable").tolist():
        if (both := rows & ~np.isnan(data[:, column])).sum() >= len(usable) + 10:
            rows = both
            usable.append(column)
    data = data[rows]
    usable = [column for column in usable if np.ptp(data[:, column]) > 0]
    if len(usable) < 2:
        return
    scores = np.column_stack([standardised(column) for column in data.T])
    gram = scores.T @ scores / len(scores)

    for members in _shortened(list(_sums(gram, usable)), gram):
        spread, mean = data[:, members].std(axis=0), data[:, members].mean(axis=0)
        signs = _relation(gram, members)[members] / spread
        lone = [i for i in range(len(members)) if (np.sign(signs) == np.sign(signs[i])).sum() == 1]
        first = lone[0] if lone else 0  # so that it reads as a total of parts
        order = [first, *(i for i in range(len(members)) if i != first)]
        weights = -signs[order[1:]] / signs[first]
        constant = mean[first] - weights @ mean[order[1:]]
        yield [members[i] for i in order], weights, constant if abs(constant) > 1e-3 * spread[first] else 0.0


def _fit(gram: np.ndarray, target: int, terms: list[int]) -> tuple[np.ndarray, float]:
    """The weights, and the share of the variance that they leave."""
    weights = np.linalg.lstsq(gram[np.ix_(terms, terms)], gram[terms, target])[0]
    return weights, 1 - weights @ gram[terms, target]


def _relation(gram: np.ndarray, members: list[int]) -> np.ndarray:
    """A weight for every column, such that the standardised members sum to zero."""
    weights = np.zeros(len(gram))
    weights[members] = -1, *_fit(gram, members[0], members[1:])[0]
    return weights


def _sums(gram: np.ndarray, usable: list[int]) -> Iterator[list[int]]:
    """The members of each sum, with one that the others give first."""
    basis = usable[:1]
    for place, column in enumerate(usable[1:], 1):
        weights, left = _fit(gram, column, basis)
        sizes = np.append(1, np.abs(weights))
        # The rounding of a large member shows in a small one, so the error is measured against the largest.
        if left >= min(EXACT * sizes.max() ** 2, _NEARLY):
            if left < _NEARLY and len(basis) < place and (pair := _pair_for(gram, column, usable[:place], [])):
                yield [column, *pair]
            else:
                basis.append(column)
            continue
        ranked = [[column, *basis][index] for index in np.argsort(-sizes, kind="stable")]
        target = column if left < EXACT else ranked[0]
        terms = _needed(gram, target, [member for member in ranked if member != target][:_MOST_TERMS])
        if not terms or len(terms) > 2:  # it may be a plainer sum of columns that are themselves computed
            terms = _pair_for(gram, target, [other for other in usable[: place + 1] if other != target], terms) or terms
        if terms:
            yield [target, *sorted(terms)]


def _needed(gram: np.ndarray, target: int, terms: list[int]) -> list[int]:
    """The terms without which the error would double. Weights are no guide: a member's near copy can take one."""
    if (left := _fit(gram, target, terms)[1]) >= EXACT:
        return []
    while len(terms) > 1:
        fewer = map(list, itertools.combinations(terms, len(terms) - 1))
        error, best = min((_fit(gram, target, rest)[1], rest) for rest in fewer)
        if error > _as_good_as(left):
            break
        terms = best
    return terms


def _as_good_as(left: float) -> float:
    return max(4 * left, _FLOAT_ERROR)


def _pair_for(gram: np.ndarray, target: int, others: list[int], rivals: list[int]) -> list[int] | None:
    """Two columns that give the target as well as the ``rivals`` do."""
    limit = _as_good_as(_fit(gram, target, rivals)[1]) if rivals else EXACT
    own, shared = gram[target, others], gram[np.ix_(others, others)]
    explained = (own[:, None] ** 2 + own**2 - 2 * np.outer(own, own) * shared) / (1 - shared**2)
    pairs = np.argwhere(np.triu(1 - explained < EXACT, 1))[:20]
    return next((pair for i, j in pairs if _fit(gram, target, pair := [others[i], others[j]])[1] < limit), None)


def _shortened(sums: list[list[int]], gram: np.ndarray) -> list[list[int]]:
    """Where a sum spells out a column that another gives (revenue − profit for cost), it gets that column."""
    for long, short in itertools.permutations(range(len(sums)), 2):
        shared, new = sorted({*sums[long]} & {*sums[short]}), sorted({*sums[short]} - {*sums[long]})
        kept = [member for member in sums[long] if member not in shared]
        if kept and len(new) == 1 < len(shared):
            ratios = _relation(gram, sums[long])[shared] / _relation(gram, sums[short])[shared]
            if np.allclose(ratios, ratios[0], rtol=1e-3, atol=0):
                sums[long] = [*new, *sorted(kept)]
    return sums
