"""A change that began at some date in some units: difference in differences, by imputation.

Unit and period effects are fitted on the rows that have not had the change, and predict what the others would have
been without it (Borusyak, Jaravel and Spiess, 2024). A unit that has started is never a comparison, so starts may be
staggered and effects may grow. Pretending that each unit started earlier tests whether the trends were parallel.
"""

from dataclasses import dataclass, replace

import numpy as np

from ...stats.clock import duration
from ...stats.regression.solving import whitener
from ...wording import counted
from ..effects.study import Inestimable
from ..results import Check
from .fixed_effects import two_way_effects
from .paths import Node
from .regression import Layout, effective_count, interval, p_value
from .results import OverTime, Point
from .study import Finding, Study
from .wording import FEW_CLUSTERS, figure, held_in_words

_FOLDS, _PLACEBOS = 50, 100
_FEW_STARTED = 5
_BEFORE, _AFTER = 12, 24
_LEVEL = 0.025  # for each of two tests


@dataclass(frozen=True, eq=False)
class Adoption:
    starts: np.ndarray
    """The period in which each unit changed; infinite if it never did, and minus that if it always had."""
    values: tuple[float, float]
    """The cause before and after."""

    @property
    def dates(self) -> np.ndarray:
        return np.unique(self.starts[np.isfinite(self.starts)])


def adoption_of(x: np.ndarray, units: np.ndarray, periods: np.ndarray) -> Adoption | None:
    """If the cause has two values, and goes from the one to the other at most once in each unit."""
    rows = np.flatnonzero(np.isfinite(x))
    rows = rows[np.lexsort((periods[rows], units[rows]))]
    switches = np.flatnonzero((np.diff(x[rows]) != 0) & (np.diff(units[rows]) == 0))
    left, entered = rows[switches], rows[switches + 1]
    if len(np.unique(x[rows])) != 2 or len(np.unique(x[entered])) != 1:
        return None
    starts = np.full(units.max() + 1, np.inf)
    starts[units[x == x[entered[0]]]] = -np.inf
    starts[units[entered]] = periods[entered]
    return Adoption(starts, (float(x[left[0]]), float(x[entered[0]])))


def size_of(study: Study, adoption: Adoption) -> float:
    """The change that was asked about, as a multiple of the one that happened."""
    (start, end), (before, after) = study.contrast.ends or (0.0, 1.0), adoption.values
    if study.contrast.cause.levels and not {start, end} <= {before, after}:
        raise Inestimable(f"{study.pair[0]} only takes two of its levels in these rows")
    return (end - start) / (after - before) / study.contrast.units


@dataclass(frozen=True, eq=False)
class _Panel:
    units: np.ndarray
    periods: np.ndarray
    places: np.ndarray
    columns: np.ndarray
    """The outcome, then what is held fixed."""
    asked: np.ndarray
    """The rows whose effect is averaged."""
    limit: float
    """And up to how many periods after the start."""

    def gaps(self, fitted: np.ndarray) -> np.ndarray:
        """Each row's outcome less what the ``fitted`` rows predict; NaN where they lack its unit or its period."""
        counts, units, places = (self.units.max() + 1, self.places.max() + 1), self.units[fitted], self.places[fitted]
        if not fitted.any():
            return np.full(len(fitted), np.nan)
        a, b = two_way_effects(units, places, self.columns[fitted], counts)
        y, held = np.hsplit(self.columns - a[self.units] - b[self.places], [1])
        known = held[fitted]
        white = whitener(known.T @ known, 1e3 * (self.columns[:, 1:] ** 2).sum(axis=0))
        gaps = (y - held @ (white @ (white.T @ (known.T @ y[fitted]))))[:, 0]
        seen_unit, seen_place = np.bincount(units, minlength=counts[0]), np.bincount(places, minlength=counts[1])
        return np.where((seen_unit[self.units] > 0) & (seen_place[self.places] > 0), gaps, np.nan)

    def effects(self, starts: np.ndarray, present: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's time since its start, and its gap: after the start, and in the later half of the time before."""
        since, present = self.periods - starts[self.units], present[self.units]
        earlier = present & (since < 0)
        lead = np.bincount(self.units, earlier & np.isfinite(since))[self.units] // 2
        pretended = earlier & (since >= -lead)
        gaps = np.where(pretended, self.gaps(earlier & ~pretended), np.where(since >= 0, self.gaps(earlier), np.nan))
        return since, np.where(present & self.asked & (since <= self.limit), gaps, np.nan)

    def figures(self, starts: np.ndarray, present: np.ndarray) -> np.ndarray:
        """The average gap after the start, that before it, and that at each time from `_BEFORE` periods before."""
        since, gaps = self.effects(starts, present)
        since, gaps = since[np.isfinite(gaps)].astype(int), gaps[np.isfinite(gaps)]
        sides = np.bincount(since < 0, gaps, 2) / np.bincount(since < 0, minlength=2)
        return np.concatenate([sides, _by_time(since, gaps) / _by_time(since, np.ones(len(gaps)))])


def _by_time(since: np.ndarray, values: np.ndarray) -> np.ndarray:
    shown = (since >= -_BEFORE) & (since <= _AFTER)
    return np.bincount(since[shown] + _BEFORE, values[shown], _BEFORE + _AFTER + 1)


def difference_in_differences(study: Study, adoption: Adoption, held: list[Node]) -> Finding:
    timeline, layout, starts = study.timeline, Layout(study.timeline, True, True), adoption.starts
    columns = np.column_stack([study.y, study.design(held, held if len(study.y) > 50 * len(held) else ())])
    rows = np.flatnonzero(np.isfinite(columns).all(axis=1) & np.isfinite(study.x) & (starts[timeline.units] > -np.inf))
    if not len(rows):
        raise Inestimable("no row has all that is needed filled in")
    columns = columns[rows] - columns[rows].mean(axis=0)
    limit = np.inf if study.limit is None else study.limit
    panel = _Panel(timeline.units[rows], timeline.periods[rows], layout.places[rows], columns, study.kept[rows], limit)
    present = np.bincount(panel.units, minlength=len(starts)) > 0
    since, gaps = panel.effects(starts, present)
    after = np.isfinite(gaps) & (since >= 0)
    if not after.any():
        raise Inestimable(f"no {timeline.unit_column} is left without the change to compare with")
    started, never = np.unique(panel.units[after]), np.flatnonzero(present & (starts == np.inf))
    weight = effective_count(np.bincount(panel.units[after]).astype(float))
    unchanged, unused = (
        np.bincount(panel.places, kept)[panel.places] for kept in (since < 0, (since < 0) & np.isnan(gaps))
    )

    def harmonic(chosen: np.ndarray) -> float:
        """How many rows, in effect, each of these is compared with."""
        return float(1 / np.mean(1 / np.where(since < 0, unused, unchanged)[chosen].clip(1)))

    comparisons = harmonic(after)
    by_placebo = len(started) < _FEW_STARTED and len(never) > len(started) + 1
    if by_placebo:
        figures, freedom = _placebos(study, panel, starts, present, started, never), min(len(never) - 1.0, _FOLDS)
    else:
        figures, freedom = _jackknife(study, panel, starts, present), _welch(weight, comparisons)
    if np.isnan(figures[:, 0]).any():
        raise Inestimable(f"too few {study.units} are on one side of the comparison")
    figures *= size_of(study, adoption)

    def freedom_of(chosen: np.ndarray) -> float:
        """Before the start, fewer units are left to compare with."""
        sizes = np.bincount(panel.units[chosen & np.isfinite(gaps)]).astype(float)
        return freedom if by_placebo else _welch(effective_count(sizes), harmonic(chosen & np.isfinite(gaps)))

    events = []
    for lag, replicates in enumerate(figures[:, 2:].T, -_BEFORE):
        if np.isfinite(replicates).all() and np.isfinite(gaps[since == lag]).sum() >= min(len(started), 3):
            own = interval(replicates, freedom_of(since == lag))
            events.append(Point(lag, own.value, own.low, own.high))
    tests = [(figures[:, 1], since < 0), (figures[:, 1 + _BEFORE], since == -1)]
    check = _earlier_trends(study, [(each, freedom_of(chosen)) for each, chosen in tests if np.isfinite(each).all()])
    time = OverTime(
        "difference_in_differences", study.step, sustained=tuple(events), clusters=f"{present.sum():,} {study.units}"
    )
    span = "since it began" if study.limit is None else f"over its first {duration(study.limit + 1, study.step)}"
    found = Finding(
        interval(figures[:, 0], freedom),
        replace(time, held=held_in_words(timeline, layout, held)),
        int(after.sum() + (since < 0).sum()),
        tuple(held),
        f"on average {span}, in the {counted(len(started), 'unit')} that had it",
        _notes(study, adoption, int(((since >= 0) & (since <= limit) & panel.asked & ~after).sum())),
        (check.sentence,) * (not check.passed),
        (check,),
    )
    if by_placebo:
        few = f"With so few, the interval comes from pretending that some of the {len(never):,} others had the change."
    elif min(weight, comparisons) < FEW_CLUSTERS / 2:
        few = f"Few units are compared ({len(started):,} with about {comparisons:,.0f}), which widens the interval."
    else:
        return found
    return replace(found, warnings=(*found.warnings, few))


def _welch(first: float, second: float) -> float:
    """The degrees of freedom of a difference between two groups of these sizes."""
    spread = sum(1 / size**2 / max(size - 1, 0.5) for size in (first, second))
    return min((1 / first + 1 / second) ** 2 / spread, _FOLDS - 1)


def _jackknife(study: Study, panel: _Panel, starts: np.ndarray, present: np.ndarray) -> np.ndarray:
    """Units are dealt to the folds in order of their start, so that each fold is like the whole."""
    order, folds = np.flatnonzero(present), np.full(len(starts), -1)
    count = min(len(order), _FOLDS)
    folds[order[np.argsort(starts[order], kind="stable")]] = np.arange(len(order)) % count
    figures = [panel.figures(starts, present)]
    for fold in range(count):
        study.context.watcher.status("Leaving out units in turn", fold / count)
        study.context.watcher.checkpoint()
        without = panel.figures(starts, present & (folds != fold))
        figures.append(figures[0] + (without - figures[0]) * np.sqrt((count - 1) / count))
    return np.array(figures)


def _placebos(
    study: Study, panel: _Panel, starts: np.ndarray, present: np.ndarray, started: np.ndarray, never: np.ndarray
) -> np.ndarray:
    """A few units cannot show their own spread, so others stand in for them (Conley and Taber, 2011)."""
    actual, random, others = panel.figures(starts, present), np.random.default_rng(0), present & (starts == np.inf)
    earlier = panel.periods < starts[panel.units]
    noise, own = panel.gaps(earlier) ** 2, np.isin(panel.units, started)
    noisier = np.fmax(np.nanmean(noise[earlier & own]) / np.nanmean(noise[others[panel.units]]), 1)
    sizes = (1 / len(started) + 1 / len(never)) / (1 / len(started) + 1 / (len(never) - len(started)))
    everyone, figures = replace(panel, asked=np.ones(len(earlier), bool)), []
    for turn in range(_PLACEBOS):
        study.context.watcher.status("Trying units that never had the change", turn / _PLACEBOS)
        study.context.watcher.checkpoint()
        pretended = np.full(len(starts), np.inf)
        pretended[random.choice(never, len(started), replace=False)] = starts[started]
        figures.append(everyone.figures(pretended, others))
    known = np.isfinite(figures).sum(axis=0)
    return np.vstack([actual, actual + np.nan_to_num(figures) * np.sqrt(noisier * sizes / known)])


def _earlier_trends(study: Study, tests: list[tuple[np.ndarray, float]]) -> Check:
    """Both a slow parting and a dip just before the start would be taken for an effect."""
    outcome, name = study.contrast.outcome, "Earlier trends"
    if not tests:
        return Check(name, False, "There is too little time before the start to check that the units moved alike.")
    worst = min(tests, key=lambda test: p_value(*test))
    failed = p_value(*worst) < _LEVEL
    gap = interval(*(worst if failed else tests[0]))
    amount = figure(outcome, gap)
    if failed:
        return Check(
            name,
            False,
            f"Those units were already parting from the others before the start, by {amount}, which may explain it.",
        )
    return Check(name, True, f"Before the start, the units that changed kept in step with the others: {amount}.")


def _notes(study: Study, adoption: Adoption, unmatched: int) -> tuple[str, ...]:
    first, last = (study.timeline.label(int(date)) for date in adoption.dates[[0, -1]])
    when = f"at {first}" if first == last else f"on {len(adoption.dates):,} dates, from {first} to {last}"
    notes = [
        f"The change began {when}. Units that had it are compared with those that did not, or not yet. This assumes "
        "that they would have kept moving alike, and that the change in one does not spill over to another."
    ]
    if always := int((adoption.starts == -np.inf).sum()):
        notes.append(f"Left out: {counted(always, 'unit')} that had the change from the first.")
    if unmatched:
        notes.append(f"Left out: {counted(unmatched, 'row')} with nothing unchanged to compare with.")
    return tuple(notes)
