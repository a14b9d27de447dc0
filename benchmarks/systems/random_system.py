"""Systems of five variables, drawn at random, on which the intervals of answers are checked."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

KINDS = ("linear", "nonlinear", "yes/no cause", "yes/no outcome", "count outcome", "skewed outcome")
EDGES = (("a", "b"), ("a", "x"), ("b", "x"), ("a", "y"), ("b", "y"), ("x", "m"), ("m", "y"), ("x", "y"))
_SHAPES: tuple[Callable[[np.ndarray], np.ndarray], ...] = (
    lambda v: 1.5 * np.tanh(v),
    lambda v: 1.2 * np.sin(1.3 * v),
    lambda v: 0.35 * v**2,
    lambda v: np.abs(v),
    lambda v: np.logaddexp(0, 2 * v) / 2,
    lambda v: v,
)
_ROWS_FOR_TRUTH = 20_000


@dataclass(frozen=True)
class RandomSystem:
    """Two confounders a and b, a cause x, a mediator m and an outcome y, with random shapes, weights and noises."""

    kind: str
    seed: int

    def sample(self, rows: int, seed: int, change: Callable[[np.ndarray], np.ndarray] = lambda x: x) -> pd.DataFrame:
        design, random = np.random.default_rng(self.seed), np.random.default_rng([self.seed, seed])

        def link(values: np.ndarray) -> np.ndarray:
            shape = _SHAPES[-1 if self.kind == "linear" else design.integers(len(_SHAPES))]
            return design.choice((-1, 1)) * design.uniform(0.3, 1) * shape(values)

        def noise() -> np.ndarray:
            draws = (random.normal(size=rows), random.uniform(-1.7, 1.7, rows), random.exponential(size=rows) - 1)
            return draws[design.integers(3)]

        a = noise()
        b = link(a) + noise()
        pull = link(a) + link(b)
        x = change(1.0 * (random.random(rows) < expit(pull)) if self.kind == "yes/no cause" else pull + noise())
        m = link(x) + noise()
        mean = link(a) + link(b) + link(m) + link(x)
        if self.kind != "linear" and design.random() < 0.4:
            mean += 0.5 * x * np.tanh(a)
        bounded = 1.5 * np.tanh(mean / 3)
        if self.kind == "yes/no outcome":
            y = 1.0 * (random.random(rows) < expit(mean))
        elif self.kind == "count outcome":
            y = random.poisson(np.exp(0.5 + bounded)).astype(float)
        elif self.kind == "skewed outcome":
            y = np.exp(3 + bounded + 0.7 * random.normal(size=rows))
        else:
            y = mean + noise() * (1 + design.integers(2) * np.abs(np.tanh(x)))
        return pd.DataFrame({"a": a, "b": b, "x": x, "m": m, "y": y})

    def mean(self, change: Callable[[np.ndarray], np.ndarray]) -> float:
        return float(self.sample(_ROWS_FOR_TRUTH, 0, change)["y"].mean())
