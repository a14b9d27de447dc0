"""Errors in the lagged graph and processor time, for `data` beside PCMCI+ and VARLiNGAM.

pip install --no-deps --target FOLDER tigramite six
PYTHONPATH=FOLDER python -m benchmarks.series_discovery [--seeds N] [--real FOLDER [--model M]] [--cache FOLDER]

Each peer is run on the raw series and on the adjusted ones. An edge that is missing, extra, reversed or at the wrong
delay is an error, and a link without a direction is half of one. Edges from a variable's own past are not counted.
--real takes folders that hold data.csv, with a column called time, and truth.csv, with no lags.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from joblib import Memory

from core.data import ReadOptions, Table, read_table, table_from_frame
from core.discovery import Discovery, assemble_task
from core.falsification import Falsifier
from core.graph import Edge, Graph, read_graph, unordered
from core.llm import Model, ModelChoice, open_model
from core.stats import one_blas_thread

from .series_peers import HAS_TIGRAMITE, Found, run_peer
from .systems import SERIES_DEVELOPMENT, SERIES_HELD_OUT

_Method = Callable[[Table], tuple[Found, float]]


def edges_of(graph: Graph) -> Found:
    return {*((*edge, 0) for edge in graph.edges), *graph.lagged}


def ours(table: Table, model: Model | None = None) -> tuple[Found, float]:
    """Timed until the best graph is chosen and tested; stability and the shuffled graphs come later."""
    task, started = assemble_task(table, table.usable), time.process_time()
    discovery = Discovery(task, Falsifier(task.table), model)
    list(discovery.iterations())
    return edges_of(discovery.best.graph), time.process_time() - started


def errors(found: Found, truth: Found) -> float:
    differing = {edge for edge in found ^ truth if edge[0] != edge[1]}
    pairs = {frozenset(edge[:2]) for edge in differing if not edge[2]}
    open_links = sum((a, b, 0) in found and (b, a, 0) in found for a, b, lag in truth if not lag)
    return sum(lag > 0 for _, _, lag in differing) + len(pairs) - open_links / 2


def f1(found: Found, truth: Graph, key: Callable[[str, str], Edge] = lambda a, b: (a, b)) -> float:
    pairs, known = {key(a, b) for a, b, _ in found if a != b}, {key(*edge) for edge in truth.edges}
    return 2 * len(pairs & known) / (len(pairs) + len(known))


def real_series(folder: Path) -> dict[str, tuple[Table, Graph]]:
    options = ReadOptions(time="time")
    return {
        each.name: (read_table(each / "data.csv", options=options), read_graph(each / "truth.csv").graph)
        for each in sorted(folder.iterdir())
    }


def _methods(cache: Path | None) -> dict[str, _Method]:
    @Memory(cache, verbose=0).cache(ignore=["table"])
    def remembered(peer: str, digest: str, adjusted: bool, table: Table) -> tuple[Found, float]:
        return run_peer(peer, table, adjusted)

    def method(peer: str, adjusted: bool) -> _Method:
        return lambda table: remembered(peer, table.digest, adjusted, table)

    peers = ["PCMCI+"] * HAS_TIGRAMITE + ["VARLiNGAM"]
    return {"data": ours} | {peer + " adj." * on: method(peer, on) for peer in peers for on in (False, True)}


def _row(title: str, cells: list[str]) -> None:
    print(f"{title:46}", *(f"{cell:>16}" for cell in cells), flush=True)


def _figures(title: str, figures: np.ndarray) -> None:
    _row(title, [f"{figure:.2f} ({seconds:4.1f} s)" for figure, seconds in figures])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", type=int, default=3, help="tables of each system")
    parser.add_argument("--real", type=Path, metavar="FOLDER")
    parser.add_argument("--model", default="none", metavar="M", help="also run the real series with this model")
    parser.add_argument("--cache", type=Path, metavar="FOLDER", help="keep the peers' results and times here")
    arguments = parser.parse_args()
    methods, model = _methods(arguments.cache), open_model(ModelChoice(arguments.model), may_download=True)
    _row("Errors (processor time)", list(methods))
    for title, systems in (("Development", SERIES_DEVELOPMENT), ("Held out", SERIES_HELD_OUT)):
        rows = []
        for name, system in systems.items():
            tables = [table_from_frame(system.sample(1000 + n), name, system.options) for n in range(arguments.seeds)]
            truth = edges_of(system.graph)
            runs = [[(errors(found, truth), seconds) for found, seconds in map(m, tables)] for m in methods.values()]
            rows.append(np.mean(runs, axis=1))
            _figures(name, rows[-1])
        _figures(f"{title}, in all", total := np.sum(rows, axis=0))
        best = sum(row[1:, 0].min() for row in rows)
        print(f"Errors over the best peer's {total[0, 0] / total[1:, 0].min():.2f}; over each system's best", end=" ")
        print(f"{total[0, 0] / best:.2f}.\n")
    for name, (table, known) in (real_series(arguments.real) if arguments.real else {}).items():
        results = [method(table) for method in methods.values()]
        _figures(f"{name}: F1 with lags left out", np.array([(f1(found, known), s) for found, s in results]))
        _row(f"{name}: and directions too", [f"{f1(found, known, unordered):.2f}" for found, _ in results])
        if model:
            _row(f"{name}: F1 with {model.name}", [f"{f1(ours(table, model)[0], known):.2f}"])


if __name__ == "__main__":
    with one_blas_thread():
        main()
