"""From a table to a study: the faults of real tables are mended here, or put into words for the headline."""

from dataclasses import replace

import numpy as np

from ...stats import FEW_LEVELS, Variable, acts_as_code, predictors_of, serial_correlation, thinned, wild_rows
from ...wording import counted, listed
from ..context import QueryContext
from ..dependence import STREAKS, in_order
from ..flaws import copies_note, left_out
from ..scales import scale_of
from ..structural_model import rows_to_fit
from .clusters import clustered
from .contrast import Contrast
from .learners import CrossFit
from .study import Inestimable, Study

_MOST_ROWS, _MOST_CELLS = 200_000, 2_000_000
_SELDOM_RECORDED = 0.03
_ROWS_A_VALUE = 20


def study_of(context: QueryContext, contrast: Contrast, names: tuple[str, ...], plain: bool = False) -> Study:
    """A ``plain`` one only takes the complete rows, in their clusters."""
    cause, outcome = contrast.cause, contrast.outcome
    variables, cells = context.columns((cause.name, *names, outcome.name))
    rows_to_fit(cells, list(cells), variables)
    x, y, columns = cells[cause.name], outcome.of(cells[outcome.name]), [cells[name] for name in names]
    inputs = np.logical_and.reduce([np.isfinite(column) for column in (x, *columns)])
    rows = np.intersect1d(np.flatnonzero(inputs), context.table.originals)
    rows = rows[np.lexsort([column[rows] for column in (y, *columns, x)])]
    rows = thinned(rows, min(_MOST_ROWS, _MOST_CELLS // (len(names) + 1)))
    others = tuple(variables[name] for name in names)
    study = Study(contrast, np.arange(len(x)), x, y, others, columns, [bool(v.levels) for v in others]).taken(rows)
    if np.ptp(study.x[np.isfinite(study.y)]) == 0:
        raise Inestimable(f"{cause.name} never changes in the rows that have {listed(cells)} filled in")
    study = clustered(context, study).saying(*copies_note(context.table.rows - len(context.table.originals)))
    if plain:
        return study.taken(np.isfinite(study.y))
    study = _with_codes(_without_wild_cells(context, _naming_blank_inputs(context, study, inputs)))
    return _with_blank_outcomes(context, _naming_serial_rows(study))


def _without_wild_cells(context: QueryContext, study: Study) -> Study:
    cause, outcome, kept = study.contrast.cause, study.contrast.outcome, np.ones(len(study.y), bool)
    for name, column in zip((cause.name, outcome.name, *study.names), (study.x, study.y, *study.columns), strict=True):
        known = np.flatnonzero(np.isfinite(column))
        if len(wild := known[wild_rows(column[known])]):
            kept[wild] = False
            study = study.saying(warning=left_out(context.rows_named(study.rows[wild]), [name]))
    return study.taken(kept)


def _with_codes(study: Study) -> Study:
    """Whole numbers that behave like codes, and those with few values, are held fixed value by value."""
    known, cause = np.isfinite(study.y), study.contrast.cause
    levelled = list(study.levelled)
    for place, (name, column) in enumerate(zip(study.names, study.columns, strict=True)):
        if levelled[place]:
            continue
        if acts_as_code(column, study.x) or acts_as_code(column[known], study.y[known]):
            levelled[place] = True
            study = study.saying(f"The numbers in {name} behave like codes, so each is held fixed as a category.")
        elif len(counts := np.unique(column, return_counts=True)[1]) <= FEW_LEVELS:
            levelled[place] = bool(counts.min() >= _ROWS_A_VALUE)
    study = replace(study, levelled=levelled)
    if not cause.levels and acts_as_code(study.x[known], study.y[known]):
        return study.saying(warning=f"The numbers in {cause.name} behave like codes. If they are, make it categorical.")
    return study


def _naming_serial_rows(study: Study) -> Study:
    """It takes both columns to run in streaks for the interval to be wrong."""
    if study.groups is not None:
        return study
    order = np.argsort(study.rows)
    if min(serial_correlation(Variable("", column[order])) for column in (study.x, study.y)) <= 0:
        return study
    if in_order(study.x[order]) or in_order(study.y[order]):
        return study  # the file is only sorted
    return study.saying(warning=STREAKS)


def _recorded(context: QueryContext, rows: np.ndarray, but: set[str]) -> list[Variable]:
    table = context.table
    return [table.variable(name).taken(rows) for name in table.usable if name not in but]


def _naming_blank_inputs(context: QueryContext, study: Study, inputs: np.ndarray) -> Study:
    """The complete rows give the right effect for rows like them, unless the blanks follow what the cause moves."""
    if inputs.all():
        return study
    table, cause = context.table, study.contrast.cause.name
    gaps = [name for name in (cause, *study.names) if table.column(name).missing]
    rows = thinned(np.arange(table.rows), _MOST_ROWS // 10)
    note = f"This rests on the {inputs.sum():,} of {table.rows:,} rows that have {listed(gaps, 4)} filled in."
    follows = predictors_of(~inputs[rows], _recorded(context, rows, set(gaps)))
    if not follows:
        return study.saying(note)
    harmless = set(follows) <= {cause, *study.names}
    meaning = "so this holds for the complete rows only" if harmless else "which may bias this"
    return study.saying(note, warning=f"Blanks in {listed(gaps, 3)} depend on {listed(follows)}, {meaning}.")


def _with_blank_outcomes(context: QueryContext, study: Study) -> Study:
    """Where blanks depend on recorded columns, each outcome gives way to its doubly robust stand-in."""
    known, name = np.isfinite(study.y), study.contrast.outcome.name
    if known.all():
        return study
    recorded = {variable.name: variable for variable in _recorded(context, study.rows, {name})}
    follows = predictors_of(~known, recorded.values())
    if not follows:
        return study.taken(known).saying(
            f"{counted(int((~known).sum()), 'row is', 'rows are')} left out: {name} is blank."
        )
    if any(recorded[other].has_blanks for other in follows):
        return study.taken(known).saying(warning=f"Blanks in {name} depend on {listed(follows)}, which may bias this.")
    wider = study.with_column(study.contrast.cause, study.x)
    for other in sorted(set(follows).difference(wider.names)):
        wider = wider.with_column(scale_of(context.table, other), recorded[other].values)
    features, folds, checkpoint = wider.features, study.folds, context.watcher.checkpoint
    expected = CrossFit(features, study.y, folds, bool(study.contrast.outcome.level), checkpoint).predict()
    chances = CrossFit(features, known * 1.0, folds, True, checkpoint).chances()
    y = expected + np.where(known, study.y - expected, 0) / chances.clip(_SELDOM_RECORDED)
    note = (
        f"{name} is blank in {(~known).mean():.0%} of the rows, depending on {listed(follows)}. This is allowed for. "
        f"It assumes that the blanks do not also depend on {name} itself."
    )
    unseen = float(np.mean(chances < _SELDOM_RECORDED))
    warning = f"For {unseen:.0%} of the rows {name} is almost never recorded, so it is extrapolated." * (unseen > 0.1)
    return replace(study, y=y).saying(note, warning=warning)
