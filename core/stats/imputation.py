"""Filling blank cells, for a method that cannot do without them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .variable import Variable, standardised


def imputed(variables: Sequence[Variable], seed: int) -> list[Variable]:
    """Draw each blank given the other columns, then take the nearest value that its column really holds."""
    from sklearn.experimental import enable_iterative_imputer  # noqa: F401
    from sklearn.impute import IterativeImputer

    scaled = np.column_stack([standardised(variable.values) for variable in variables])
    imputer = IterativeImputer(sample_posterior=True, max_iter=5, skip_complete=True, random_state=seed)
    filled = []
    for variable, known, drawn in zip(variables, scaled.T, imputer.fit_transform(scaled).T, strict=True):
        values, blank = variable.values.copy(), np.isnan(known)
        held, first = np.unique(known[~blank], return_index=True)
        values[blank] = values[~blank][first[np.searchsorted((held[1:] + held[:-1]) / 2, drawn[blank])]]
        filled.append(replace(variable, values=values))
    return filled
