"""Rows of a table turned back into the noises that made them."""

import numpy as np

from ..errors import InputError
from ..wording import listed
from .mechanisms import CategoricalMechanism
from .scales import Cells, Scale
from .structural_model import StructuralModel


def even(size: int, random: np.random.Generator) -> np.ndarray:
    """Numbers that cover 0 to 1 evenly, in a random order."""
    return (random.permutation(size) + 0.5) / size


class NoiseSample:
    """Some ``rows``, which may repeat. Where a missing cell hides a noise, that of another row stands in."""

    def __init__(
        self, system: StructuralModel, cells: Cells, rows: np.ndarray, random: np.random.Generator, period: int = 0
    ) -> None:
        self._system, self._period = system, period
        self._sources: dict[str, tuple[Cells, np.ndarray]] = {}
        self.known: dict[str, float] = {}
        """The share of the rows that show each variable's noise."""
        for name, causes in system.inputs.items():
            known = np.all([np.isfinite(cells[needed]) for needed in (name, *causes)], axis=0)
            if not known.any():
                raise InputError(f"None of the chosen rows has {listed((name, *causes))} filled in. Choose other rows.")
            donors, gaps = rows.copy(), ~known[rows]
            donors[gaps] = np.resize(random.permutation(np.flatnonzero(known)), gaps.sum())
            self._sources[name] = {needed: cells[needed][donors] for needed in (name, *causes)}, even(len(rows), random)
            self.known[name] = float(known.mean())

    def noises(self, draw: int = 0, first: int | None = None) -> Cells:
        return {
            name: self._system.noise(name, {n: c[:first] for n, c in cells.items()}, luck[:first], draw, self._period)
            for name, (cells, luck) in self._sources.items()
        }


def cycled(rows: np.ndarray, size: int, random: np.random.Generator) -> np.ndarray:
    """``size`` of the rows in a random order, each as often as the others."""
    return np.concatenate([random.permutation(rows) for _ in range(-(-size // len(rows)))])[:size]


def filled(system: StructuralModel, row: Cells, cells: Cells, variables: dict[str, Scale]) -> tuple[Cells, list[str]]:
    """One row, with what is typical given its causes in each missing cell; and a note if there was one."""
    row, gaps = dict(row), [name for name in system.inputs if np.isnan(row[name][0])]
    for name in gaps:
        mechanism, causes = system.mechanisms[name], [row[cause] for cause in system.inputs[name]]
        seen = cells[name][np.isfinite(cells[name])]
        if isinstance(mechanism, CategoricalMechanism):
            row[name] = mechanism.codes[np.diff(mechanism.bounds(causes, 0), axis=0).argmax(axis=0)]
        elif causes:
            row[name] = mechanism.value(causes, np.zeros(1), 0)
        else:
            typical = np.bincount(seen.astype(int)).argmax() if variables[name].levels else seen.mean()
            row[name] = np.array([typical], float)
    note = f"The row has no usable {listed(gaps)}. A typical value stands in, so the next variable takes the blame."
    return row, [note] if gaps else []
