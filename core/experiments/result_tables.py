"""The results as tables, which the page, the command and the CSV files share."""

from collections.abc import Iterator
from statistics import median
from typing import Any

import pandas as pd

from ..graph import Edge, Graph, structural_hamming_distance
from ..wording import arrow
from .depth import MEASURES
from .plan import METHODS, Plan, Trial
from .results import Results

TABLES = {
    "accuracy": "Accuracy",
    "reproducibility": "Reproducibility",
    "iterations": "Unique graphs by iteration",
    "edges": "Edge frequencies",
    "depth": "Reasoning depth",
    "correlations": "Correlation of mean tokens, across models",
    "runs": "Every run",
    "analyses": "Every analysis",
}
_Rows = Iterator[dict[str, Any]]
_DECIMALS = {"Mean distance": 1, "SD of distance": 1, "Mean tokens": 1, "Median": 1, "Seconds": 1, "p-value": 3}


def tables(results: Results) -> dict[str, pd.DataFrame]:
    """By key of `TABLES`; only those that have rows."""
    makers = (_accuracy, _reproducibility, _iterations, _edges, _depth, _correlations, _runs, _analyses)
    frames = {key: pd.DataFrame(list(make(results)), dtype=object) for key, make in zip(TABLES, makers, strict=True)}
    return {key: frame for key, frame in frames.items() if len(frame)}


def for_reading(frame: pd.DataFrame) -> list[list[str]]:
    """The header and the rows as rounded text, without the columns that are empty throughout."""

    def shown(column: str, cell: object) -> str:
        if isinstance(cell, float):
            return f"{cell:.{_DECIMALS.get(column, 2)}f}"
        return "–" if cell is None else str(cell)

    filled = frame.dropna(axis="columns", how="all")
    return [list(filled.columns), *([shown(*cell) for cell in row.items()] for _, row in filled.iterrows())]


def edge_title(edge: Edge, directed: bool) -> str:
    return arrow(*edge) if directed else " — ".join(edge)


def standing(edge: Edge, directed: bool, truth: Graph | None) -> str | None:
    """How an edge compares with the true graph."""
    if truth is None:
        return None
    if edge in (truth.edges if directed else truth.undirected):
        return "true"
    if not truth.adjacent(*edge):
        return "extra"
    return "reversed" if directed and edge[::-1] in truth.edges else "unoriented"


def _accuracy(results: Results) -> _Rows:
    for row in results.accuracy:
        yield {
            "Method": row.title,
            "Distance": row.score.shd,
            "Missing": row.score.missing,
            "Extra": row.score.extra,
            "Reversed": row.score.reversed,
            "Unoriented": row.score.unoriented,
            "Precision": row.score.precision,
            "Recall": row.score.recall,
            "Link precision": row.score.link_precision,
            "Link recall": row.score.link_recall,
            "Confidence": row.confidence,
        }


def _reproducibility(results: Results) -> _Rows:
    for row in results.reproducibility:
        yield {
            "Method": row.contender.title,
            "Runs": row.runs,
            "Unique graphs": row.unique,
            "Ratio": row.ratio,
            "Unique by iteration": ", ".join(str(agreement.unique) for agreement in row.iterations),
            "Mean ratio over iterations": row.mean_ratio,
            "Mean distance": row.mean_shd,
            "SD of distance": row.sd_shd,
        }


def _iterations(results: Results) -> _Rows:
    for row in results.reproducibility:
        for agreement in row.iterations:
            yield {
                "Method": row.contender.title,
                "Iteration": agreement.iteration,
                "Runs": row.runs,
                "Runs that reached it": agreement.reached,
                "Unique graphs": agreement.unique,
                "Ratio": agreement.ratio,
            }


def _edges(results: Results) -> _Rows:
    for row in results.reproducibility:
        for frequency in row.edges:
            yield {
                "Method": row.contender.title,
                "From": frequency.edge[0],
                "To": frequency.edge[1],
                "Directed": frequency.directed,
                "Share of runs": frequency.share,
                "Against the true graph": standing(frequency.edge, frequency.directed, results.heading.truth),
            }


def _depth(results: Results) -> _Rows:
    for row in results.depth:
        yield {
            "Method": row.contender.title,
            "Analyses": len(row.tokens),
            "Mean tokens": row.mean_tokens,
            "Fewest": min(row.tokens),
            "Median": float(median(row.tokens)),
            "Most": max(row.tokens),
            **{title: getattr(row, measure) for measure, title in MEASURES.items()},
        }


def _correlations(results: Results) -> _Rows:
    for row in results.correlations:
        yield {
            "Method": METHODS[row.method],
            "With": MEASURES[row.measure],
            "Models": row.models,
            "Pearson's r": "undefined" if row.r is None else row.r,
            "p-value": row.p_value,
        }


def _trial(trial: Trial, plan: Plan) -> dict[str, Any]:
    settings = plan.settings_of(trial)
    return {
        "Method": METHODS[trial.contender.method],
        "Model": trial.contender.model or None,
        "Run": trial.repeat,
        "Seed": settings.seed,
        "Temperature": settings.temperature if trial.contender.model else None,
    }


def _runs(results: Results) -> _Rows:
    truth = results.heading.truth
    for outcome in results.outcomes:
        graph = outcome.returned.graph if outcome.stages else None
        links = [*(arrow(*edge) for edge in graph.edges), *map(" — ".join, graph.undirected)] if graph else []
        yield {
            **_trial(outcome.trial, results.heading.plan),
            "Iterations": len(outcome.stages),
            "Distance": structural_hamming_distance(graph, truth) if graph and truth else None,
            "Seconds": outcome.seconds,
            "Model calls": outcome.calls,
            "From the cache": outcome.cached_calls,
            "Sampling sent": "; ".join(outcome.sampling) or None,
            "Why it stopped": outcome.stopped,
            "Graph": "; ".join(links),
        }


def _analyses(results: Results) -> _Rows:
    for outcome in results.outcomes if results.depth else ():
        for number, stage in enumerate(outcome.stages, 1):
            if stage.analysis:
                written = {"Iteration": number, "Tokens": stage.tokens, "Analysis": stage.analysis}
                yield _trial(outcome.trial, results.heading.plan) | written
