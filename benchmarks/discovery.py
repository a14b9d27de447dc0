"""Distance from the true graph, and time, for `data` beside PC and DirectLiNGAM.

    python -m benchmarks.discovery [FOLDER]

The simulated examples are always measured. FOLDER holds one folder a data set, each with data.csv and truth.csv.
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path

from core.data import Table, read_table
from core.discovery import Discovery, Method, Settings, Task
from core.examples import EXAMPLES, load_example
from core.falsification import Falsifier
from core.graph import Graph, read_graph, structural_hamming_distance

_METHODS = (Method.PC, Method.LINGAM, Method.DATA)


def _data_sets(folder: Path | None) -> Iterator[tuple[str, Table, Graph]]:
    for example in EXAMPLES:
        if (loaded := load_example(example.key)).truth:
            yield f"{example.key} (example)", loaded.table, loaded.truth
    for truth in sorted(folder.glob("*/truth.csv")) if folder else ():
        table = read_table(truth.with_name("data.csv"))
        yield truth.parent.name, table.select(table.usable), read_graph(truth).graph


def _measure(table: Table, truth: Graph, method: Method) -> tuple[int, float]:
    started = time.perf_counter()
    discovery = Discovery(Task(table, settings=Settings(method, permutations=0)), Falsifier(table))
    iterations = list(discovery.iterations())
    best = iterations[discovery.result.best[0] - 1]
    return structural_hamming_distance(best.graph, truth), time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?")
    data_sets = list(_data_sets(parser.parse_args().folder))
    for method in _METHODS:  # so that no figure includes an import
        _measure(*data_sets[0][1:], method)

    print("| Data set | True edges | PC | DirectLiNGAM | `data` | Time of `data`, over DirectLiNGAM's |")
    print("| --- " * 6 + "|")
    totals = [0] * (len(_METHODS) + 1)
    for name, table, truth in data_sets:
        distances, seconds = zip(*(_measure(table, truth, method) for method in _METHODS), strict=True)
        row = (len(truth.edges), *distances)
        totals = [total + value for total, value in zip(totals, row, strict=True)]
        print(f"| {name} | {' | '.join(map(str, row))} | {seconds[2]:.1f} s, {seconds[2] / seconds[1]:.1f} times |")
    print(f"| Sum | {' | '.join(map(str, totals))} | |")


if __name__ == "__main__":
    main()
