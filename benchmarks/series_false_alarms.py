"""How often series that are unrelated get an edge, and how often a true graph of persistent series is contradicted.

python -m benchmarks.series_false_alarms [--tables N] [--first-seed S]
"""

import argparse
from collections.abc import Callable
from functools import partial

import numpy as np

from core.data import Table, table_from_frame
from core.discovery import Discovery, assemble_task
from core.examples import Moment, SimulatedSeries
from core.falsification import Falsifier, Verdict

_SHAPES = (("week", 120, 1), ("day", 365, 1), ("day", 1500, 1), ("week", 60, 12), ("week", 100, 25), ("month", 24, 100))
"""The step, the periods and the units."""


def _noise(at: Moment) -> np.ndarray:
    return at.noise.gaussian(1)


DRIFTS: dict[str, Callable[..., np.ndarray]] = {
    "random walks": lambda at, own: at(own, 1) + _noise(at),
    "walks seen through noise": lambda at, own: at.drift(0.4) + _noise(at),
    "growth with a rhythm": lambda at, own: np.exp(
        at.drift(0.03) + (0.002 + at.level(0.001)) * at.period + 0.1 * at.cycle(7) + 0.05 * _noise(at)
    ),
    "wandering slopes": lambda at, own: at(own, 1) + at.drift(0.1) + _noise(at),
}


def unrelated(drift: Callable[..., np.ndarray], shape: tuple[str, int, int]) -> SimulatedSeries:
    return SimulatedSeries({name: partial(drift, own=name) for name in "abcde"}, *shape)


def persistent(shape: tuple[str, int, int]) -> SimulatedSeries:
    """Each variable keeps 0.9 of its last value, so its lag-one correlation is 0.9 or more."""
    equations = {
        "a": lambda at: 0.9 * at("a", 1) + at.level(0.3) + _noise(at),
        "b": lambda at: 0.9 * at("b", 1) + 0.3 * at("a", 1) + at.level(0.3) + _noise(at),
        "c": lambda at: 0.9 * at("c", 1) + 0.2 * at("b") + _noise(at),
        "d": lambda at: 0.9 * at("d", 1) + np.tanh(at("a", 2) / 2) + _noise(at),
        "e": lambda at: 0.9 * at("e", 1) + _noise(at),
    }
    return SimulatedSeries(equations, *shape)


def _tables(system: SimulatedSeries, seeds: range) -> list[Table]:
    return [table_from_frame(system.sample(seed), "series", system.options) for seed in seeds]


def gets_an_edge(table: Table) -> bool:
    task = assemble_task(table, table.usable)
    discovery = Discovery(task, Falsifier(task.table))
    list(discovery.iterations())
    return discovery.best.graph.edge_count > 0


def contradicted(shape: tuple[str, int, int], seeds: range) -> list[float]:
    """The true graph, the same with no edge from a variable's own past, and the graph without a → b."""
    system = persistent(shape)
    truth = system.graph
    graphs = truth, truth.without_own_past, truth.without_lagged("a", "b", 1)
    falsifiers = map(Falsifier, _tables(system, seeds))
    return np.mean(
        [[f.check_claims(g).verdict is Verdict.CONTRADICTED for g in graphs] for f in falsifiers], 0
    ).tolist()


def _row(title: str, shares: list[float]) -> None:
    print(f"{title:36}", *(f"{share:>14.0%}" for share in shares), f"{np.mean(shares):>8.1%}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "--tables", type=int, default=40, help="of each kind and shape; the tests get three times as many"
    )
    parser.add_argument("--first-seed", type=int, default=1000, help="the settings were chosen on seeds below 1000")
    arguments = parser.parse_args()
    first, count = arguments.first_seed, arguments.tables
    print(f"{'Units × periods':36}", *(f"{f'{units} × {periods}':>14}" for _, periods, units in _SHAPES), f"{'All':>8}")
    for number, (title, drift) in enumerate(DRIFTS.items()):
        seeds = range(first + number * count, first + (number + 1) * count)
        shares = [float(np.mean([*map(gets_an_edge, _tables(unrelated(drift, s), seeds))])) for s in _SHAPES]
        _row(f"Any edge: {title}", shares)
    columns = [contradicted(shape, range(first, first + 3 * count)) for shape in _SHAPES]
    for place, title in enumerate(("true graph", "true, own past not drawn", "an edge missing")):
        _row(f"Contradicted: {title}", [column[place] for column in columns])


if __name__ == "__main__":
    main()
