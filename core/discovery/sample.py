"""The rows that the search scores, in a form that does not depend on units, column order or row order."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.stats import rankdata

from ..data import Kind, Table
from ..errors import InputError
from ..wording import counted
from .formulas import Formula, find_formulas

_MOST_ROWS = 4_000
_FEWEST_ROWS = 20
_ENOUGH_COMPLETE_ROWS = 500
_MOST_LEVELS = 12
_FEW_VALUES = 6
_KNOTS = (0.0, 0.1, 0.35, 0.65, 0.9, 1.0)
_SKEWED = 0.5


@dataclass(frozen=True, eq=False)
class Features:
    """A variable as a predictor. Every column is centred."""

    linear: np.ndarray
    curved: np.ndarray


@dataclass(frozen=True, eq=False)
class Variable:
    values: np.ndarray
    """Level numbers if discrete, else as measured."""
    discrete: bool
    """Its values are predicted as classes."""
    features: Features
    log_features: Features | None
    """For a positive, skewed variable, whose effects may multiply rather than add."""


@dataclass(frozen=True, eq=False)
class Sample:
    names: tuple[str, ...]
    """Sorted. The search numbers variables by their place here."""
    variables: tuple[Variable, ...]
    rows: int
    formulas: tuple[Formula, ...]
    notes: tuple[str, ...]


def standardised(values: np.ndarray) -> np.ndarray:
    centred = values - values.mean(axis=0)
    spread = np.abs(centred).max(axis=0)  # first, so that huge or tiny units cannot overflow
    centred = centred / np.where(spread > 0, spread, 1)
    deviation = centred.std(axis=0)
    return np.where(deviation > 0, centred, 0) / np.where(deviation > 0, deviation, 1)


def complete_matrix(table: Table, seed: int, most_rows: int = _MOST_ROWS) -> tuple[np.ndarray, tuple[str, ...]]:
    """The table as numbers with no gaps, columns in the order of their names, and what was done to get that."""
    if table.rows < _FEWEST_ROWS:
        raise InputError(f"{table.name} has {counted(table.rows, 'row')}; discovery needs at least {_FEWEST_ROWS}.")
    names = sorted(table.names)
    cells = np.column_stack([table.values(name) for name in names])
    complete = ~np.isnan(cells).any(axis=1)
    notes = []
    if not complete.all() and complete.sum() >= max(_FEWEST_ROWS, min(_ENOUGH_COMPLETE_ROWS, 0.7 * table.rows)):
        cells = cells[complete]
        notes.append(f"The draft leaves out {counted(int((~complete).sum()), 'row')} with missing cells.")
    cells = cells[np.lexsort(cells.T)]
    if len(cells) > most_rows:
        notes.append(f"The draft uses {most_rows:,} of {len(cells):,} rows, drawn at random.")
        cells = cells[np.sort(np.random.default_rng(seed).choice(len(cells), most_rows, replace=False))]
    if np.isnan(cells).any():
        notes.append("Few rows are complete, so the draft fills missing cells with draws from a linear model.")
        cells = _filled(cells, names, seed)
    return cells, tuple(notes)


def _filled(cells: np.ndarray, names: list[str], seed: int) -> np.ndarray:
    """Draw each missing cell given the others, then take the nearest value that its column really holds."""
    from sklearn.experimental import enable_iterative_imputer  # noqa: F401
    from sklearn.impute import IterativeImputer

    missing, scaled = np.isnan(cells), cells.copy()
    for column, name in enumerate(names):
        if missing[:, column].all():
            raise InputError(f"'{name}' is empty in nearly every row. Leave it out of the analysis.")
        scaled[~missing[:, column], column] = standardised(cells[~missing[:, column], column])
    imputer = IterativeImputer(sample_posterior=True, max_iter=5, skip_complete=True, random_state=seed)
    drawn, filled = imputer.fit_transform(scaled), cells.copy()
    for column, gaps in enumerate(missing.T):
        held, first = np.unique(scaled[~gaps, column], return_index=True)
        nearest = np.searchsorted((held[1:] + held[:-1]) / 2, drawn[gaps, column])
        filled[gaps, column] = cells[~gaps, column][first[nearest]]
    return filled


def draw_sample(table: Table, seed: int) -> Sample:
    names = tuple(sorted(table.names))
    cells, notes = complete_matrix(table, seed)
    variables = tuple(_variable(cells[:, index], table.column(name).kind) for index, name in enumerate(names))
    numeric = [index for index, variable in enumerate(variables) if not variable.discrete]
    return Sample(names, variables, len(cells), find_formulas(cells, numeric), notes)


def some_rows(sample: Sample, rows: np.ndarray) -> Sample:
    """The same variables and formulas, on these rows."""

    def taken(features: Features) -> Features:
        return Features(standardised(features.linear[rows]), standardised(features.curved[rows]))

    variables = tuple(
        Variable(
            np.unique(variable.values[rows], return_inverse=True)[1] if variable.discrete else variable.values[rows],
            variable.discrete,
            taken(variable.features),
            variable.log_features and taken(variable.log_features),
        )
        for variable in sample.variables
    )
    return replace(sample, variables=variables, rows=len(rows))


def _variable(values: np.ndarray, kind: Kind) -> Variable:
    distinct, levels, counts = np.unique(values, return_inverse=True, return_counts=True)
    if kind in (Kind.CATEGORICAL, Kind.TEXT):
        levels = np.minimum(rankdata(-counts, method="ordinal") - 1, _MOST_LEVELS - 1).astype(int)[levels]
        return Variable(levels, True, Features(_indicators(levels), np.empty((len(values), 0))), None)
    if len(distinct) <= _FEW_VALUES:
        return Variable(levels, True, Features(standardised(values)[:, None], _indicators(levels)[:, 1:]), None)
    multiplicative = values.min() > 0 and np.mean(standardised(values) ** 3) > _SKEWED
    return Variable(values, False, _numeric(values), _numeric(np.log(values)) if multiplicative else None)


def _indicators(levels: np.ndarray) -> np.ndarray:
    return standardised(np.eye(levels.max() + 1)[levels][:, 1:])


def _numeric(values: np.ndarray) -> Features:
    """A straight line, and the further terms of a natural cubic spline with knots at quantiles."""
    z = standardised(values)
    knots = np.unique(np.quantile(z, np.clip(_KNOTS, 0.01, 0.99), method="nearest"))
    cubes = np.maximum(z[:, None] - knots, 0) ** 3
    spans = (cubes[:, :-1] - cubes[:, -1:]) / (knots[-1] - knots[:-1])
    curved = standardised(spans[:, :-1] - spans[:, -1:])
    return Features(z[:, None], np.linalg.qr(np.column_stack([z, curved]))[0][:, 1:] * np.sqrt(len(z)))
