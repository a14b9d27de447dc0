"""How often intervals over time hold the truth, and what a large panel costs: python -m benchmarks.answers_over_time"""

import argparse
import time
import tracemalloc

import numpy as np

from core.answers import Answer, EffectQuestion, Intervention, Question, WhatIfQuestion
from core.answers.context import QueryContext
from core.answers.temporal.asking import answer_over_time
from core.data import Table
from core.falsification import Falsifier
from core.graph import Graph
from core.progress import Watcher
from core.stats import one_blas_thread

from .systems import over_time
from .systems.over_time import Dynamic, System, lingering, table_of


def answered(question: Question, table: Table, graph: Graph) -> Answer:
    """Without the test of the graph, which has benchmarks of its own."""
    with one_blas_thread(), np.errstate(all="ignore"):
        return answer_over_time(QueryContext(table, graph, None, 0, Watcher()), question, Falsifier(table), ())


def coverage(system: System, seeds: range, what_if: bool) -> str:
    effects, totals, alarms = [], [], []
    for seed in seeds:
        sample = system(np.random.default_rng(seed))
        question = WhatIfQuestion("y", (Intervention("x", 1, "shift"),)) if what_if else EffectQuestion("x", "y")
        answer = answered(question, sample.table, sample.graph)
        assert answer.over_time, answer.headline
        first = answer.over_time.one_period[0] if what_if else answer.values[0]
        effects.append(first.low <= sample.effect <= first.high)
        if (total := answer.over_time.total) and sample.total:
            totals.append(total.low <= sample.total(total.lag) <= total.high)
        alarms += [not check.passed for check in answer.effect.checks] if answer.effect else []
    return "".join(f"{np.mean(hits):14.1%}" if hits else " " * 14 for hits in (effects, totals, alarms))


def cost(units: int) -> tuple[float, float]:
    """Processor seconds and peak megabytes, for 200 periods of 10 variables."""
    random = np.random.default_rng(0)
    others = {f"z{place}": lingering(random, (200, units), 0.6) for place in range(8)}
    x = sum(others.values()) / 3 + lingering(random, (200, units), 0.6)
    table = table_of(x=x, y=x + sum(others.values()) + lingering(random, x.shape, 0.6), **others)
    graph = Graph(edges=(("x", "y"), *((name, end) for name in others for end in "xy")))
    tracemalloc.start()
    start = time.process_time()
    answered(EffectQuestion("x", "y"), table, graph)
    seconds, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    return seconds, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=200, help="of each system")
    parser.add_argument("--first", type=int, default=1000, help="the first table's seed")
    parser.add_argument("--only", choices=("development", "held_out"), help="one set of systems")
    parser.add_argument("--what-if", action="store_true", help="a what-if in place of the effect, where it is linear")
    parser.add_argument("--cost", action="store_true", help="time and memory, in place of coverage")
    arguments = parser.parse_args()
    if arguments.cost:
        for units in (100, 1_000):
            print("{:,} units: {:.2f} s, {:,.0f} MB".format(units, *cost(units)))
        return
    print(f"{'':34}{'Effect':>14}{'Total':>14}{'Check fails':>14}")
    for group in [arguments.only] if arguments.only else ["development", "held_out"]:
        for name, system in getattr(over_time, group.upper()).items():
            if not arguments.what_if or (isinstance(system, Dynamic) and not (system.bend or system.yes_no)):
                seeds = range(arguments.first, arguments.first + arguments.tables)
                print(f"{name:34}{coverage(system, seeds, arguments.what_if)}", flush=True)


if __name__ == "__main__":
    main()
