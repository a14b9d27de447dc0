"""The fast test."""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaincc

from ._basis import Basis
from ._exact import is_exact
from ._results import Outcome
from ._variable import MIN_LEVEL_ROWS, Variable, centred_ranks


@dataclass(frozen=True)
class Features:
    values: np.ndarray
    ordered: bool


def features(variables: list[Variable], given: list[Variable], basis: Basis) -> list[Features | None]:
    found: list[Features | None] = []
    for variable in variables:
        residual = basis.residuals(variable.standard[None])
        if is_exact(variable, given, residual):
            found.append(None)
            continue
        if variable.nominal:
            raw = variable.indicators(30, MIN_LEVEL_ROWS)
        else:
            ranks = variable.ranks if variable.tied else centred_ranks(residual, 1e-9)[0]
            raw = np.polynomial.legendre.legvander(ranks, 3).T[1:]
        raw = basis.residuals(raw)
        sizes, axes = np.linalg.eigh(raw @ raw.T)
        kept = sizes > 1e-6
        white = (axes[:, kept] / np.sqrt(sizes[kept])).T @ raw
        found.append(Features(white, not variable.nominal) if kept.any() else None)
    return found


def compare(pairs: list[tuple[Features, Features]], basis: Basis) -> list[Outcome]:
    outcomes = []
    for a, b in pairs:
        cross = a.values @ b.values.T
        products = (a.values[:, None] * b.values).reshape(-1, len(basis.leverage))
        products /= np.sqrt(np.maximum(1 - basis.leverage, 0.05))
        covariance = products @ products.T
        mean, variance = np.trace(covariance), 2 * (covariance**2).sum()
        p_value = gammaincc(mean**2 / variance, (cross**2).sum() * mean / variance)
        outcomes.append(Outcome(float(p_value), min(1.0, float(np.linalg.norm(cross, 2))), len(basis.leverage)))
    return outcomes
