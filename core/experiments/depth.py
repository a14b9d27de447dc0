"""How much each model writes in its analysis, and whether that goes with better or steadier graphs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

import scipy

from ..discovery import Method
from ..graph import Graph, structural_hamming_distance
from .plan import Contender
from .trial import TrialResult

FEWEST_MODELS = 3
MEASURES = {"distance": "Mean distance", "reproducibility": "Mean reproducibility ratio"}


@dataclass(frozen=True)
class Depth:
    contender: Contender
    tokens: tuple[int, ...]
    """One count for each analysis of each run."""
    mean_tokens: float
    distance: float | None
    """The mean over all its runs."""
    reproducibility: float | None
    """The mean ratio over the iterations."""


@dataclass(frozen=True)
class Correlation:
    method: Method
    measure: str
    """A key of `MEASURES`."""
    models: int
    r: float | None
    """Pearson's. None if all the models are alike in tokens or in the measure."""
    p_value: float | None


def depth(
    contender: Contender, outcomes: Sequence[TrialResult], truth: Graph | None, ratio: float | None
) -> Depth | None:
    """From one contender's runs; None until it has written an analysis."""
    tokens = tuple(stage.tokens for outcome in outcomes for stage in outcome.stages if stage.analysis)
    if not tokens:
        return None
    graphs = [outcome.returned.graph for outcome in outcomes if outcome.stages]
    distance = fmean(structural_hamming_distance(graph, truth) for graph in graphs) if truth else None
    return Depth(contender, tokens, fmean(tokens), distance, ratio)


def correlations(depths: Sequence[Depth]) -> Iterator[Correlation]:
    """Across models, within each method: the two methods ask for different analyses."""
    for method in dict.fromkeys(row.contender.method for row in depths):
        for measure in MEASURES:
            rows = [row for row in depths if row.contender.method is method and getattr(row, measure) is not None]
            if len(rows) < FEWEST_MODELS:
                continue
            tokens, values = [row.mean_tokens for row in rows], [getattr(row, measure) for row in rows]
            if min(max(series) - min(series) for series in (tokens, values)) < 1e-9:
                yield Correlation(method, measure, len(rows), None, None)
            else:
                found = scipy.stats.pearsonr(tokens, values)
                yield Correlation(method, measure, len(rows), float(found.statistic), float(found.pvalue))
