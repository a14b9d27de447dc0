"""Finds the columns that are sums, products or ratios of others, exactly or up to their rounding."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..sampler import complete_rows
from ..variable import FEW_LEVELS, Variable
from .exact import exact_sums

_MOST_UNEXPLAINED = 0.01
_LEAST_NEW = 0.1
_SCREENED_ROWS = 300
_MOST_CHECKED = 12


@dataclass(frozen=True, eq=False)
class Formula:
    names: tuple[str, ...]
    text: str
    """Solved for the first of the names, as in ``total = online + in store``."""
    slopes: np.ndarray
    """For each row, how far the two sides part when each variable moves by its standard deviation."""
    misfit: np.ndarray
    """For each row, how far apart they are."""


def find_formulas(variables: Sequence[Variable]) -> tuple[Formula, ...]:
    """Among numeric variables, which may have blanks. A formula that follows from the others is left out."""
    if len(variables) < 2:
        return ()
    places, found = {variable.name: place for place, variable in enumerate(variables)}, list[Formula]()
    gradients = np.empty((len(variables), 0))
    with np.errstate(all="ignore"):
        rounded = sorted(_rounded(variables), key=lambda each: round(each.misfit.mean() / -each.slopes[0, 0], 9))
        for formula in [*_exact(variables), *rounded]:
            gradient = np.zeros(len(variables))
            gradient[[places[name] for name in formula.names]] = np.median(formula.slopes, axis=0)
            if not np.isfinite(gradient).all() or any(set(formula.names) == set(other.names) for other in found):
                continue
            new = gradient - gradients @ np.linalg.lstsq(gradients, gradient)[0]
            if np.linalg.norm(new) > _LEAST_NEW * np.linalg.norm(gradient):
                found.append(formula)
                gradients = np.column_stack([gradients, gradient / np.linalg.norm(gradient)])
    return tuple(found)


def _scaled(variables: Sequence[Variable]) -> tuple[np.ndarray, np.ndarray]:
    """The values over the size of each column, so that no product can overflow; and those sizes."""
    values = np.column_stack([variable.values for variable in variables])
    sizes = np.fmax.reduce(np.abs(values), initial=1e-300)
    return values / sizes, sizes


def _exact(variables: Sequence[Variable]) -> Iterator[Formula]:
    values, sizes = _scaled(variables)
    logarithms = np.log(np.where(values == 0, np.nan, np.abs(values)))
    for columns in (values, logarithms):
        for members, weights, constant in exact_sums(columns):
            names, size, powers = tuple(variables[member].name for member in members), sizes[members], weights.round()
            rows = np.ix_(complete_rows(columns[:, members].T), np.array(members))
            if columns is values:
                terms = " ".join(map(_term, weights * size[0] / size[1:], names[1:]))
                text = f"{terms} {_term(constant * size[0], digits=6)}" if constant else terms
                slopes = np.broadcast_to(signs := np.append(-1, weights), values[rows].shape)
            elif np.allclose(weights, powers, atol=0.01) and powers.all() and list(powers) != [1]:
                text = _product(np.exp(constant + np.log(size[0]) - powers @ np.log(size[1:])), powers, names[1:])
                slopes = (signs := np.append(-1, powers)) / values[rows]
            else:
                continue
            sums, slopes = columns[rows] @ signs, slopes * values[rows].std(axis=0)
            yield Formula(names, f"{names[0]} = {text.removeprefix('+ ')}", slopes, np.abs(sums - np.median(sums)))


def _rounded(variables: Sequence[Variable]) -> Iterator[Formula]:
    """A column that is a straight line in the product or the ratio of two others, within their rounding."""
    rows = complete_rows(variable.values for variable in variables)
    # Nearly anything lies within the rounding of a variable with few values.
    variables = [taken for variable in variables if (taken := variable.taken(rows)).levels >= FEW_LEVELS - 1]
    if len(variables) < 3:
        return
    (values, sizes), pairs = _scaled(variables), itertools.permutations(range(len(variables)), 2)
    forms = [(a, b, power) for a, b in pairs for power in (1, -1) if power < 0 or a < b]
    some, spreads = values[:: max(1, len(values) // _SCREENED_ROWS)], values.std(axis=0)
    first, second, powers = np.array(forms).T
    terms = np.where(powers > 0, some[:, first] * some[:, second], some[:, first] / some[:, second])
    # A rate is usually recorded as zero where its denominator is.
    unexplained = 1 - (_unit(some).T @ _unit(np.where(np.isfinite(terms), terms, 0))) ** 2
    by_one_column = 1 - (_unit(some).T @ _unit(some)) ** 2
    for target, shares in enumerate(unexplained):
        close = np.flatnonzero((shares < _MOST_UNEXPLAINED) & (first != target) & (second != target))
        # Revenue ÷ price only spells out the units sold, so it is no formula for what follows them closely.
        close = close[~np.isclose(shares[close, None], by_one_column[target], rtol=1e-3, atol=0).any(axis=1)]
        for a, b, power in (forms[form] for form in close[np.argsort(shares[close], kind="stable")][:_MOST_CHECKED]):
            members = [target, a, b]
            own, x, y = values[values[:, [a, b]].all(axis=1)][:, members].T
            if len(own) < 20:
                continue
            term = x * y**power
            scale, offset = np.polyfit(term, own, 1)
            misfit = np.abs(own - scale * term - offset)
            slopes = np.column_stack([-np.ones(len(own)), scale * term / x, power * scale * term / y])
            slopes *= spreads[members]
            allowed = 0.55 * np.abs(slopes) @ [variables[member].gaps[0] for member in members] + 1e-9
            needs_both = (np.abs(slopes[:, 1:]).mean(axis=0) > 4 * misfit.mean()).all()
            if needs_both and np.mean(misfit <= allowed) >= 0.98:
                names = tuple(variables[member].name for member in members)
                text = _product(scale * sizes[target] / sizes[a] / sizes[b] ** power, (1, power), names[1:])
                text += f" {_term(offset * sizes[target], digits=3)}" * bool(abs(offset) > 2 * misfit.mean())
                yield Formula(names, f"{names[0]} = {text}, rounded", slopes, misfit)


def _unit(columns: np.ndarray) -> np.ndarray:
    centred = columns - columns.mean(axis=0)
    return np.nan_to_num(centred / np.linalg.norm(centred, axis=0))


def _term(weight: float, name: str = "", digits: int = 4) -> str:
    size = f"{abs(weight):.{digits}g}"
    return f"{'−' if weight < 0 else '+'} " + (f"{size} × {name}".removeprefix("1 × ") if name else size)


def _product(factor: float, powers: Sequence[float] | np.ndarray, names: Sequence[str]) -> str:
    terms = [
        f"{'÷' if power < 0 else '×'} {name}{f'^{abs(power):.0f}' if abs(power) > 1 else ''}"
        for name, power in zip(names, powers, strict=True)
    ]
    return " ".join([f"{factor:.3g}", *terms]).removeprefix("1 × ")
