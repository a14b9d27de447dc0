"""Simulated systems, declared as structural equations from which the true graph follows."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ..graph import Graph

Equation = Callable[..., np.ndarray]


@dataclass(frozen=True)
class Noise:
    """Independent draws, one a row."""

    random: np.random.Generator
    rows: int

    def gaussian(self, spread: float) -> np.ndarray:
        return self.random.normal(0, spread, self.rows)

    def exponential(self, mean: float) -> np.ndarray:
        return self.random.exponential(mean, self.rows)

    def beta(self, a: float, b: float) -> np.ndarray:
        return self.random.beta(a, b, self.rows)

    def uniform(self, low: float, high: float) -> np.ndarray:
        return self.random.uniform(low, high, self.rows)

    def category(self, **shares: float) -> np.ndarray:
        return self.random.choice(list(shares), self.rows, p=list(shares.values()))


@dataclass(frozen=True)
class _Variable:
    equation: Equation
    causes: tuple[str, ...]
    decimals: int | None


@dataclass
class SimulatedSystem:
    """Each equation is a function named after its variable. It takes a `Noise`, then its causes by name::

    @system.variable(decimals=0)
    def visits(noise, ad_spend):
        return 900 + 2 * ad_spend + noise.gaussian(100)
    """

    _variables: dict[str, _Variable] = field(default_factory=dict)

    def variable(self, decimals: int | None = None) -> Callable[[Equation], Equation]:
        """Declare a variable, after its causes. It is rounded before its effects see it, so rounding hides nothing."""

        def declare(equation: Equation) -> Equation:
            _, *causes = inspect.signature(equation).parameters
            if unknown := [cause for cause in causes if cause not in self._variables]:
                raise ValueError(f"Declare {unknown[0]} before its effect {equation.__name__}.")
            self._variables[equation.__name__] = _Variable(equation, tuple(causes), decimals)
            return equation

        return declare

    @property
    def graph(self) -> Graph:
        edges = tuple((cause, name) for name, variable in self._variables.items() for cause in variable.causes)
        return Graph(tuple(self._variables), edges)

    def sample(self, rows: int, seed: int) -> pd.DataFrame:
        """Independent rows. The columns are in alphabetical order, since the order of declaration is the answer."""
        noise, columns = Noise(np.random.default_rng(seed), rows), dict[str, np.ndarray]()
        for name, variable in self._variables.items():
            values = variable.equation(noise, *(columns[cause] for cause in variable.causes))
            if variable.decimals is not None:
                values = values.round(variable.decimals).astype(float if variable.decimals else int)
            columns[name] = values
        return pd.DataFrame(dict(sorted(columns.items())))
