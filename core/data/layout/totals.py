"""Finds rows of totals and subtotals, by their labels and by doing the sums."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from ..cells import Grid, flags, text_bytes
from ..columns.numbers import parse_numbers
from ..notes import Notes, row_list
from .header import Top, is_word

_TOTAL = re.compile(
    r"((grand|sub)[- ]?)?(totals?|totale|totaal|totalt)\b( ?:.*|.{0,30})|.{0,40}\b(sub-?)?totals?"
    r"|(sum|summe|gesamt\w*|insgesamt|somme|suma|summa|razem|итого|всего|合计|合計|总计|總計|総計|합계):?",
    re.IGNORECASE,
)
_SUMMARY = re.compile(r"(average|avg|mean|median|overall|all|min|max|count|mittelwert|moyenne)\.?:?", re.IGNORECASE)
_LAST_ROWS, _CHECKED_COLUMNS = 6, 8


def find_totals(grid: Grid, top: Top, rows: np.ndarray, notes: Notes) -> np.ndarray:
    """Those of ``rows`` that sum up the others."""
    if len(rows) < 3:
        return rows[:0]
    labels = _labelled(grid, top, rows)
    if not labels:
        return rows[-1:] if _is_unlabelled_total(grid, top, rows) else rows[:0]
    places = np.array(sorted(labels))
    matches, tried = np.zeros(len(places)), np.zeros(len(places))
    for values in _numeric_columns(grid, top, rows):
        stated, data = values[places], values.copy()
        data[places] = np.nan
        running = np.nancumsum(data)
        sums = [np.diff(running[places], prepend=0), np.diff(running[places], append=running[-1]), running[-1]]
        mean = running[-1] / max(np.isfinite(data).sum(), 1)
        agrees = np.any([np.isclose(stated, total, rtol=2e-3, atol=0) for total in sums], axis=0)
        agrees |= np.isclose(stated, mean, rtol=2e-3, atol=0) & (places >= len(rows) - _LAST_ROWS) & (len(places) < 4)
        matches += agrees & (stated != 0)
        tried += np.isfinite(stated)
    is_total = matches >= np.maximum(tried / 4, 1)
    if len(places) > 3 and is_total.mean() < 0.5:  # a category that happens to be called so
        is_total[:] = False
    for position in range(len(places) - 1, max(len(places) - _LAST_ROWS, 0) - 1, -1):
        if len(rows) - places[position] != len(places) - position:
            break
        row, column = grid.row(rows[places[position]]), labels[places[position]]
        once = pc.equal(grid.columns[column].array, row[column]).true_count == 1
        apart = rows[places[position]] - rows[places[position] - 1] > 1
        sparse = sum(map(bool, row)) < top.width and bool(_TOTAL.fullmatch(row[column]))
        is_total[position] |= once and (column in top.typed or apart or sparse)
    doubted = {place: grid.row(rows[place])[labels[place]] for place in places[~is_total][:1000]}
    exact = [
        place for place, label in doubted.items() if re.search(r"(?i)total:?$", label) or _SUMMARY.fullmatch(label)
    ]
    if exact:
        notes.ask(
            f"The label of {row_list(rows[exact] + 1)} suggests a total, but the numbers are not sums of other rows, "
            "so they were kept. Filter out any that are totals."
        )
    return rows[places[is_total]]


def _labelled(grid: Grid, top: Top, rows: np.ndarray) -> dict[int, int]:
    """For each place in ``rows`` that is labelled like a total, the column of its label."""
    labels = {}
    for place in range(max(len(rows) - _LAST_ROWS, 0), len(rows)):
        row = grid.row(rows[place])
        column = next((column for column, cell in enumerate(row) if is_word(cell)), 0)
        if _TOTAL.fullmatch(row[column]) or (
            _SUMMARY.fullmatch(row[column]) and pc.equal(grid.columns[column].array, row[column]).true_count == 1
        ):
            labels[place] = column
    for column, cells in enumerate(grid.columns[:3]):
        texts = cells.take(rows).array
        if ((text_bytes(texts) | 32) == ord("o")).any():
            words = texts.unique()
            words = words.filter(pc.match_substring(words, "total", ignore_case=True))
            words = words.filter([bool(_TOTAL.fullmatch(word)) for word in words.to_pylist()]) if len(words) else words
            labels |= dict.fromkeys(np.flatnonzero(flags(pc.is_in(texts, words))).tolist(), column)
    return labels


def _numeric_columns(grid: Grid, top: Top, rows: np.ndarray) -> Iterator[np.ndarray]:
    for column in top.typed[:_CHECKED_COLUMNS]:
        if numbers := parse_numbers(grid.columns[column].take(rows)):
            values = numbers.read(numbers.mark or ".")
            yield np.where(np.abs(values) < 1e300, values, np.nan)


def _is_unlabelled_total(grid: Grid, top: Top, rows: np.ndarray) -> bool:
    if len(rows) < 6:
        return False
    if len(rows) > 1000:  # a sum of so many rows stands out from the last few, which is quick to see
        ends = [np.nan_to_num(np.abs(values)) for values in _numeric_columns(grid, top, rows[-50:])]
        if not any(values[-1] > 3 * values[:-1].max() for values in ends):
            return False
    agreeing = 0
    for values in _numeric_columns(grid, top, rows):
        if np.isnan(values[-1]):
            continue
        if not np.isclose(values[-1], np.nansum(values[:-1]), rtol=1e-5, atol=0):
            return False
        agreeing += int(np.count_nonzero(np.nan_to_num(values[:-1])) >= 4)
    return agreeing >= 2 or (agreeing == 1 and len(rows) > 20 and not grid.row(rows[-1])[0])
