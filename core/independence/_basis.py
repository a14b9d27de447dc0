"""The functions of a conditioning set that are taken out of a variable before it is tested."""

import itertools

import numpy as np
from scipy.linalg import blas, lapack

from ._variable import Variable, cells


def parameters(given: list[Variable]) -> int:
    """The size of the plainest fit on these variables."""
    return 1 + sum(variable.levels - 1 if variable.nominal else 1 for variable in given)


class Basis:
    """Orthonormal functions of the conditioning variables, one a row."""

    def __init__(self, given: list[Variable], rows: int) -> None:
        functions = _functions(given, rows)
        gram = functions @ functions.T
        gram[np.diag_indices_from(gram)] *= 1 + 1e-10
        gram[np.diag_indices_from(gram)] += 1e-10
        inverse = lapack.dtrtri(np.linalg.cholesky(gram), lower=1)[0]
        self.functions = blas.dtrmm(1.0, inverse, functions.T, side=1, lower=1, trans_a=1, overwrite_b=1).T
        self.leverage = np.einsum("ij,ij->j", self.functions, self.functions)

    def residuals(self, values: np.ndarray) -> np.ndarray:
        return values - (values @ self.functions.T) @ self.functions


def _functions(given: list[Variable], rows: int) -> np.ndarray:
    blocks = [np.ones((1, rows))]
    if not given:
        return blocks[0]
    budget = min(rows // 4, 200)
    numeric = [v for v in given if not v.nominal]
    blocks += [v.indicators(v.levels - 1) if v.nominal else v.standard[None] for v in given]
    extra = [(a.standard * b.standard)[None] for a, b in itertools.combinations_with_replacement(numeric, 2)]
    extra += [np.polynomial.legendre.legvander(v.ranks, 5).T[1:] for v in numeric]
    for block in extra:
        if sum(map(len, blocks)) + len(block) <= budget:
            blocks.append(block)
    count = min(60, budget - sum(map(len, blocks)))
    if count > 0:
        points = np.vstack([v.indicators(v.levels) if v.nominal else v.standard[None] for v in given])
        marks = points[:, np.argsort(cells(given, rows))[np.linspace(0, rows - 1, count).astype(int)]]
        distance = (marks**2).sum(0)[:, None] + (points**2).sum(0) - 2 * marks.T @ points
        blocks.append(np.exp(-distance / (2 * len(given))))
    return np.vstack(blocks)
