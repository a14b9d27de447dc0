"""The shipped calibration away from Tübingen: python -m benchmarks.direction_simulated [--model local]"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from causalfusion._commands.model_flags import add_model_flags, console, open_chosen_model
from core import direction
from core.data import table_from_frame
from core.direction import Calibration, Findings, Pair, Predictions
from core.direction.opinion import Opinion
from core.direction.sample import usable_rows
from core.direction.scores import scores_on
from core.examples import SimulatedSystem, delivery, ecommerce
from core.stats import Variable

from .direction_systems import SYSTEMS
from .systems import HELD_OUT

HEADER = "| Pairs | Count | Accuracy | Mean confidence | Brier | Undecided |\n" + "| --- " * 6 + "|"
_ROWS, _PAIRS = 1000, 100
_MOST_VARIABLES = 10
"""Keeps the model's share of the run to minutes."""
_EXAMPLES = {
    "Daily records of an online shop.": ecommerce.SYSTEM,
    "Daily records of a parcel delivery station.": delivery.SYSTEM,
}


def _process(x: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A draw from a Gaussian process, as in the benchmarks of the literature. The network's training has none."""
    grid = np.linspace(x.min(), x.max(), 150)
    factor = np.linalg.cholesky(np.exp(-0.5 * (grid[:, None] - grid) ** 2) + 1e-8 * np.eye(len(grid)))
    return np.interp(x, grid, factor @ random.normal(size=len(grid)))


def _textbook(kind: str, random: np.random.Generator) -> Pair:
    x, noise = random.normal(0, random.uniform(1, 1.4), _ROWS), random.normal(0, random.uniform(0.2, 0.28), _ROWS)
    if kind == "location-scale":
        noise *= (spread := _process(x, random)) - spread.min()
    mean = random.uniform(0.1, 1) * x if kind == "linear" else _process(x, random)
    return Pair(Variable("X", x), Variable("Y", mean + noise))


def _edges(systems: dict[str, SimulatedSystem]) -> Iterator[Pair]:
    for context, system in systems.items():
        table = table_from_frame(system.sample(_ROWS, seed=1))
        yield from (direction.pair_of(table, *edge, context) for edge in system.graph.edges)


def found_in(pair: Pair) -> Findings:
    return Findings(pair, scores_on(pair, usable_rows(pair), 0, regressors=False))


def business_edges() -> Iterator[tuple[str, list[Findings]]]:
    held_out = {case.context: case.system for case in HELD_OUT if len(case.system.graph.nodes) <= _MOST_VARIABLES}
    for title, systems in (("five businesses", _EXAMPLES | SYSTEMS), ("five held-out businesses", held_out)):
        yield title, [found_in(pair) for pair in _edges(systems)]


def report(title: str, findings: Sequence[Findings], calibration: Calibration) -> None:
    """In each pair X is the cause. The method is symmetric, so swapping some would change nothing."""
    judged = [direction.weigh(each, calibration) for each in findings]
    count = len(judged)
    found = Predictions(np.array([each.log_odds for each in judged]), np.full(count, True), np.ones(count))
    metrics, undecided = found.metrics(), sum(each.direction == "undecided" for each in judged)
    interval = "{:.2f} to {:.2f}".format(*found.intervals(np.arange(count))["accuracy"])
    print(
        f"| {title} | {count} | {metrics['accuracy']:.2f} ({interval}) | {found.confidence.mean():.2f} "
        f"| {metrics['brier']:.3f} | {undecided} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_model_flags(parser)
    model, random = open_chosen_model(parser.parse_args()), np.random.default_rng(2)
    shipped = Calibration(direction.shipped_scores(), covers_model=True)
    print(HEADER)
    nonlinear = []
    for kind in ("additive", "location-scale", "linear"):
        findings = [found_in(_textbook(kind, random)) for _ in range(_PAIRS)]
        report(f"Gaussian, {kind}", findings, shipped)
        nonlinear += findings if kind != "linear" else []
    for family, (title, _) in direction.FAMILIES.items():
        report(title, [found_in(direction.simulate_pair(family, _ROWS, random)) for _ in range(_PAIRS)], shipped)
    misled = [replace(each, opinion=Opinion((0.0, 0.0))) for each in nonlinear]
    report("Gaussian nonlinear, with a trusted model that is sure and wrong", misled, shipped)
    for title, findings in business_edges():
        report(f"Edges of {title}, data only", findings, shipped)
        if model:
            asked = [direction.consult(each, model, console(), reason=False) for each in findings]
            report(f"Edges of {title}, with {model.name}", asked, direction.calibration_for(model))


if __name__ == "__main__":
    main()
