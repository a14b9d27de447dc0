"""Violations that blank cells may have made.

A test uses the rows that are complete for its variables. If the blanks follow a common effect of the two, those rows
are selected by that effect, and in them independent causes look related. So a violation among such rows is tested again
with the blanks filled in from the other columns, and it stands only if it shows both ways.
"""

import threading
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
import scipy
from cachetools import LRUCache, cachedmethod

from ..data import MAX_VARIABLES, Kind, Table
from ..graph import Claim
from ..independence import MOST_ROWS, IndependenceResult, IndependenceTester
from ..stats import Sampler, imputed, one_blas_thread, predictors_of
from ..wording import listed
from .results import MarkovTest, violated_pairs
from .settings import CheckSettings
from .verdict import judge

_VANISHES = "With the blanks filled in, the relation does not show."


class BlankCheck:
    """Threads may share one."""

    def __init__(self, table: Table, settings: CheckSettings) -> None:
        self._table, self._settings = table, settings
        self._sampler = Sampler(table.names, table.variable, MOST_ROWS, settings.seed)
        self._predictors: dict[str, tuple[str, ...]] = {}
        self._testers: LRUCache = LRUCache(2)
        self._lock = threading.Lock()

    def excused(
        self, outcomes: dict[Claim, IndependenceResult], measured: tuple[str, ...]
    ) -> dict[Claim, IndependenceResult]:
        """The outcomes, with each violation that filling the blanks removes made untestable."""
        if not (gaps := self._sampler.gaps(measured)):
            return outcomes
        violated = (
            claim for claim, test in zip(outcomes, judge(outcomes, self._settings), strict=True) if test.violated
        )
        suspects = {claim: reason for claim in violated if (reason := self._bias(claim))}
        if not suspects:
            return outcomes
        names = {*measured, *(name for gap in gaps for name in self._predictors_of(gap))}
        retested = zip(suspects, self._filled(tuple(sorted(names))).test_all(suspects), strict=True)
        again = {claim: _as_if_on(outcomes[claim].rows, outcome) for claim, outcome in retested}
        verdicts = dict(zip(outcomes, judge(outcomes | again, self._settings), strict=True))
        return outcomes | {
            claim: IndependenceResult(None, rows=outcomes[claim].rows, untestable=f"{reason} {_VANISHES}")
            for claim, reason in suspects.items()
            if again[claim].p_value is not None and not verdicts[claim].violated
        }

    def notes(self, tests: Iterable[MarkovTest]) -> Iterator[str]:
        """On the strongest violation that stands although its rows are selected."""
        for test in violated_pairs(tests).values():
            if bias := self._bias(Claim(test.x, test.y, test.given)):
                yield f"{bias} The relation also shows with the blanks filled in, but filling them rests on a model."
                return

    def _bias(self, claim: Claim) -> str:
        """How the claim's complete rows are selected by a variable outside it; empty if they are not."""
        own = {claim.x, claim.y, *claim.given}
        for gap in self._sampler.gaps(own):
            if not own.issuperset(predictors := self._predictors_of(gap)):
                return (
                    f"Blanks in {gap} depend on {listed(predictors)}, which can make {claim.x} and {claim.y} look "
                    "related in the complete rows."
                )
        return ""

    def _predictors_of(self, gap: str) -> tuple[str, ...]:
        if gap not in self._predictors:
            others = (name for name in sorted(self._table.usable[:MAX_VARIABLES]) if name != gap)
            blank = np.isnan(self._sampler.variable(gap, ()).values)
            with one_blas_thread():
                self._predictors[gap] = predictors_of(blank, (self._sampler.variable(name, ()) for name in others))
        return self._predictors[gap]

    @cachedmethod(lambda self: self._testers, lock=lambda self: self._lock)
    def _filled(self, names: tuple[str, ...]) -> IndependenceTester:
        """In the order of the rows' values, so that the draws do not depend on how the table is sorted."""
        rows = self._sampler.draw(np.arange(self._table.rows))
        variables = [self._sampler.column(name).taken(rows) for name in names]
        with one_blas_thread():
            filled = imputed([each for each in variables if np.isfinite(each.values).any()], self._settings.seed)
        columns, cells = [], {}
        for variable in filled:
            # Levels stay as their numbers, and dates as days.
            kind = Kind.CATEGORICAL if variable.nominal else Kind.CONTINUOUS
            columns.append(replace(self._table.column(variable.name), kind=kind, levels=(), missing=0))
            cells[variable.name] = variable.values
        return IndependenceTester(
            Table(self._table.name, pd.DataFrame(cells), tuple(columns)), seed=self._settings.seed
        )


def _as_if_on(rows: int, outcome: IndependenceResult) -> IndependenceResult:
    """Filled cells are no evidence, so the p-value is scaled back to the complete rows."""
    if not outcome.p_value:
        return outcome
    return replace(
        outcome,
        p_value=float(
            2 * scipy.stats.norm.sf(scipy.stats.norm.isf(outcome.p_value / 2) * (rows / outcome.rows) ** 0.5)
        ),
    )
