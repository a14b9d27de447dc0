"""Finds columns that are computed from others: weighted sums, and products or ratios (sums of logarithms)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from .columns.duplicates import standardised

_TOLERANCE = 1e-4  # the share of a column's spread that rounding may leave unexplained
_MOST_TERMS = 12


@dataclass(frozen=True)
class Identity:
    columns: tuple[str, ...]
    formula: str
    weights: tuple[float, ...]
    """With these, the columns sum to a constant; for a product, their logarithms do."""
    is_product: bool


def find_identities(names: Sequence[str], values: np.ndarray) -> tuple[Identity, ...]:
    """``values`` has a column for each name."""
    found: dict[frozenset[str], Identity] = {}
    with np.errstate(all="ignore"):
        logarithms = np.log(np.where(values == 0, np.nan, np.abs(values)))
        for is_product, data in ((False, values), (True, logarithms)):
            for members, weights, constant in _relations(data):
                labels = tuple(names[member] for member in members)
                if np.isfinite(weights).all() and (not is_product or _is_product(weights)):
                    formula = (_product if is_product else _sum)(labels, weights, constant)
                    found.setdefault(
                        frozenset(labels), Identity(labels, formula, (-1.0, *weights.tolist()), is_product)
                    )
    return tuple(found.values())


def _relations(data: np.ndarray) -> Iterator[tuple[list[int], np.ndarray, float]]:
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
        return weights, 1 - weights @ gram[terms, target] < _TOLERANCE**2

    def pair_for(target: int, others: list[int]) -> list[int] | None:
        own, shared = gram[target, others], gram[np.ix_(others, others)]
        explained = (own[:, None] ** 2 + own**2 - 2 * np.outer(own, own) * shared) / (1 - shared**2)
        pairs = np.argwhere(np.triu(1 - explained < _TOLERANCE**2, 1))[:20]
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


def _is_product(powers: np.ndarray) -> bool:
    return bool(np.allclose(powers, powers.round(), atol=0.01) and powers.round().all() and list(powers.round()) != [1])


def _sum(names: Sequence[str], weights: np.ndarray, constant: float) -> str:
    terms = [f"{'−' if w < 0 else '+'} {abs(w):.4g} × {name}" for name, w in zip(names[1:], weights, strict=True)]
    terms = [term[:2] + term[2:].removeprefix("1 × ") for term in terms]
    if constant:
        terms.append(f"{'−' if constant < 0 else '+'} {abs(constant):.6g}")
    return f"{names[0]} = {' '.join(terms).removeprefix('+ ')}"


def _product(names: Sequence[str], powers: np.ndarray, constant: float) -> str:
    terms = [
        f"{'÷' if power < 0 else '×'} {name}{f'^{abs(power):.0f}' if abs(power) > 1 else ''}"
        for name, power in zip(names[1:], powers.round(), strict=True)
    ]
    return f"{names[0]} = " + " ".join([f"{np.exp(constant):.3g}", *terms]).removeprefix("1 × ")
