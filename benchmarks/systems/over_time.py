"""Series and panels whose effects over time are known: x acts on y, and z on both."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.data import ReadOptions, Table, table_from_frame
from core.graph import Graph


@dataclass(frozen=True)
class Sample:
    table: Table
    graph: Graph
    effect: float
    """In the same period; or, for a change that began at a date, on average since."""
    total: Callable[[int], float] | None = None
    """Up to a lag."""
    part: float | None = None
    """What the movements of z in the table added to the average of y, from its first half to its second."""


def table_of(step: str = "W-MON", /, **columns: np.ndarray) -> Table:
    """From arrays of periods by units."""
    periods, units = columns["y"].shape
    frame = pd.DataFrame({name: np.broadcast_to(values, (periods, units)).ravel() for name, values in columns.items()})
    frame["when"] = pd.date_range("2015-01-05", periods=periods, freq=step).repeat(units)
    frame["store"] = np.tile([f"S{unit}" for unit in range(units)], periods)
    return table_from_frame(frame, "simulated", ReadOptions(time="when", unit="store" if units > 1 else None))


def lingering(random: np.random.Generator, shape: tuple[int, int], memory: float) -> np.ndarray:
    values = random.normal(size=(shape[0] + 30, shape[1]))
    for period in range(1, len(values)):
        values[period] += memory * values[period - 1]
    return values[30:]


@dataclass(frozen=True)
class Dynamic:
    periods: int
    units: int = 1
    effects: tuple[float, ...] = (1.0, 0.0, 0.6)
    """Of x on y, at each lag."""
    carry: float = 0.0
    """Of y on its next value."""
    x_memory: float = 0.6
    noise_memory: float = 0.5
    feedback: float = 0.0
    season: float = 0.0
    trend: float = 0.0
    bend: float = 0.0
    common: float = 0.0
    """The size of shocks that all units share."""
    step: str = "W-MON"
    cycle: float = 365.25 / 7
    yes_no: bool = False
    blanks: float = 0.0

    def __call__(self, random: np.random.Generator) -> Sample:
        shape = (self.periods + 20, self.units)
        time = np.arange(shape[0])[:, None]
        calendar = self.season * np.sin(2 * np.pi * time / self.cycle) + self.trend * time / len(time)
        shared = calendar + self.common * lingering(random, (shape[0], 1), 0.7) + random.normal(size=self.units)
        z, pushes, noise = (lingering(random, shape, m) for m in (0.7, self.x_memory, self.noise_memory))

        def run(z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            x, y = np.zeros(shape), np.zeros(shape)
            for t in range(len(self.effects), shape[0]):
                x[t] = 0.6 * z[t] + shared[t] + pushes[t] + self.feedback * y[t - 1]
                x[t] = x[t] > 0.5 if self.yes_no else x[t]
                y[t] = sum(effect * x[t - lag] for lag, effect in enumerate(self.effects)) + self.carry * y[t - 1]
                y[t] += self.bend * (np.tanh(x[t] / 2) + np.abs(z[t])) + z[t] + 2 * shared[t] + noise[t]
            return x[20:], y[20:]

        steady = np.where(time < 20, z, z[20:].mean(axis=0))
        (x, y), without, z = run(z), run(steady)[1], z[20:]
        before, after = np.split(y - without, [self.periods // 2])
        direct = np.array([*self.effects, *np.zeros(70)])
        direct[0] += self.bend * np.mean(0.5 / np.cosh(x / 2) ** 2)
        path = np.convolve(direct, self.carry ** np.arange(70))
        lagged = [("x", "y", lag) for lag, effect in enumerate(self.effects) if lag and effect]
        lagged += [("y", "x", 1)] * bool(self.feedback)
        graph = Graph(edges=(("z", "x"), ("z", "y"), *[("x", "y")] * bool(direct[0])), lagged=tuple(lagged))
        y = np.where(random.random(y.shape) < self.blanks, np.nan, y)
        table = table_of(self.step, x=x, y=y, z=z)
        return Sample(table, graph, path[0], lambda lag: path[: lag + 1].sum(), after.mean() - before.mean())


@dataclass(frozen=True)
class Hidden:
    """Something unmeasured, lingering and seasonal moves x and y. An instrument z moves x; or all of x passes m."""

    periods: int
    units: int = 1
    front_door: bool = False
    delay: int = 0
    """From z to x, or from x to m."""
    effects: tuple[float, ...] = (1.0, 0.5)
    """On y, at each lag."""
    memory: float = 0.7
    season: float = 2.0

    def __call__(self, random: np.random.Generator) -> Sample:
        shape, time = (self.periods + 20, self.units), np.arange(self.periods + 20)[:, None]
        shared = self.season * np.sin(2 * np.pi * time * 7 / 365.25) + 3 * time / len(time)
        hidden, first, second, noise = (
            lingering(random, shape, self.memory) + shared + random.normal(size=self.units) for _ in range(4)
        )
        last = np.roll(first + self.front_door * hidden, self.delay, axis=0) + second + (not self.front_door) * hidden
        y = sum(effect * np.roll(last, lag, axis=0) for lag, effect in enumerate(self.effects)) + 2 * hidden + noise
        columns = {"x": first + hidden, "m": last} if self.front_door else {"z": first, "x": last}
        start, middle = columns
        arrows = [(start, middle, self.delay), *((middle, "y", lag) for lag, size in enumerate(self.effects) if size)]
        graph = Graph(
            edges=tuple((a, b) for a, b, lag in arrows if not lag),
            bidirected=(("x", "y"),),
            lagged=tuple(arrow for arrow in arrows if arrow[2]),
        )
        path = np.array([0] * (self.delay * self.front_door) + list(self.effects))
        table = table_of(y=y[20:], **{name: values[20:] for name, values in columns.items()})
        return Sample(table, graph, path[0], lambda lag: path[: lag + 1].sum())


@dataclass(frozen=True)
class Rollout:
    periods: int
    units: int
    started: int
    staggered: bool = True
    growth: float = 0.2
    """Of the effect, each period."""
    noise_memory: float = 0.6
    parting: float = 0.0
    """How much faster the units that start were growing anyway."""

    def __call__(self, random: np.random.Generator) -> Sample:
        time, starts = np.arange(self.periods)[:, None], np.full(self.units, np.inf)
        dates = random.integers(self.periods // 3, self.periods - 2, self.started)
        starts[: self.started] = dates if self.staggered else self.periods // 2
        x, chosen = 1.0 * (time >= starts), np.isfinite(starts)
        effects = x * (2 + self.growth * np.maximum(time - starts, 0))
        y = 3 * chosen + random.normal(size=self.units) + lingering(random, (self.periods, 1), 0.9) + effects
        y += lingering(random, y.shape, self.noise_memory) + self.parting * time * chosen
        compared = (x > 0) & ((x == 0).any(axis=1, keepdims=True) | (self.units == 1))
        return Sample(table_of(x=x, y=y), Graph(edges=(("x", "y"),)), effects[compared].mean())


def unrelated(random: np.random.Generator) -> Sample:
    x, y = (lingering(random, (200, 1), 1) + random.normal(0, 0.2) * np.arange(200)[:, None] for _ in range(2))
    return Sample(table_of(x=x, y=y), Graph(edges=(("x", "y"),)), 0.0, lambda _: 0.0)


System = Callable[[np.random.Generator], Sample]
DEVELOPMENT: dict[str, System] = {
    "seasonal series": Dynamic(260, season=3, trend=4),
    "nonlinear series": Dynamic(400, bend=3),
    "series with feedback": Dynamic(300, carry=0.4, feedback=-0.3),
    "unrelated drifting series": unrelated,
    "panel": Dynamic(40, 40, carry=0.4, common=1),
    "short panel": Dynamic(8, 150, effects=(1.0,), common=1),
    "staggered starts": Rollout(24, 40, 25),
    "two units start": Rollout(30, 20, 2),
    "one series changes once": Rollout(150, 1, 1, staggered=False, growth=0),
    "six units": Dynamic(60, 6, common=1),
    "short panel with a delay": Dynamic(8, 100, effects=(1.0, 0.5)),
    "instrument, series": Hidden(300),
    "front door, panel": Hidden(40, 25, front_door=True),
}


def _drifting_confounder(random: np.random.Generator) -> Sample:
    """A random walk moves both, and the noise has heavy tails."""
    z = lingering(random, (302, 1), 1)
    x = 0.5 * z + lingering(random, z.shape, 0.8)
    y = 0.7 * np.roll(x, 1) + z + random.standard_t(3, z.shape)
    graph = Graph(edges=(("z", "x"), ("z", "y")), lagged=(("x", "y", 1),))
    return Sample(table_of(x=x[2:], y=y[2:], z=z[2:]), graph, 0.0, lambda lag: 0.7 * (lag > 0))


def _unlike_stores(random: np.random.Generator) -> Sample:
    """Each has its own effect and its own noise, and the effect passes a mediator. The truth is that of all stores."""
    shape = (54, 30)
    x = lingering(random, shape, 0.5) + 3 * random.normal(size=shape[1])
    m = (1 + 0.5 * random.normal(size=shape[1])) * np.roll(x, 1, axis=0) + lingering(random, shape, 0.3)
    y = 2 * np.roll(m, 1, axis=0) + random.lognormal(0, 0.7, shape[1]) * lingering(random, shape, 0.6)
    graph = Graph(lagged=(("x", "m", 1), ("m", "y", 1)))
    return Sample(table_of(x=x[2:], m=m[2:], y=y[2:]), graph, 0.0, lambda lag: 2.0 * (lag > 1))


def _shared_cause(random: np.random.Generator) -> Sample:
    """All stores have the same weather, and share shocks besides."""
    x, shocks = lingering(random, (150, 1), 0.7), lingering(random, (150, 1), 0.6)
    y = 0.5 * x + shocks + lingering(random, (150, 12), 0.4) + 5 * random.normal(size=12)
    return Sample(table_of(x=x, y=y), Graph(edges=(("x", "y"),)), 0.5, lambda _: 0.5)


# Written once the estimators' settings were fixed.
HELD_OUT: dict[str, System] = {
    "days with a weekly rhythm": Dynamic(365, effects=(0.5, 0.8, 0, 0.3), season=2, step="D", cycle=7, trend=-3),
    "six years of months": Dynamic(72, effects=(1.0, 0.4), season=2, step="MS", cycle=12, trend=2),
    "drifting confounder, heavy tails": _drifting_confounder,
    "nonlinear panel with blanks": Dynamic(50, 20, effects=(0.5, 0.5), bend=2, common=1, blanks=0.05),
    "promotions that follow sales": Dynamic(52, 25, yes_no=True, feedback=-0.2, carry=0.3, season=1),
    "unlike stores, with a mediator": _unlike_stores,
    "cause that all stores share": _shared_cause,
    "four units with feedback": Dynamic(80, 4, effects=(0, 1.0), carry=0.5, feedback=0.15, common=1),
    "all units start, in turn": Rollout(20, 30, 30, growth=-0.1, noise_memory=0.8),
    "six of twelve start, drifting": Rollout(16, 12, 6, staggered=False, noise_memory=1),
    "delayed instrument, panel": Hidden(30, 40, delay=1, effects=(0.5, 0.0, -0.8), memory=0.85),
    "delayed front door, series": Hidden(350, front_door=True, delay=2, effects=(-1.0, 0.4), memory=0.5),
}
