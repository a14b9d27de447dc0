"""Claims about a variable that differs between units alone, or between periods alone.

The background would take all of such a variable, so its claims are tested on the units' or the periods' averages.
Averages also carry what the background holds fixed elsewhere. If two variables share a hidden level or shock,
accounting for one makes the other look related to its causes. So a relation counts only if it also shows when the
conditioning variables are taken out by their slopes within units and periods (as Hausman and Taylor do).
"""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..data import Kind, Table
from ..graph import Claim, split_lag
from ..wording import listed
from .results import IndependenceResult
from .tester import IndependenceTester

if TYPE_CHECKING:
    from .series import SeriesTester

UNITS, PERIODS = "units", "periods"


class Averages:
    def __init__(self, rows: "SeriesTester", level: str, tester_of: Callable[[Table], IndependenceTester]) -> None:
        self._rows, self._level, self._tester_of = rows, level, tester_of
        table, line = rows.table, rows.timeline
        nominal = {column.name for column in table.columns if column.kind in (Kind.CATEGORICAL, Kind.TEXT)}
        self._unordered = {name for name in nominal if not rows.varies_between(name)}
        names = [n for n in table.names if rows.varies_between(n) in (level, "") and n not in self._unordered]
        cells = pd.DataFrame({name: table.values(name) for name in names})
        frame = cells.groupby(line.units if level == UNITS else line.periods).mean()
        columns = tuple(
            replace(column, kind=column.kind if column.name in nominal else Kind.CONTINUOUS, levels=())
            for column in map(table.column, names)
        )
        series = replace(line, periods=frame.index.to_numpy(), units=np.zeros(len(frame), int))
        self._table = Table(
            table.name, frame.reset_index(drop=True), columns, timeline=series if level == PERIODS else None
        )
        self.tester = tester_of(self._table)
        self._net_tester = lru_cache(64)(self._net_of)

    def test(self, claim: Claim) -> IndependenceResult:
        if isinstance(moved := self.moved(claim), str):
            return IndependenceResult(None, untestable=moved)
        found = self.tester.test(*moved)
        changing = tuple(name for name in claim.given if not self._rows.varies_between(split_lag(name)[0]))
        if found.p_value is None or found.p_value > 0.1 or not changing or self._rows.varies_between(claim.x):
            return found
        steady = (name for name in moved.given if self._rows.varies_between(split_lag(name)[0]))
        again = self._net_tester(claim.x, changing).test(moved.x, moved.y, steady)
        return again if again.p_value is not None and again.p_value > found.p_value else found

    def moved(self, claim: Claim) -> Claim | str:
        """The claim about the averages, or why there is none."""
        if self._level == UNITS:
            x, y, *given = (split_lag(name)[0] for name in (*claim[:2], *claim.given))
            if x == y or y in given:
                return f"{listed(sorted({x, y}))} cannot be compared across periods: one never changes within a unit."
            claim = Claim(x, y, tuple(sorted({*given} - {x})))
        if lost := [name for name in claim[:2] if split_lag(name)[0] not in self._table.names]:
            return f"{lost[0]} has no average that differs between {self._level}."
        if unordered := [name for name in claim.given if split_lag(name)[0] in self._unordered]:
            return f"The levels of {unordered[0]} have no average over {self._level}."
        return claim._replace(given=tuple(name for name in claim.given if split_lag(name)[0] in self._table.names))

    def _net_of(self, effect: str, given: tuple[str, ...]) -> IndependenceTester:
        table, left = self._table, self._table.values(effect)
        for (name, lag), slope in zip(map(split_lag, given), self._rows.slopes(effect, given), strict=True):
            left = left - slope * (
                table.timeline.lagged(table.values(name), lag) if table.timeline else table.values(name)
            )
        return self._tester_of(replace(table, frame=table.frame.assign(**{effect: left})))
