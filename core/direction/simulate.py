"""Cause-effect pairs with a known direction. In each, X is the cause."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit, softmax

from ..stats import Variable, standardised
from .pair import Pair

_Random = np.random.Generator


def _draw(random: _Random, rows: int, gaussian: float) -> np.ndarray:
    """A standardised sample; ``gaussian`` is the chance that its distribution is the Gaussian."""
    if random.random() < gaussian:
        return standardised(random.normal(size=rows))
    shapes: list[Callable[[], np.ndarray]] = [
        lambda: random.uniform(size=rows),
        lambda: random.beta(random.uniform(0.8, 5), random.uniform(0.8, 5), rows),
        lambda: random.gamma(random.uniform(0.8, 6), size=rows),
        lambda: random.lognormal(0, random.uniform(0.2, 0.9), rows),
        lambda: random.standard_t(random.uniform(3, 10), rows),
        lambda: random.laplace(size=rows),
        lambda: _mixture(random, rows),
    ]
    return standardised(shapes[random.integers(len(shapes))]()) * random.choice([1, 1, 1, -1])


def _mixture(random: _Random, rows: int) -> np.ndarray:
    parts = random.integers(2, 5)
    part = random.choice(parts, rows, p=random.dirichlet(np.full(parts, 3)))
    return random.normal(random.normal(0, 1.5, parts)[part], random.uniform(0.4, 1.2, parts)[part])


def _curve(random: _Random, x: np.ndarray) -> np.ndarray:
    """A random nonlinear function of a standardised column, standardised in turn."""
    bend, at = random.uniform(0.6, 2), random.uniform(-1, 1)
    curves: list[Callable[[], np.ndarray]] = [
        lambda: np.cos(np.outer(x, random.normal(0, bend, 12)) + random.uniform(0, 7, 12)) @ random.normal(size=12),
        lambda: np.tanh(1.5 * bend * (x - at)),
        lambda: (x - at) ** 2 + random.normal() * x,
        lambda: (x - at / 2) ** 3 + 2 * random.normal() * x,
        lambda: np.exp(0.6 * bend * x.clip(-4, 4) * random.choice([-1, 1])),
        lambda: np.log(x - x.min() + 0.2 * bend),
        lambda: np.maximum(x, min(at, np.quantile(x, 0.8))) + 0.3 * random.normal() * x,
        lambda: np.sin(bend * x + at) + random.uniform(0, 1) * x,
    ]
    return standardised(curves[random.integers(len(curves))]()) * random.choice([-1, 1])


def _noise(random: _Random, rows: int, low: float = 0.15, high: float = 1.0) -> np.ndarray:
    return _draw(random, rows, 0.45) * np.exp(random.uniform(np.log(low), np.log(high)))


def _numbers(x: np.ndarray, y: np.ndarray) -> Pair:
    return Pair(Variable("X", x), Variable("Y", y))


def _additive(random: _Random, rows: int) -> Pair:
    x = _draw(random, rows, 0.35)
    return _numbers(x, _curve(random, x) + _noise(random, rows))


def _location_scale(random: _Random, rows: int) -> Pair:
    x = _draw(random, rows, 0.35)
    spread = 0.15 + 1.7 * expit(random.uniform(0.7, 2) * _curve(random, x))
    return _numbers(x, _curve(random, x) + spread * _noise(random, rows))


def _linear(random: _Random, rows: int) -> Pair:
    x = _draw(random, rows, 0.25)
    return _numbers(x, random.choice([-1, 1]) * x + _noise(random, rows, 0.2, 3))


def _messy(random: _Random, rows: int) -> Pair:
    """As real columns are: other causes, a shared cause, products, distortion, measurement error, floors, rounding."""

    def sometimes(chance: float) -> bool:
        return bool(random.random() < chance)

    def effect_of(column: np.ndarray) -> np.ndarray:
        return _curve(random, column) if sometimes(0.5) else column * random.choice([-1, 1])

    def recorded(column: np.ndarray) -> np.ndarray:
        column = standardised(column)
        if sometimes(0.25):
            column = column + random.normal(0, random.uniform(0.02, 0.3), rows)
        if sometimes(0.08):
            column = np.maximum(column, np.quantile(column, random.uniform(0.05, 0.6)))
        if sometimes(0.1):
            column = np.where(random.random(rows) < 0.01, column + random.normal(0, 5, rows), column)
        return np.round(column * np.exp(random.uniform(0, 3.5))) if sometimes(0.35) else column

    x, other = _draw(random, rows, 0.2), _draw(random, rows, 0.3)
    if sometimes(0.4):
        x = standardised(x + random.uniform(0.2, 1.2) * effect_of(other))
    signal, rest = effect_of(x), effect_of(other)
    y = signal + random.uniform(0, 1.2) * rest * sometimes(0.7) + _noise(random, rows, 0.1, 2.5)
    if sometimes(0.3):
        level = signal - signal.min() + random.uniform(0.1, 4)
        y = level * np.exp(random.uniform(0.05, 0.5) * standardised(y - signal).clip(-4, 4))
    elif sometimes(0.25):
        z = standardised(y).clip(-5, 5)
        y = (
            np.exp(random.uniform(0.3, 1) * z)
            if sometimes(0.6)
            else expit(random.uniform(1, 2.5) * z + random.normal())
        )
    if sometimes(0.06):
        y = random.poisson(np.exp(random.uniform(0, 3) + 0.6 * standardised(y).clip(-4, 4))).astype(float)
    return _numbers(recorded(x), recorded(y))


def _categorical(random: _Random, rows: int) -> Pair:
    """Categories are as often the cause as the effect, so that a column's kind alone says nothing."""
    count = int(random.choice([2, 2, 3, 4, 5, 6]))
    nominal = count == 2 or bool(random.random() < 0.6)
    shares = random.dirichlet(np.full(count, 4))
    if random.random() < 0.5:
        codes = random.choice(count, rows, p=shares)
        shifts = standardised(random.normal(size=count) if nominal else random.exponential(size=count).cumsum())
        spreads = np.exp(random.normal(0, random.choice([0, 0, 0.3]), count))
        y = shifts[codes] + spreads[codes] * _noise(random, rows, 0.25, 3)
        y = np.exp(0.5 * standardised(y).clip(-5, 5)) if random.random() < 0.2 else y
        return Pair(Variable("X", codes.astype(float), nominal=nominal), Variable("Y", y))
    x = _draw(random, rows, 0.3)
    if nominal and random.random() < 0.5:
        pulls = standardised(random.normal(size=count)) * random.uniform(0.3, 2.5)
        chances = softmax(np.outer(x, pulls) + np.log(shares), axis=1)
        codes = (random.random(rows)[:, None] > chances.cumsum(axis=1)[:, :-1]).sum(axis=1)
    else:
        latent = (_curve(random, x) if random.random() < 0.3 else x) + _noise(random, rows, 0.2, 2.5)
        codes = np.searchsorted(np.quantile(latent, shares.cumsum()[:-1]), latent)
    return Pair(Variable("X", x), Variable("Y", codes.astype(float), nominal=nominal))


FAMILIES: dict[str, tuple[str, Callable[[_Random, int], Pair]]] = {
    "additive": ("Curve plus noise", _additive),
    "location_scale": ("Curve with changing spread", _location_scale),
    "linear": ("Straight line", _linear),
    "messy": ("Confounded, distorted or rounded", _messy),
    "categorical": ("Categories", _categorical),
}


def simulate_pair(family: str, rows: int, random: np.random.Generator) -> Pair:
    """A pair of one of `FAMILIES`, in which X causes Y."""
    return FAMILIES[family][1](random, rows)
