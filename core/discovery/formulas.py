"""Columns that are computed from others, exactly or up to rounding, and what it costs to make each member the effect.

A formula has no noise to tell its direction. Charging each member the Jacobian of solving for it makes every direction
equally likely, so that the neighbouring edges and the model decide. Only the grids of the values say more: a quotient
does not land on whole numbers by chance, so a count that fits exactly is an input.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..data import find_identities

_COMPUTED = -15.0
"""The entropy credited to a variable that a formula gives. No fit comes near it, so every formula gets an effect."""
_MOST_FOR_A_GRID = 1.0
_FOR_ITS_ROUNDING = 0.05
"""Favours the member whose rounding alone explains the misfit. It is small, since inputs get rounded for export too."""
_MOST_UNEXPLAINED = 0.01
_LEAST_NEW = 0.1
_SCREENED_ROWS = 300
_MOST_CHECKED = 12


_Relation = tuple[list[int], np.ndarray, np.ndarray]
"""The members; for each row, how much the formula moves with each of them; and by how much it is off."""


@dataclass(frozen=True)
class Formula:
    members: tuple[int, ...]
    costs: tuple[float, ...]
    """The entropy of each member, standardised, if it is the one computed."""


def find_formulas(cells: np.ndarray, columns: Sequence[int]) -> tuple[Formula, ...]:
    """Among these columns of ``cells``, which has no gaps."""
    values = cells[:, columns] / np.maximum(np.abs(cells[:, columns]).max(axis=0), 1e-300)

    def blur(relation: _Relation) -> float:
        return round(float(relation[2].mean() / values[:, relation[0][0]].std()), 9)

    found: list[Formula] = []
    gradients = np.empty((len(columns), 0))
    with np.errstate(all="ignore"):
        for members, slopes, misfit in [*_exact(values), *sorted(_rounded(values), key=blur)]:
            costs = _costs(values[:, members], np.abs(slopes), misfit)
            gradient = np.zeros(len(columns))
            gradient[members] = np.median(slopes, axis=0) * values[:, members].std(axis=0)
            repeated = any({columns[member] for member in members} == set(other.members) for other in found)
            if not repeated and np.isfinite([*costs, *gradient]).all() and _is_new(gradient, gradients):
                found.append(Formula(tuple(columns[member] for member in members), tuple(costs.tolist())))
                gradients = np.column_stack([gradients, gradient])
    return tuple(found)


def _is_new(gradient: np.ndarray, known: np.ndarray) -> bool:
    """A formula that follows from the others would let one variable too many pass for computed."""
    left = gradient - known @ np.linalg.lstsq(known, gradient)[0]
    return bool(np.linalg.norm(left) > _LEAST_NEW * np.linalg.norm(gradient))


def _exact(values: np.ndarray) -> Iterator[_Relation]:
    for identity in find_identities([str(column) for column in range(values.shape[1])], values):
        members, weights = [int(name) for name in identity.columns], np.array(identity.weights)
        own = values[:, members]
        slopes = np.broadcast_to(weights, own.shape)
        if identity.is_product:
            own, weights = own[own.all(axis=1)], weights.round()
            own, slopes = np.log(np.abs(own)), weights / own
        yield members, slopes, np.abs(own @ weights - np.median(own @ weights))


def _rounded(values: np.ndarray) -> Iterator[_Relation]:
    """A column that is a straight line in the product or the ratio of two others, within their rounding."""
    pairs = itertools.permutations(range(values.shape[1]), 2)
    forms = [(a, b, power) for a, b in pairs for power in (1, -1) if power < 0 or a < b]
    if not forms:
        return
    some = values[:: max(1, len(values) // _SCREENED_ROWS)]
    first, second, powers = np.array(forms).T
    terms = np.where(powers > 0, some[:, first] * some[:, second], some[:, first] / some[:, second])
    # A rate is usually recorded as zero where its denominator is.
    unexplained = 1 - (_unit(some).T @ _unit(np.where(np.isfinite(terms), terms, 0))) ** 2
    gaps = np.array([_gaps(column)[0] for column in values.T])
    for target, shares in enumerate(unexplained):
        close = np.flatnonzero((shares < _MOST_UNEXPLAINED) & (first != target) & (second != target))
        for a, b, power in (forms[form] for form in close[np.argsort(shares[close], kind="stable")][:_MOST_CHECKED]):
            own, x, y = values[values[:, [a, b]].all(axis=1)][:, [target, a, b]].T
            if len(own) < 20:
                continue
            term = x * y**power
            scale, offset = np.polyfit(term, own, 1)
            misfit = np.abs(own - scale * term - offset)
            slopes = np.column_stack([-np.ones(len(own)), scale * term / x, power * scale * term / y])
            allowed = 0.55 * np.abs(slopes) @ gaps[[target, a, b]] + 1e-9
            needs_both = (np.abs(slopes[:, 1:] * [x.std(), y.std()]).mean(axis=0) > 4 * misfit.mean()).all()
            if needs_both and np.mean(misfit <= allowed) >= 0.98:
                yield [target, a, b], slopes, misfit


def _costs(own: np.ndarray, slopes: np.ndarray, misfit: np.ndarray) -> np.ndarray:
    log_slopes = np.log(slopes).mean(axis=0)
    jacobians = log_slopes + np.log(own.std(axis=0))
    steps = np.array([_step(column) for column in own.T])
    grids = np.log(np.maximum(steps * np.exp(log_slopes), max(4 * misfit.mean(), 1e-9)))
    share_of_step = np.quantile(misfit[:, None] / (slopes * steps + 1e-300), 0.98, axis=0)
    explains = (share_of_step > 0.4) & (share_of_step < 0.55)
    # A grid up to twice the misfit is what rounding leaves.
    coarse = np.clip(grids - grids.min() - np.log(2), 0, _MOST_FOR_A_GRID)
    return _COMPUTED - jacobians + jacobians.mean() + coarse - _FOR_ITS_ROUNDING * explains


def _unit(columns: np.ndarray) -> np.ndarray:
    centred = columns - columns.mean(axis=0)
    return np.nan_to_num(centred / np.linalg.norm(centred, axis=0))


def _gaps(values: np.ndarray) -> np.ndarray:
    """The smallest distances between values, ignoring those that only floating point tells apart."""
    gaps = np.sort(np.diff(np.unique(values)))
    return gaps[gaps > 1e-12][:30] if gaps.max(initial=0) > 1e-12 else np.ones(1)


def _step(values: np.ndarray) -> float:
    """The spacing of the grid that the values lie on, or zero if none shows."""
    gaps = _gaps(values)
    multiples = gaps / gaps[0]
    return float(gaps[0]) if np.abs(multiples - multiples.round()).max() < 0.01 else 0.0
