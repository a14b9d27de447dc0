"""Random systems with the faults of real tables: hidden causes, noisy meters, rounding, caps, mixing and selection.

They have no meaningful names. They teach the edge probabilities when a clear margin in the score can be believed.
"""

import numpy as np
import pandas as pd
from scipy.special import expit

from core.data import Table, table_from_frame
from core.graph import Graph
from core.stats import standardised

_CURVES = (
    lambda x: x,
    lambda x: x,
    lambda x: x,
    np.tanh,
    lambda x: x + 0.3 * x**2,
    lambda x: np.logaddexp(0, 2 * x),
    lambda x: np.exp(0.5 * x.clip(-4, 4)),
)


def hard_system(seed: int) -> tuple[Table, Graph]:
    """A table and its true graph, which also holds the hidden variables. One in four has none of the faults."""
    random = np.random.default_rng(seed)
    trouble = 0.0 if seed % 4 == 0 else random.uniform(0.3, 1)
    plain = seed % 8 == 0  # linear and Gaussian, so that only colliders can orient it
    size, rows = int(random.integers(5, 12)), int(np.exp(random.uniform(np.log(250), np.log(2500))))
    names = [f"v{number}" for number in random.permutation(size + random.binomial(4, 0.6 * trouble))]
    hidden = set(random.permutation(names[: size // 2 + 3])[: len(names) - size])
    group = random.random(2 * rows) < 0.4
    true, recorded, edges = dict[str, np.ndarray](), {}, []
    for place, name in enumerate(names):
        causes = random.permutation(names[:place])[: random.poisson(1.2 + trouble) + (random.random() < 0.4)].tolist()
        edges += [(cause, name) for cause in causes]
        values = _mechanism(random, [true[cause] for cause in causes], 2 * rows, plain)
        values = standardised(values + group * random.normal(0, 1.5) * (random.random() < 0.3 * trouble))
        if random.random() < (0.15 if causes else 0.3) * (not plain):
            cuts = np.quantile(values, np.sort(random.uniform(0.15, 0.85, random.choice([1, 1, 2, 4]))))
            recorded[name] = np.searchsorted(cuts, values)
            values = standardised(1.0 * recorded[name])
        else:
            recorded[name] = _as_recorded(random, values, trouble)
        true[name] = values
    chance = expit(2 * true[random.choice(names)]) if random.random() < 0.3 * trouble else np.full(2 * rows, 0.5)
    frame = pd.DataFrame({name: recorded[name] for name in names if name not in hidden})
    table = table_from_frame(frame[random.random(2 * rows) < chance], f"system {seed}")
    return table.select(table.usable), Graph(tuple(names), tuple(edges))


def _mechanism(random: np.random.Generator, causes: list[np.ndarray], rows: int, plain: bool) -> np.ndarray:
    if plain:
        return sum(
            (random.choice([-1, 1]) * random.uniform(0.4, 1) * cause for cause in causes), random.normal(size=rows)
        )
    laws = (random.normal, random.normal, random.uniform, random.laplace, random.gumbel, random.exponential)
    noise = standardised(laws[random.integers(len(laws))](size=rows))
    if not causes:
        return noise
    parts = (standardised(_CURVES[random.integers(len(_CURVES))](cause)) for cause in causes)
    signal = standardised(sum((random.choice([-1, 1]) * random.uniform(0.4, 1) * part for part in parts), 0 * noise))
    spread = np.exp(random.uniform(np.log(0.3), np.log(2))) * np.exp(random.choice([0, 0, 0.3]) * signal.clip(-3, 3))
    values = standardised(signal + spread * noise)
    return np.exp(0.5 * values.clip(-5, 5)) if random.random() < 0.15 else values


def _as_recorded(random: np.random.Generator, values: np.ndarray, trouble: float) -> np.ndarray:
    happens = random.random(4) < trouble * np.array([0.7, 0.5, 0.25, 0.4])
    if happens[0]:
        values = values + random.uniform(0.1, 0.7) * random.standard_t(6, len(values))
    if happens[1]:
        values = np.sinh(np.arcsinh(values) * random.uniform(0.6, 1.5) + random.uniform(-0.3, 1))
    if happens[2]:
        values = values.clip(*np.quantile(values, [random.uniform(0, 0.35), random.choice([1, 1, 0.9])]))
    values = standardised(values)
    return (
        (values * random.uniform(1.5, 6)).round() - np.floor(6 * values.min())
        if happens[3]
        else values - values.min() + 0.3
    )
