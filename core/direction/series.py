"""A pair from rows that have a time or a unit. The scores take rows as independent, so they get what is new in each."""

from dataclasses import dataclass, replace
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from ..data import Table
from ..graph import Claim, lag_name
from ..independence import IndependenceResult, SeriesTester
from ..stats import FEW_LEVELS, Basis, History, Variable, complete_rows, drawn_rows, one_blas_thread
from ..wording import listed

_MOST_ROWS = 5000
_LEVEL = 0.01
"""The chance allowed of naming a lead where there is none."""
IN_A_SERIES = 0.25
"""The share of its usual weight that each of the data's scores gets: on real series they did no better than a coin."""


@dataclass(frozen=True, eq=False)
class Dependent:
    """What a reader and a resample need to know of a pair whose rows were not independent."""

    blocks: np.ndarray
    notes: tuple[str, ...]
    obstacle: str = ""
    """Why the data cannot speak at all."""
    timed: bool = False


@cached(LRUCache(64), key=lambda table, *names: (table.digest, *names), lock=Lock())
def innovations(table: Table, x: str, y: str) -> tuple[Variable, Variable, Dependent]:
    """Both without the background and the past of both. A column of a few values stays as it is."""
    line = table.timeline
    assert line
    usable = [table.values(name) for name in (x, y)]
    rows = complete_rows([*usable, *(line.lagged(values, 1) for values in usable if line.max_lag)])
    if len(rows) < 2:
        why = "Too few rows hold both values and follow a row that does."
        return table.variable(x), table.variable(y), Dependent(line.blocks(), (), why)
    history = History(line, table.variable, drawn_rows(line, rows, _MOST_ROWS, 0))
    background, found = history.background, [history.variable(x), history.variable(y)]
    with one_blas_thread():
        if fixed := [each.name for each in found if each.levels > 1 and background.explains(each.standard)]:
            why = f"Nothing is left of {listed(fixed)} beyond {listed(background.parts)}, so the data cannot tell."
            return found[0], found[1], Dependent(history.timeline.blocks(), (), why)
        past = [history.filled(name, lag + 1).standard for name in (x, y) for lag in range(line.max_lag)]
        basis = Basis(background.take_out(np.array([np.ones(len(found[0].values)), *past])))
        for place, variable in enumerate(found):
            if not variable.nominal and variable.levels >= FEW_LEVELS:
                left = background.take_out(variable.values)
                found[place] = replace(variable, values=left - basis.fitted(left), labels=())
    note = f"The scores and plots leave out {listed([*background.parts, *['the past of both'] * bool(past)])}."
    if past:
        note += " So the probability is about an effect within one period."
    notes = (*_leads(table.select((x, y))), note)
    return found[0], found[1], Dependent(history.timeline.blocks(), notes, timed=line.ordered)


def _leads(table: Table) -> list[str]:
    """For each of the two, the delay at which it best foretells the other, beyond that one's own past (Granger)."""
    tester, notes = SeriesTester(table), []
    lags = range(1, tester.timeline.max_lag + 1)
    for cause, effect in (table.names, table.names[::-1]) if lags else ():
        results = tester.test_all(Claim(effect, lag_name(cause, lag)) for lag in lags)
        echoes = _echoes(tester, cause, effect, results)
        tested = ((f.p_value, -f.effect, lag) for f, lag in zip(results, lags, strict=True) if lag not in echoes)
        p_value, size, lag = min((each for each in tested if each[0] is not None), default=(1.0, 0.0, 0))
        if p_value is not None and p_value * 2 * len(lags) < _LEVEL and -size > tester.bias(table.names):
            notes.append(f"A change in {cause} foretells one in {effect} {tester.timeline.delay(lag)}.")
    caution = "That may be an effect, or the work of a third variable; Discover weighs them all."
    return [" ".join((*notes, caution))] if notes else []


def _echoes(tester: SeriesTester, cause: str, effect: str, results: list[IndependenceResult]) -> set[int]:
    """The lags whose slope is there only beside the effect's own past, where it cancels an effect that did not last."""
    if any(tester.table.variable(name).unordered for name in (cause, effect)):
        return set()
    earlier = tuple(lag_name(cause, lag) for lag in range(len(results) + 1))
    alone, beside = (tester.slopes(effect, given) for given in (earlier, (*earlier, lag_name(effect, 1))))
    straight = (lag for lag, found in enumerate(results, 1) if abs(found.slope or 0) > found.effect / 2)
    return {lag for lag in straight if alone[lag] * beside[lag] < beside[lag] ** 2 / 2}
