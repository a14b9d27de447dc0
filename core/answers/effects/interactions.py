"""Products of lines, hinges, steps and levels, grown forwards as in Friedman's adaptive regression splines (MARS).

Trees miss an interaction whose variables do nothing alone, and stay level in the tails, where the groups overlap least.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

_KNOTS = (0.2, 0.4, 0.6, 0.8)
_MOST_FACTORS, _MOST_LEVELS, _HIGHEST_DEGREE = 480, 12, 4
_ROUNDS, _TRIED_A_ROUND, _MOST_PRODUCTS = 8, 150, 40
_FEWEST_ROWS = 10
"""A product must be spread over about this many."""


@dataclass(frozen=True)
class _Factor:
    column: int
    shape: str
    knot: float = 0.0
    scale: float = 1.0

    def of(self, raw: np.ndarray) -> np.ndarray:
        gap = (raw[:, self.column] - self.knot) / self.scale
        match self.shape:
            case "level":
                return gap == 0
            case "step":
                return gap > 0
            case "hinge":
                return gap.clip(0, 5)
        return gap.clip(-5, 5)


Product = tuple[_Factor, ...]


def columns_of(products: Sequence[Product], raw: np.ndarray) -> np.ndarray:
    columns = np.ones((len(raw), len(products)), np.float32, order="F")
    for place, product in enumerate(products):
        for factor in product:
            columns[:, place] *= factor.of(raw)
    return columns


def _factors(raw: np.ndarray, levelled: np.ndarray) -> list[_Factor]:
    """The plainest first, since a wide table has room only for those."""
    plain, bent = [], []
    for place, column in enumerate(raw.T):
        values, counts = np.unique(column, return_counts=True)
        if levelled[place] or len(values) == 2:
            plain += [_Factor(place, "level", value) for value in values[np.argsort(-counts)[:_MOST_LEVELS]]]
        elif spread := column.std():
            plain.append(_Factor(place, "line", column.mean(), spread))
            knots = np.unique(np.quantile(column, _KNOTS, method="lower"))
            bent += [_Factor(place, shape, knot, spread) for knot in knots for shape in ("step", "hinge")]
    return [*plain, *(bent if len(plain) + len(bent) <= _MOST_FACTORS else ())][:_MOST_FACTORS]


def grown(raw: np.ndarray, levelled: np.ndarray, design: np.ndarray, y: np.ndarray) -> list[Product]:
    """The products that add more to the columns of ``design`` than the best of so many would by chance."""
    singles = [(factor,) for factor in _factors(raw, levelled)]
    if not singles:
        return []
    pool, price = columns_of(singles, raw), 2 * np.log(len(singles) ** 2) + 4
    basis = np.linalg.qr(np.c_[np.ones(len(y)), design])[0]
    left, found = y - basis @ (basis.T @ y), list[Product]()
    centred = pool - pool.mean(axis=0)
    squares = centred**2
    sizes = (pool**2).T @ squares
    for _ in range(_ROUNDS):
        extra = [(), *(product for product in found if 1 < len(product) < _HIGHEST_DEGREE)]
        more = columns_of(extra, raw)
        parents, weighted = [*singles, *extra], centred * left[:, None].astype(np.float32)
        scores = np.vstack([pool.T @ weighted, more.T @ weighted]) ** 2 / (
            np.vstack([sizes, (more**2).T @ squares]) + 1
        )
        best = np.argpartition(-scores, min(_TRIED_A_ROUND, scores.size - 1), axis=None)[:_TRIED_A_ROUND]
        pairs = [(parents[place // len(singles)], singles[place % len(singles)]) for place in np.sort(best)]
        tried = list(dict.fromkeys(part for a, b in pairs for part in (a, b, (*a, *b)) if part))
        taken, axes, left = _forward(columns_of(tried, raw).astype(float), basis, left, price)
        found += [tried[place] for place in taken]
        basis = np.c_[basis, *axes]
        if not taken or len(found) >= min(_MOST_PRODUCTS, len(y) / 20):
            break
    return found


def _forward(
    columns: np.ndarray, basis: np.ndarray, left: np.ndarray, price: float
) -> tuple[list[int], list[np.ndarray], np.ndarray]:
    """Forward selection: the columns taken, the axes that they add to ``basis``, and what is then left."""
    whole = (columns**2).sum(axis=0)
    spread_out = whole**2 >= _FEWEST_ROWS * ((columns**2) ** 2).sum(axis=0)
    columns, taken, axes = columns - basis @ (basis.T @ columns), [], list[np.ndarray]()
    sizes, floor = (columns**2).sum(axis=0), 1e-9 * (left @ left)
    while (usable := spread_out & (sizes > 1e-4 * whole + 1e-9)).any():
        gains = np.where(usable, (left @ columns) ** 2 / np.where(usable, sizes, 1), 0)
        best = int(gains.argmax())
        if gains[best] * (len(left) - basis.shape[1]) <= price * max(left @ left, floor, 1e-12):
            break
        axis = columns[:, best] - sum((other @ columns[:, best]) * other for other in axes)
        axis /= np.linalg.norm(axis)
        left, sizes = left - (axis @ left) * axis, sizes - (axis @ columns) ** 2
        taken.append(best)
        axes.append(axis)
    return taken, axes, left
