"""Tables with the faults that real ones have, each with its graph and the true effect of x on y."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit

from core.graph import Graph

_TRIANGLE = Graph(edges=(("z", "x"), ("z", "y"), ("x", "y")))


@dataclass(frozen=True)
class Study:
    frame: pd.DataFrame
    graph: Graph
    effect: float
    """For everyone, per unit of x or from its first level to its last."""
    own_effects: np.ndarray = field(default_factory=lambda: np.empty(0))
    """Of each row, where they differ and some rows cannot be compared."""


def _size(random: np.random.Generator) -> float:
    return float(random.choice((-1, 1)) * random.uniform(0.5, 2))


def _drawn(random: np.random.Generator, log_odds: np.ndarray) -> np.ndarray:
    return 1.0 * (random.random(len(log_odds)) < expit(log_odds))


def three_levels(random: np.random.Generator) -> Study:
    (z, noise), effect = random.normal(size=(2, 900)), _size(random)
    level = (np.outer(z, (-0.6, 0, 0.6)) + random.gumbel(size=(900, 3))).argmax(axis=1)
    y = np.array([0, _size(random), effect])[level] + (level == 2) * z + _size(random) * np.abs(z) + noise
    return Study(pd.DataFrame({"z": z, "x": np.array(["a", "b", "c"])[level], "y": y}), _TRIANGLE, effect)


def coded_confounder(random: np.random.Generator) -> Study:
    """Nothing in its name tells that z is a code."""
    count, effect = random.integers(5, 30), _size(random)
    z, levels = random.integers(count, size=1500), random.normal(size=count)
    x = _drawn(random, levels[z]) if random.random() < 0.5 else levels[z] + random.normal(size=1500)
    y = effect * x + 3 * levels[z] + random.normal(size=1500)
    return Study(pd.DataFrame({"z": z + 1, "x": x, "y": y}), _TRIANGLE, effect)


def few_events(random: np.random.Generator) -> Study:
    z, lift, usual = random.normal(size=3000), random.choice((0, 0.5, 1)), random.uniform(-4.2, -2.5)
    x = _drawn(random, random.uniform(-4.5, -3) + 0.5 * z)
    y = _drawn(random, usual + 0.5 * z + lift * x)
    many = np.random.default_rng(0).normal(size=50_000)
    effect = np.mean(expit(usual + 0.5 * many + lift) - expit(usual + 0.5 * many))
    return Study(pd.DataFrame({"z": z, "x": x, "y": y}), _TRIANGLE, float(effect))


def blanks_by_mediator(random: np.random.Generator) -> Study:
    x, first, second = _drawn(random, np.zeros(1500)), _size(random), _size(random)
    m = first * x + random.normal(size=1500)
    y = second * m + random.normal(size=1500)
    y[_drawn(random, random.choice((-1, 1)) * random.uniform(0.6, 1.3) * (m - m.mean()) - 1) > 0] = np.nan
    return Study(pd.DataFrame({"x": x, "m": m, "y": y}), Graph(edges=(("x", "m"), ("m", "y"))), first * second)


def poor_overlap(random: np.random.Generator) -> Study:
    (z, noise), size = random.normal(size=(2, 1500)), _size(random)
    x = _drawn(random, random.uniform(3, 8) * (z - random.uniform(-0.7, 0.7)))
    own = size * np.maximum(z, 0)
    y = own * x + _size(random) * z + random.uniform(0, 0.5) * z**2 + noise
    return Study(pd.DataFrame({"z": z, "x": x, "y": y}), _TRIANGLE, size / np.sqrt(2 * np.pi), own)


def wild_cell(random: np.random.Generator) -> Study:
    (z, x, y), effect = random.normal(size=(3, 600)), _size(random)
    x = x + z
    frame = pd.DataFrame({"z": z, "x": x, "y": effect * x + 3 * z + y})
    frame.iloc[random.integers(600), random.integers(3)] *= 10 ** random.uniform(1, 3.5)
    return Study(frame, _TRIANGLE, effect)


def unnamed_clusters(random: np.random.Generator) -> Study:
    count, effect = random.integers(10, 40), _size(random)
    store = np.repeat(np.arange(count), random.integers(10, 60, count))
    x = 1.0 * (random.permutation(count) < count * random.uniform(0.3, 0.6))[store]
    y = effect * x + 2 * random.normal(size=count)[store] + random.normal(size=len(store))
    return Study(pd.DataFrame({"shop": [f"S{n}" for n in store], "x": x, "y": y}), Graph(edges=(("x", "y"),)), effect)


def instrument(random: np.random.Generator) -> Study:
    """The control acts along a curve on all three."""
    (w, hidden, x, y), effect = random.normal(size=(4, 1000)), _size(random)
    z = _drawn(random, np.abs(w) - 0.8)
    x = random.uniform(0.5, 1.5) * z + np.abs(w) + hidden + x
    y = effect * x + _size(random) * w**2 + 2 * hidden + y
    edges = (("w", "z"), ("w", "x"), ("w", "y"), ("z", "x"), ("x", "y"))
    return Study(pd.DataFrame({"w": w, "z": z, "x": x, "y": y}), Graph(edges=edges, bidirected=(("x", "y"),)), effect)


def many_covariates(random: np.random.Generator, numeric: bool = False) -> Study:
    """Eight of thirty columns act, through steps, bends and their products. Half of the thirty are skewed."""
    z = random.normal(size=(30, 2000))
    z[::2] = np.expm1(z[::2] / 2)

    def factor() -> np.ndarray:
        column = z[random.integers(8)]
        knot = np.quantile(column, random.uniform(0.2, 0.8))
        return (column, 2.0 * (column > knot), np.abs(column - knot), np.sin(2 * column))[random.integers(4)]

    def surface() -> np.ndarray:
        total = np.sum([_size(random) * factor() * (factor() if random.random() < 0.4 else 1) for _ in range(5)], 0)
        return (total - total.mean()) / total.std()

    shared, own = surface(), _size(random) + surface()
    x = shared + surface() / 2 - 0.7
    x = x + random.normal(size=2000) if numeric else _drawn(random, x)
    frame = pd.DataFrame({f"z{n}": column for n, column in enumerate(z)})
    graph = Graph(edges=(("x", "y"), *((name, end) for name in frame for end in "xy")))
    y = own * x + _size(random) * shared + 2 * surface() + random.normal(size=2000)
    return Study(frame.assign(x=x, y=y), graph, float(own.mean()), own)


AWKWARD: dict[str, Callable[[np.random.Generator], Study]] = {
    "three levels": three_levels,
    "coded confounder": coded_confounder,
    "few events": few_events,
    "blanks by mediator": blanks_by_mediator,
    "poor overlap": poor_overlap,
    "wild cell": wild_cell,
    "unnamed clusters": unnamed_clusters,
    "instrument": instrument,
    "many covariates": many_covariates,
    "many, numeric cause": partial(many_covariates, numeric=True),
}
