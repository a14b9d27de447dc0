"""Whether the table holds rows like those that a what-if makes."""

from collections.abc import Collection, Iterator, Mapping

import numpy as np

from ..stats import complete_rows, thinned
from ..wording import listed
from .context import QueryContext
from .mechanisms import ContinuousMechanism
from .scales import Cells, Scale
from .structural_model import StructuralModel

_NOTABLY_OUTSIDE, _LARGELY_OUTSIDE = 0.05, 0.25
_MOST_WARNINGS = 2
_MUCH_LESS_SURE = 5
_ROWS_TO_COMPARE, _ROWS_TO_FIT = 2_000, 20_000
_UNLIKELY = 0.1  # of a level's share of all rows
_FEWEST_LIKE = 3
_NOTABLY_UNLIKE = 0.1


def unlike_any(
    context: QueryContext, cells: Cells, variables: Mapping[str, Scale], name: str, code: float, given: list[str]
) -> np.ndarray:
    """Which rows have next to no row like them in ``given`` that has this level. None, if they are only a few."""
    rows, unlike = complete_rows(cells[n] for n in (name, *given)), np.zeros(len(cells[name]), bool)
    fitted = thinned(rows, _ROWS_TO_FIT)
    has = (cells[name][fitted] == code) * 1.0
    if given and 0 < has.sum() < len(has):
        levelled = [bool(variables[n].levels) for n in given]
        fit = context.fitter.fit([cells[n][fitted] for n in given], levelled, has, binary=True)
        chances = fit.predict([cells[n][rows] for n in given])
        order = np.argsort(chances)
        beneath = chances[order[np.searchsorted(chances[order].cumsum(), _FEWEST_LIKE).clip(max=len(rows) - 1)]]
        unlike[rows] = chances < min(beneath, _UNLIKELY * has.mean())
    return unlike & (unlike.mean() >= _NOTABLY_UNLIKE)


def never_apart(system: StructuralModel, moved: Collection[str], needed: Collection[str]) -> str:
    """A clause, if a moved variable is an exact formula of others, beside which it causes one that is ``needed``."""
    for name in (fit.variable for fit in system.fits if fit.explained == 1 and fit.variable in moved):
        if any({name, *system.inputs[name]}.issubset(system.inputs[child]) for child in needed):
            return f"{name} is an exact formula of {listed(system.inputs[name])}, so their effects cannot be told apart"
    return ""


def unseen(
    system: StructuralModel,
    shown: list[str],
    moved: Collection[str],
    variables: Mapping[str, Scale],
    cells: Cells,
    worlds: tuple[Cells, Cells],
) -> tuple[list[str], list[str]]:
    """A warning for the headline if the answer is largely a guess, and the caveats that say why."""
    causes = [name for name in shown if name in moved or any(name in inputs for inputs in system.inputs.values())]
    outside = list(_outside(causes, variables, cells, worlds[1]))
    caveats = []
    if outside:
        sentences = " ".join(sentence for _, _, sentence in outside[:_MOST_WARNINGS])
        caveats = [f"{sentences} The data say nothing about what happens there."]
    if far := [name for name, share, _ in outside if share >= _LARGELY_OUTSIDE]:
        return [f"This takes {listed(far, 3)} beyond the table's range, so it is partly a guess."], caveats
    if name := _unfamiliar(system, [name for name in shown if name not in moved], worlds):
        caveats.append(
            f"The data seldom show {listed(system.inputs[name])} together at these values, so {name} is partly a guess."
        )
        return ["The table has few rows like these, so it is partly a guess."], caveats
    return [], caveats


def _outside(
    names: list[str], variables: Mapping[str, Scale], cells: Cells, after: Cells
) -> Iterator[tuple[str, float, str]]:
    for name in names:
        low, high, written = np.nanmin(cells[name]), np.nanmax(cells[name]), variables[name].written
        slack = 1e-6 * (high - low)
        share = float(np.mean((after[name] < low - slack) | (after[name] > high + slack)))
        if share >= _NOTABLY_OUTSIDE:
            where = "" if share > 0.995 else f" in {share:.0%} of the rows"
            yield name, share, f"{name} goes outside the observed range ({written(low)} to {written(high)}){where}."


def _unfamiliar(system: StructuralModel, names: list[str], worlds: tuple[Cells, Cells]) -> str:
    """Values can each be in range and still never have been seen together. There, a fit is far less sure."""
    for name in names:
        mechanism, causes = system.mechanisms[name], system.inputs[name]
        if isinstance(mechanism, ContinuousMechanism) and causes[1:] and not mechanism.regression.exact:
            inputs = ([world[cause][:_ROWS_TO_COMPARE] for cause in causes] for world in worlds)
            was, becomes = (np.median(mechanism.regression.predictions(world).std(axis=1)) for world in inputs)
            if becomes > _MUCH_LESS_SURE * was:
                return name
    return ""
