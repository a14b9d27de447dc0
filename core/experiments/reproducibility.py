"""Whether repeated runs give the same graph."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from ..graph import Edge, Graph, structural_hamming_distance
from .plan import Contender
from .trial import TrialResult


@dataclass(frozen=True)
class Agreement:
    iteration: int
    reached: int
    """The runs that made this iteration. The others count with their last graph."""
    unique: int
    ratio: float


@dataclass(frozen=True)
class Frequency:
    edge: Edge
    directed: bool
    share: float
    """Of the runs whose returned graph has it."""


@dataclass(frozen=True)
class Reproducibility:
    contender: Contender
    runs: int
    """Those that gave a graph."""
    unique: int
    """Among the graphs returned."""
    ratio: float
    mean_ratio: float
    """Over the iterations, as the paper reports it."""
    mean_shd: float | None
    sd_shd: float | None
    iterations: tuple[Agreement, ...]
    edges: tuple[Frequency, ...]


def ratio(runs: int, unique: int) -> float:
    """1 if every run gave the same graph, 0 if no two did."""
    return (runs - unique) / (runs - 1)


def reproducibility(
    contender: Contender, outcomes: Sequence[TrialResult], truth: Graph | None
) -> Reproducibility | None:
    """From one contender's runs; None until two of its repeated runs have given a graph."""
    runs = [outcome for outcome in outcomes if outcome.trial.repeat and outcome.stages]
    if len(runs) < 2:
        return None
    iterations = []
    for number in range(1, max(len(run.stages) for run in runs) + 1):
        unique = len({run.stages[:number][-1].graph for run in runs})
        reached = sum(len(run.stages) >= number for run in runs)
        iterations.append(Agreement(number, reached, unique, ratio(len(runs), unique)))
    graphs = [run.returned.graph for run in runs]
    counts = Counter((edge, True) for graph in graphs for edge in graph.edges)
    counts.update((link, False) for graph in graphs for link in graph.undirected)
    distances = [structural_hamming_distance(graph, truth) for graph in graphs] if truth else []
    return Reproducibility(
        contender,
        runs=len(runs),
        unique=len(set(graphs)),
        ratio=ratio(len(runs), len(set(graphs))),
        mean_ratio=fmean(agreement.ratio for agreement in iterations),
        mean_shd=fmean(distances) if distances else None,
        sd_shd=stdev(distances) if distances else None,
        iterations=tuple(iterations),
        edges=tuple(Frequency(*link, count / len(runs)) for link, count in sorted(counts.items())),
    )
