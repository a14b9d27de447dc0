"""Simulated tables whose independences are known, for the falsification benchmarks and tests.

Each case has the columns ``x`` and ``y``; all its other columns are the conditioning set.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.special import expit

from core.data import Column, Kind, Table
from core.graph import Claim, Graph

Generator = np.random.Generator
Cells = dict[str, np.ndarray]
Case = Callable[[Generator, int], Cells]


def table_of(cells: Cells) -> Table:
    """Texts become categories and everything else is continuous, with none of a reader's guesswork."""
    frame, columns = pd.DataFrame(cells), []
    for name, values in cells.items():
        if values.dtype.kind == "U":
            frame[name] = frame[name].astype("category")
            columns.append(Column(name, Kind.CATEGORICAL, levels=tuple(frame[name].cat.categories)))
        else:
            frame[name] = frame[name].astype(float)
            columns.append(Column(name, Kind.CONTINUOUS))
    return Table("simulated", frame, tuple(columns))


def conditions(cells: Cells) -> list[str]:
    return [name for name in cells if name not in ("x", "y")]


def rcit(table: Table, claim: Claim) -> float:
    """The p-value of causal-learn's RCIT, the fastest kernel test in common use."""
    from causallearn.utils.cit import CIT

    values = np.column_stack([table.values(name) for name in (claim.x, claim.y, *claim.given)])
    return float(CIT(values, "rcit")(0, 1, list(range(2, values.shape[1]))))


def _numbered(z: np.ndarray) -> Cells:
    return {f"z{index}": row for index, row in enumerate(z)}


def _nonlinear(rng: Generator, rows: int) -> Cells:
    a, b, e, f = rng.normal(size=(4, rows))
    return {"x": np.sin(2 * a) + b**2 + 0.5 * e, "y": np.tanh(2 * a) * b + np.abs(a) + 0.5 * f, "a": a, "b": b}


def _heteroscedastic(rng: Generator, rows: int) -> Cells:
    a, b, e, f = rng.normal(size=(4, rows))
    return {"x": a + np.exp(0.7 * a) * e, "y": b + (0.2 + np.abs(a + b)) * f, "a": a, "b": b}


def _skewed(rng: Generator, rows: int) -> Cells:
    a, b, e, f = rng.normal(size=(4, rows))
    return {"x": np.exp(a + 0.5 * b + e), "y": np.exp(1.5 * a) + np.exp(1.5 * f), "a": np.exp(1.5 * a), "b": np.exp(b)}


def _zero_inflated(rng: Generator, rows: int) -> Cells:
    a, b = rng.normal(size=rows), rng.poisson(3, rows) * (rng.random(rows) < 0.5)
    x = rng.poisson(np.exp(0.5 * a + 0.2 * b)) * (rng.random(rows) < expit(a))
    return {"x": x, "y": rng.gamma(2, 1 + b) * (rng.random(rows) < expit(a - 1)), "a": a, "b": b}


def _binary(rng: Generator, rows: int) -> Cells:
    a, b = rng.normal(size=rows), rng.random(rows) < 0.4
    return {"x": rng.random(rows) < expit(2 * a + b), "y": rng.random(rows) < expit(3 * a * b - 1), "a": a, "b": b}


def _many_levels(rng: Generator, rows: int) -> Cells:
    shares = 1 / np.arange(3, 28)
    group, a = rng.choice(25, rows, p=shares / shares.sum()), rng.normal(size=rows)
    x = (1.5 * rng.normal(size=(25, 12))[group] + rng.gumbel(size=(rows, 12))).argmax(1)
    y = 2 * rng.normal(size=25)[group] + a + rng.uniform(0.5, 2, 25)[group] * rng.normal(size=rows)
    return {"x": x.astype(str), "y": y, "group": group.astype(str), "a": a}


def _nearly_deterministic(rng: Generator, rows: int) -> Cells:
    a, b, e, f = rng.normal(size=(4, rows))
    return {"x": 3 * a + 2 * b + a * b + 0.02 * e, "y": a**3 + np.tanh(b) + 0.02 * f, "a": a, "b": b}


def _five_parents(rng: Generator, rows: int) -> Cells:
    z, (e, f) = rng.normal(size=(5, rows)) + 0.5 * rng.normal(size=rows), rng.normal(size=(2, rows))
    x, y = z.sum(0) + z[0] * z[1] + np.tanh(2 * z[2]), z[:3].sum(0) + np.sin(z[2]) + z[3] ** 2 - z[4]
    return {"x": x + 0.7 * e, "y": y + 0.7 * f, **_numbered(z)}


def _multiplicative(rng: Generator, rows: int) -> Cells:
    a, b, e, f = rng.lognormal(size=(4, rows))
    return {"x": a * b * np.sqrt(e), "y": a / b * np.sqrt(f), "a": a, "b": b}


def _binary_of_five(rng: Generator, rows: int) -> Cells:
    z, (e, f) = rng.normal(size=(5, rows)), rng.normal(size=(2, rows))
    return {"x": z.sum(0) + e > 0, "y": z.sum(0) + f > 0, **_numbered(z)}


def _shared_jump(rng: Generator, rows: int) -> Cells:
    a, e, f = rng.normal(size=(3, rows))
    return {"x": 4 * (a > 0.3) + e, "y": 4 * (a > 0.3) + f, "a": a}


INDEPENDENT: dict[str, Case] = {
    "nonlinear": _nonlinear,
    "heteroscedastic": _heteroscedastic,
    "heavily skewed": _skewed,
    "zero-inflated": _zero_inflated,
    "binary": _binary,
    "many-level categorical": _many_levels,
    "nearly deterministic": _nearly_deterministic,
    "five parents": _five_parents,
    "multiplicative": _multiplicative,
    "binary, five parents": _binary_of_five,
    "both jump at one threshold": _shared_jump,
}

SHAPES: dict[str, Callable[[np.ndarray, np.ndarray, float], np.ndarray]] = {
    "linear": lambda x, noise, strength: strength * x + noise,
    "quadratic": lambda x, noise, strength: strength * x**2 + noise,
    "variance-only": lambda x, noise, strength: np.exp(strength * x) * noise,
}


def dependent(rng: Generator, rows: int, shape: str, parents: int) -> Cells:
    """``x`` acts on ``y``, weakly enough at any number of rows that a test often misses it."""
    z, (e, f) = rng.normal(size=(parents, rows)), rng.normal(size=(2, rows))
    common = z.sum(0) / np.sqrt(max(parents, 1))
    x = (0.5 * common + e) / np.sqrt(1.25 if parents else 1)
    strength = (3.0 if shape == "linear" else 2.6) / np.sqrt(rows)
    return {"x": x, "y": 0.5 * common + SHAPES[shape](x, f, strength), **_numbered(z)}


def system(rng: Generator, variables: int, rows: int) -> tuple[Table, Graph]:
    """A random graph with about 1.5 edges a variable, and data from it. Every edge is clear; about half are curved."""
    curves = [lambda v: v, lambda v: v, lambda v: np.tanh(1.5 * v), lambda v: np.abs(v)]
    names = [f"v{index:02}" for index in rng.permutation(variables)]
    cells: Cells = {}
    edges = []
    for index, name in enumerate(names):
        values = rng.normal(size=rows) if rng.random() < 0.5 else rng.gamma(4, 0.5, rows)
        for parent in rng.choice(index, min(index, rng.choice(4, p=[0.1, 0.3, 0.4, 0.2])), replace=False):
            term = curves[rng.integers(len(curves))](cells[names[parent]])
            values += rng.choice([-1, 1]) * rng.uniform(0.5, 1) * term / term.std()
            edges.append((names[parent], name))
        cells[name] = (values - values.mean()) / values.std()
    return table_of(cells), Graph(tuple(names), tuple(edges))
