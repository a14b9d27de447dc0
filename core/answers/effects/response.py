"""The outcome in each row, had the cause been set to some value, under draws of a fit that the data allow."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ...data import Kind
from ..results import Dose, Value
from .contrast import Contrast
from .inference import Uncertainty, design_effect

_DOSES = 21


@dataclass(frozen=True, eq=False)
class Response:
    contrast: Contrast
    causes: np.ndarray
    """The cause as observed, in the rows that are averaged over."""
    under: Callable[[np.ndarray], np.ndarray]
    """Rows by draws."""
    rows: int
    freedom: float
    inflation: float = 1.0
    """Of the variance, for rows that are not independent."""

    def clustered(self, influence: np.ndarray, lever: np.ndarray, groups: np.ndarray | None) -> "Response":
        if groups is None:
            return self
        inflation, freedom = design_effect(influence, lever, groups)
        return replace(self, inflation=inflation, freedom=min(freedom, self.freedom))

    def effect(self) -> Value:
        x, ends = self.causes, self.contrast.ends
        if ends:
            return self._average((self._at(ends[1]) - self._at(ends[0])) / self.contrast.units)
        step = 0.5 if self.contrast.cause.kind is Kind.COUNT else x.std() / 10
        # No row is pushed outside the observed range, where a curve is a guess.
        low, high = np.maximum(x - step, x.min()), np.minimum(x + step, x.max())
        return self._average((self.under(high) - self.under(low)) / (high - low)[:, None])

    def curve(self) -> tuple[Dose, ...]:
        contrast, codes = self.contrast, np.unique(self.causes)
        if not contrast.cause.levels and len(codes) > _DOSES:
            low, high = np.quantile(self.causes, (0.01, 0.99))
            low, high = (low, high) if high > low else codes[[0, -1]]
            codes = np.linspace(min((low, *(contrast.ends or ()))), max((high, *(contrast.ends or ()))), _DOSES)
        limits = (0, 1) if contrast.outcome.level else (-np.inf, np.inf)
        values = ((code, self._average(self._at(code))) for code in codes)
        return tuple(
            Dose(contrast.cause.setting(c), *np.clip((v.value, v.low, v.high), *limits).tolist()) for c, v in values
        )

    def _at(self, code: float) -> np.ndarray:
        return self.under(np.full(len(self.causes), code))

    def _average(self, outcomes: np.ndarray) -> Value:
        """Its interval allows for the fit, and for which rows happened to be seen."""
        means = outcomes.mean(axis=0)
        variance = means[1:].var() + outcomes[:, 0].var() / min(self.rows, len(outcomes))
        return Uncertainty(variance * self.inflation, self.freedom).around(means[0])
