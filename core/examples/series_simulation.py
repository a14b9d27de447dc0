"""Simulated series and panels, declared as equations from which the true graph follows, delays included."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ..data import ReadOptions
from ..graph import Graph, LaggedEdge
from .simulation import Noise

_RUN_IN = 60
_FIRST_DAY = "2022-01-03"
_FREQUENCIES = {"hour": "h", "day": "D", "week": "W-MON", "month": "MS", "quarter": "QS"}


@dataclass
class Moment:
    """What one variable's equation sees of one period: ``at("ads", 2)`` is each unit's ads two periods earlier."""

    noise: Noise
    columns: dict[str, np.ndarray]
    common: dict[tuple[str, int], float]
    period: int = 0
    """From 0. The run-in, which is not kept, is negative."""
    asked: set[tuple[str, int]] = field(default_factory=set)
    _states: dict[str, np.ndarray] = field(default_factory=dict)

    def __call__(self, name: str, lag: int = 0) -> np.ndarray:
        self.asked.add((name, lag))
        return self.columns[name][self.period + _RUN_IN - lag]

    def level(self, spread: float, key: str = "level") -> np.ndarray:
        """A draw that stays with each unit."""
        if key not in self._states:
            self._states[key] = self.noise.gaussian(1)
        return spread * self._states[key]

    def drift(self, step: float) -> np.ndarray:
        """A random walk for each unit."""
        self._states["drift"] = self._states.get("drift", 0) + self.noise.gaussian(step)
        return self._states["drift"]

    def shared(self, spread: float, key: str) -> np.ndarray:
        """One draw for all the units, and for all the equations that give this ``key``."""
        draw = self.common.setdefault((key, self.period), self.noise.random.normal())
        return np.full(self.noise.rows, spread * draw)

    def cycle(self, length: float, peak: float = 0) -> float:
        return float(np.cos(2 * np.pi * (self.period - peak) / length))


@dataclass(frozen=True)
class SimulatedSeries:
    equations: Mapping[str, Callable[[Moment], np.ndarray]]
    """Each after its causes of the same period."""
    step: str
    periods: int
    units: int = 1
    unit: str = "unit"

    @property
    def options(self) -> ReadOptions:
        return ReadOptions(time=self.step, unit=self.unit if self.units > 1 else None)

    @property
    def graph(self) -> Graph:
        asked = self._run(0, -_RUN_IN // 2, 1)[1]
        lagged = tuple(edge for edge in asked if edge[2])
        return Graph(tuple(self.equations), tuple(edge[:2] for edge in asked if not edge[2]), lagged=lagged)

    def sample(self, seed: int) -> pd.DataFrame:
        """The time and the unit, then the columns in alphabetical order."""
        columns = self._run(seed, self.periods, self.units)[0]
        dates = pd.date_range(_FIRST_DAY, periods=self.periods, freq=_FREQUENCIES[self.step])
        frame = {self.step: np.tile(dates, self.units)}
        if self.units > 1:
            frame[self.unit] = np.repeat([f"{self.unit} {n + 1:02}" for n in range(self.units)], self.periods)
        return pd.DataFrame(frame | {name: columns[name][_RUN_IN:].T.ravel() for name in sorted(columns)})

    def _run(self, seed: int, periods: int, units: int) -> tuple[dict[str, np.ndarray], list[LaggedEdge]]:
        noise, common = Noise(np.random.default_rng(seed), units), dict[tuple[str, int], float]()
        columns = {name: np.ones((_RUN_IN + periods, units)) for name in self.equations}
        moments = {name: Moment(noise, columns, common) for name in self.equations}
        for period in range(-_RUN_IN, periods):
            for name, moment in moments.items():
                moment.period = period
                columns[name][period + _RUN_IN] = self.equations[name](moment)
        return columns, [(cause, name, lag) for name, moment in moments.items() for cause, lag in moment.asked]
