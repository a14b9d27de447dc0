"""Gives each column its kind and levels, and sets aside those that an analysis cannot use."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ...errors import InputError
from ...wording import did_you_mean
from ..cells import number_text
from ..kind import LEVELLED, NUMERIC, Kind
from ..options import ReadOptions
from ..table import Column
from .levels import MAX_CHOSEN_LEVELS, MAX_LEVELS, level_key, order_levels
from .names import names_a_counter, names_a_measurement, names_an_identifier
from .values import Values

_IDENTIFIER = "It is an identifier."
_LARGEST_TYPICAL_COUNT = 100


def build_column(name: str, values: Values, options: ReadOptions) -> tuple[Column, pd.Series]:
    series, chosen, order = values.series, options.kinds.get(name), options.levels.get(name, ())
    if chosen is None and order:
        chosen = Kind.BINARY if series.nunique() == 2 else Kind.ORDINAL
    column = Column(name, Kind.TEXT, int(series.isna().sum()), unit=values.unit, description=values.cells.description)
    if series.dtype.kind == "M":
        column = replace(column, kind=Kind.DATE, set_aside="It is a date.")
    elif series.dtype.kind == "f":
        column, series = _from_numbers(column, series, chosen)
    else:
        column, series = _from_words(column, values, chosen)
    if column.kind in LEVELLED:
        if column.kind is Kind.BINARY and chosen and len(column.levels) > 2:
            raise InputError(f"'{name}' has {len(column.levels)} values, so it cannot be binary. Choose another kind.")
        column = replace(column, levels=_reordered(column, order))
        series = series.cat.set_categories(pd.Index(column.levels, dtype="str"), ordered=column.kind is Kind.ORDINAL)
    if column.missing == len(series):
        column = replace(column, set_aside="It is empty.")
    elif _is_constant(series):
        column = replace(column, set_aside="It never changes.")
    return column, series


def _is_constant(series: pd.Series) -> bool:
    if series.dtype.kind == "f":
        low, high = np.fmin.reduce(series.to_numpy()), np.fmax.reduce(series.to_numpy())
        return bool(high / 2 - low / 2 <= 4e-16 * abs(high))  # all but rounding error
    return series.iloc[:100].nunique() < 2 and series.nunique() < 2


def _too_many(name: str) -> InputError:
    return InputError(f"'{name}' has more than {MAX_CHOSEN_LEVELS:,} values, too many for levels. Choose another kind.")


def _from_numbers(column: Column, series: pd.Series, chosen: Kind | None) -> tuple[Column, pd.Series]:
    values = series.to_numpy()
    present = values[~np.isnan(values)] if column.missing else values
    whole = bool((present[:100] % 1 == 0).all() and (present == np.floor(present)).all())
    is_count = whole and len(present) > 0 and present.min() >= 0
    if chosen is Kind.COUNT and len(present) and not is_count:
        raise InputError(f"'{column.name}' has fractions or negative values, so it is no count. Choose continuous.")
    kind, set_aside = chosen, ""
    if kind is None:
        # Counts are small: a large whole number is a measurement that happens to be in fine units.
        small = is_count and 2 * np.count_nonzero(present <= _LARGEST_TYPICAL_COUNT) >= len(present)
        kind = Kind.COUNT if small else Kind.CONTINUOUS
        if whole and _is_identifier(column.name, present):
            set_aside = _IDENTIFIER
        elif len(pd.unique(present[:100])) <= 2 and len(pd.unique(present)) == 2:
            kind = Kind.BINARY
        elif whole and len(present) and names_an_identifier(column.name):
            kind = Kind.CATEGORICAL
    if kind in NUMERIC:
        return replace(column, kind=kind, set_aside=set_aside), series
    codes, numbers = pd.factorize(values + 0.0, sort=True)
    if kind in LEVELLED and len(numbers) > MAX_CHOSEN_LEVELS:
        raise _too_many(column.name)
    levels = tuple(map(number_text, numbers.tolist()))
    series = pd.Series(pd.Categorical.from_codes(codes, pd.Index(levels, dtype="str")))
    if kind is Kind.TEXT:
        return replace(column, set_aside="It is marked as text."), series.astype("str")
    return replace(column, kind=kind, levels=levels), series


def _is_identifier(name: str, whole: np.ndarray) -> bool:
    """By its name, or because it numbers the rows without a gap. All-distinct values alone show nothing."""
    if len(whole) < 3:
        return False
    if names_an_identifier(name):
        different = len(pd.unique(whole))
        return different > MAX_LEVELS or different > max(2, len(whole) / 2)
    if names_a_counter(name) and (whole[1:] > whole[:-1]).all():
        return True
    gapless = len(whole) >= 30 and whole.max() == whole.min() + len(whole) - 1
    return bool(gapless and not names_a_measurement(name) and len(pd.unique(whole)) == len(whole))


def _from_words(column: Column, values: Values, chosen: Kind | None) -> tuple[Column, pd.Series]:
    series, declared = values.series, values.cells.levels
    different, present = series.nunique(), len(series) - column.missing
    if chosen in LEVELLED and different > MAX_CHOSEN_LEVELS:
        raise _too_many(column.name)
    sparse = not declared and different > 2 and (different == present > 5 or different > max(present / 2, 12))
    if chosen is Kind.TEXT or (chosen is None and (different > MAX_LEVELS or sparse)):
        if chosen:
            reason = "It is marked as text."
        elif values.mixed:
            reason = "It mixes numbers with text. Make it continuous to count the text as missing."
        elif different <= present / 2 and not names_an_identifier(column.name):
            reason = f"It has {different:,} different values, too many to compare as categories."
        else:
            spaces = np.mean([text.count(" ") for text in series.dropna().iloc[:200]])
            is_key = names_an_identifier(column.name) or (spaces < 2.5 and different > 0.95 * present)
            reason = _IDENTIFIER if is_key else "It is free text."
        return replace(column, set_aside=reason), series.astype("str")
    series = series.astype("category").cat.remove_unused_categories()
    found = set(series.cat.categories)
    if declared:
        levels, ranked = tuple(level for level in declared if level in found), values.cells.ordered
    else:
        levels, ranked = order_levels(sorted(found))
    guess = Kind.BINARY if different == 2 else Kind.ORDINAL if ranked and different > 2 else Kind.CATEGORICAL
    return replace(column, kind=chosen if chosen and chosen in LEVELLED else guess, levels=levels), series


def _reordered(column: Column, order: tuple[str, ...]) -> tuple[str, ...]:
    """The levels in the user's order. It may name levels that a filter has removed, but must place all the rest."""
    if not order:
        return column.levels
    places = {level_key(level): place for place, level in enumerate(order)} | {v: i for i, v in enumerate(order)}
    for level in column.levels:
        if level not in places and level_key(level) not in places:
            hint = did_you_mean(level, order)
            hint = " Check its spelling there." if hint.startswith("Did") else ""
            raise InputError(f"The order for '{column.name}' leaves out '{level}'. List every level.{hint}")
    return tuple(sorted(column.levels, key=lambda level: places.get(level, places.get(level_key(level), 0))))
