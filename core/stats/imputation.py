"""Filling blank cells, for a method that cannot do without them."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from .variable import Variable, standardised

_MOST_PREDICTORS = 40
_MOST_LEVELS = 12
_MOST_INTERACTING = 6
_ROWS_A_TERM = 30


def imputed(variables: Sequence[Variable], seed: int) -> list[Variable]:
    """Draw each blank given the other columns, then take the nearest value that its column really holds."""
    from sklearn.experimental import enable_iterative_imputer  # noqa: F401
    from sklearn.impute import IterativeImputer

    scaled = np.column_stack([standardised(variable.values) for variable in variables])
    design = np.column_stack([scaled, *_further_terms(variables)])
    nearest = _MOST_PREDICTORS if design.shape[1] > _MOST_PREDICTORS else None
    imputer = IterativeImputer(
        sample_posterior=True, max_iter=5, n_nearest_features=nearest, skip_complete=True, random_state=seed
    )
    filled, draws = [], imputer.fit_transform(design)[:, : len(variables)]
    for variable, known, drawn in zip(variables, scaled.T, draws.T, strict=True):
        values, blank = variable.values.copy(), np.isnan(known)
        held, first = np.unique(known[~blank], return_index=True)
        values[blank] = values[~blank][first[np.searchsorted((held[1:] + held[:-1]) / 2, drawn[blank])]]
        filled.append(replace(variable, values=values))
    return filled


def _further_terms(variables: Sequence[Variable]) -> Iterator[np.ndarray]:
    """Levels, squares and products of the complete columns, as far as the rows allow."""
    complete = [variable for variable in variables if not variable.has_blanks]
    ordered = [variable.scores for variable in complete if not variable.unordered and variable.levels > 2]
    terms = itertools.chain(
        (row for variable in complete if variable.unordered for row in variable.indicators(_MOST_LEVELS)),
        (scores**2 for scores in ordered),
        (a * b for a, b in itertools.combinations(ordered if len(ordered) <= _MOST_INTERACTING else (), 2)),
    )
    rows = min(int(np.isfinite(variable.values).sum()) for variable in variables)
    return map(standardised, itertools.islice(terms, min(rows // _ROWS_A_TERM, _MOST_PREDICTORS)))
