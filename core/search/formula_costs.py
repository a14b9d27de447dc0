"""What it costs to make each member of a formula its effect.

A formula has no noise to tell its direction. Charging each member the Jacobian of solving for it makes every direction
equally likely, so that the neighbouring edges and the model decide. Only the grids of the values say more: a quotient
does not land on whole numbers by chance, so a count that fits exactly is an input.
"""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from ..stats import Basis, Formula, Variable, find_formulas
from .forms import Forms

Computed = list[dict[frozenset[int], float]]
"""For each variable, the sets of others that give it, with its entropy then."""

_COMPUTED = -15.0
"""The entropy credited to a variable that a formula gives. No fit comes near it, so every formula gets an effect."""
_NEARLY_ALL = 0.9
_MOST_FOR_A_GRID = 1.0
_FOR_ITS_ROUNDING = 0.05
"""Favours the member whose rounding alone explains the misfit. It is small, since inputs get rounded for export too."""


def formula_costs(forms: Sequence[Forms], declared: Collection[int] = ()) -> Computed:
    """A formula is solved for a member that is ``declared`` to be computed, if it has one."""
    computed: Computed = [{} for _ in forms]
    numbers = {each.variable.name: number for number, each in enumerate(forms)}
    for formula in find_formulas([each.variable for each in forms if each.classes is None]):
        members = [numbers[name] for name in formula.names]
        with np.errstate(all="ignore"):
            costs = _costs(formula, np.array([forms[member].variable.step for member in members]))
        # Solving for a member with a point mass would need the others to cancel exactly in all those rows.
        smooth = [member for member in members if forms[member].rest is None]
        for member, cost in zip(members, costs.tolist(), strict=True):
            if member in (set(declared).intersection(members) or smooth or members) and np.isfinite(costs).all():
                computed[member][frozenset(members) - {member}] = cost
    return computed


def running_totals(forms: Sequence[Forms], owners: Sequence[int]) -> Iterator[tuple[int, frozenset[int], float]]:
    """Each variable whose change from its last value is a formula of others, such as a stock; its terms; its entropy.

    ``forms`` has the present variables and then the earlier ones, each with its present one's number in ``owners``.
    """
    size = max(owners) + 1
    plain = [number for number, each in enumerate(forms[:size]) if each.classes is None and not each.absorbed]
    numbers = {forms[number].variable.name: number for number in plain}
    for node in (node for node in plain if node in owners[size:]):
        own, last = forms[node].variable, owners.index(node, size)
        change = Variable(own.name, own.values - forms[last].variable.values)
        others = [forms[other].variable for other in plain if other != node]
        if not others or not 0 < change.spread < own.spread:  # a total varies more than its steps
            continue
        fitted = Basis(np.array([other.standard for other in others])).fitted(change.standard)
        for formula in find_formulas([change, *others]) if fitted.var() > _NEARLY_ALL else ():
            if own.name in formula.names:
                yield node, frozenset({numbers[name] for name in formula.names} - {node} | {last}), _COMPUTED


def _costs(formula: Formula, steps: np.ndarray) -> np.ndarray:
    slopes, misfit = np.abs(formula.slopes), formula.misfit
    jacobians = np.log(slopes).mean(axis=0)
    grids = np.log(np.maximum(steps * np.exp(jacobians), max(4 * misfit.mean(), 1e-9)))
    share_of_step = np.quantile(misfit[:, None] / (slopes * steps + 1e-300), 0.98, axis=0)
    explains = (share_of_step > 0.4) & (share_of_step < 0.55)
    # A grid up to twice the misfit is what rounding leaves.
    coarse = np.clip(grids - grids.min() - np.log(2), 0, _MOST_FOR_A_GRID)
    return _COMPUTED - jacobians + jacobians.mean() + coarse - _FOR_ITS_ROUNDING * explains
