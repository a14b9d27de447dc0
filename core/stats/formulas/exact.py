"""Columns that are weighted sums of others. On logarithms, these are products and ratios."""

from collections.abc import Iterator

import numpy as np

from ..variable import standardised

EXACT = 1e-8
"""A fit that leaves less than this share of the variance is a formula, up to rounding."""
_MOST_TERMS = 12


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

    def fit(target: int, terms: list[int]) -> tuple[np.ndarray, bool]:
        weights = np.linalg.lstsq(gram[np.ix_(terms, terms)], gram[terms, target])[0]
        return weights, 1 - weights @ gram[terms, target] < EXACT

    def pair_for(target: int, others: list[int]) -> list[int] | None:
        own, shared = gram[target, others], gram[np.ix_(others, others)]
        explained = (own[:, None] ** 2 + own**2 - 2 * np.outer(own, own) * shared) / (1 - shared**2)
        pairs = np.argwhere(np.triu(1 - explained < EXACT, 1))[:20]
        return next((pair for i, j in pairs if fit(target, pair := [others[i], others[j]])[1]), None)

    basis = usable[:1]
    for column in usable[1:]:
        weights, exact = fit(column, basis)
        if not exact:
            basis.append(column)
            continue
        ranked = [basis[index] for index in np.argsort(-np.abs(weights))][:_MOST_TERMS]
        terms = next((ranked[:size] for size in range(1, len(ranked) + 1) if fit(column, ranked[:size])[1]), None)
        if not terms or len(terms) > 2:  # it may be a plainer sum of columns that are themselves computed
            terms = pair_for(column, usable[: usable.index(column)]) or terms
        if terms:
            members = [column, *sorted(terms)]
            spread, mean = data[:, members].std(axis=0), data[:, members].mean(axis=0)
            signs = np.append(-1, fit(column, members[1:])[0]) / spread
            lone = [i for i in range(len(members)) if (np.sign(signs) == np.sign(signs[i])).sum() == 1]
            first = lone[0] if lone else 0  # so that it reads as a total of parts
            order = [first, *(i for i in range(len(members)) if i != first)]
            weights = -signs[order[1:]] / signs[first]
            constant = mean[first] - weights @ mean[order[1:]]
            yield [members[i] for i in order], weights, constant if abs(constant) > 1e-3 * spread[first] else 0.0
