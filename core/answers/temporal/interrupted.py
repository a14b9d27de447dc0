"""A change at one date, with few or no units left as they were: its jump, beside the jumps at all other dates."""

import numpy as np

from ...stats.clock import duration
from ...stats.regression.solving import solve
from ..effects.study import Inestimable
from .fixed_effects import two_way_effects
from .paths import Node
from .regression import Layout, interval
from .results import OverTime
from .staggered import Adoption, size_of
from .study import Finding, Study
from .wording import cut_short, held_in_words

_WINDOWS = 12  # in the whole series
_FEWEST_OTHER_DATES = 8


def before_and_after(study: Study, adoption: Adoption, held: list[Node]) -> Finding:
    timeline, date = study.timeline, int(adoption.dates[0])
    changed = np.isfinite(adoption.starts)[timeline.units]
    columns = np.column_stack([study.y, study.design(held)])
    series = _averages(study, columns, changed)
    if compared := bool((~changed).any()):
        series -= _averages(study, columns, ~changed)
    known = np.isfinite(series).all(axis=1)
    periods, series = np.unique(timeline.periods)[known], series[known]
    before = int((periods < date).sum())
    wanted = max(len(periods) // _WINDOWS, 1) if study.limit is None else study.limit + 1
    window = min(before, len(periods) - before, wanted)
    places = np.arange(window, len(periods) - window + 1)
    others = places[np.abs(places - before) >= window]
    if not window or len(others) < _FEWEST_OTHER_DATES:
        raise Inestimable(f"{study.pair[0]} changed only once, and there are too few periods to tell that from chance")

    # Changes from one period to the next are fitted, so that a drift is not taken for a season.
    rest = np.hstack([series[:, 1:], *(timeline.season(periods, length) for length in timeline.seasons)])
    steps = np.diff(np.column_stack([periods, periods >= date, rest]), axis=0)
    left = series[:, 0] - rest @ solve(steps, np.diff(series[:, 0]), "linear").coefficients[2:]
    sums = np.concatenate([[0], left.cumsum()])
    jumps = (sums[places + window] - 2 * sums[places] + sums[places - window]) / window
    usual, count = jumps[others - window], len(others) / window
    spread = usual.std() * np.sqrt((count + 1) / max(count - 1, 1))
    jump = size_of(study, adoption) * (jumps[before - window] - usual.mean() + np.array([0, spread]))
    few = "with too few units to compare" if compared else "with nothing left unchanged to compare with"
    warning = (
        f"{study.pair[0]} changed only once, at {timeline.label(date)}, {few}, so anything else that happened then "
        "is counted too."
    )
    note = "The interval comes from how far the same comparison strays at other dates."
    return Finding(
        interval(jump, count),
        OverTime("before_and_after", study.step, held=held_in_words(timeline, Layout(timeline), held)),
        len(study.usable(columns)),
        tuple(held),
        f"over the first {duration(window, study.step)}",
        (note,),
        (warning, *cut_short(timeline, study.delay, window - 1)),
    )


def _averages(study: Study, columns: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """In each period, over the chosen rows, such that a unit which comes or goes does not move them."""
    rows, places = study.usable(columns, np.where(chosen, 0.0, np.nan)), Layout(study.timeline).places
    if not len(rows):
        raise Inestimable("no row has all that is needed filled in")
    counts = (study.timeline.units.max() + 1, places.max() + 1)
    averages = two_way_effects(study.timeline.units[rows], places[rows], columns[rows], counts)[1]
    return np.where(np.bincount(places[rows], minlength=counts[1])[:, None] > 0, averages, np.nan)
