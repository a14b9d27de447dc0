"""How often intervals over time hold the truth, and what a large panel costs: python -m benchmarks.answers_over_time"""

import argparse
import time
import tracemalloc

import numpy as np
import pandas as pd

from core.answers import ChangeQuestion, EffectQuestion, Intervention, Point, Rows, Value, WhatIfQuestion, ask
from core.answers.context import QueryContext
from core.answers.effects.contrast import contrast_of
from core.answers.effects.study import Inestimable
from core.answers.temporal.asking import answer_over_time
from core.answers.temporal.designs import estimate, study_of
from core.answers.temporal.identification import routes_for
from core.falsification import Falsifier
from core.graph import Graph
from core.progress import Watcher
from core.stats import one_blas_thread

from .systems import over_time
from .systems.over_time import Dynamic, Sample, System, lingering, table_of

_COLUMNS = ("Effect", "Total", "Check fails", "Refused")


def _holds(found: Value | Point, truth: float) -> bool:
    return found.low - 1e-9 <= truth <= found.high + 1e-9


def _scores(sample: Sample, question: str) -> dict[str, bool]:
    """The graph is not tested: that has benchmarks of its own."""
    table, context = sample.table, QueryContext(sample.table, sample.graph, None, 0, Watcher())
    if question == "change":
        assert table.timeline and sample.part is not None
        last, first = (table.timeline.label(table.timeline.period_count // 2 + step) for step in (-1, 0))
        asked = ChangeQuestion("y", Rows("when", high=last), Rows("when", low=first))
        parts = answer_over_time(context, asked, Falsifier(table), ()).values
        return {"Effect": _holds(next(part for part in parts if part.label == "z"), sample.part)}
    if question == "what-if":
        moved = WhatIfQuestion("y", (Intervention("x", 1, "shift"),))
        course = answer_over_time(context, moved, Falsifier(table), ()).over_time
        assert course
        scores = {"Effect": _holds(course.one_period[0], sample.effect)}
    else:
        study = study_of(context, contrast_of(context, EffectQuestion("x", "y")), None)
        try:
            found = estimate(study, routes_for(sample.graph, "x", "y"))[1]
        except Inestimable:
            return {"Refused": True}
        course, scores = found.time, {"Effect": _holds(found.value, sample.effect), "Refused": False}
        scores |= {"Check fails": not found.checks[0].passed} if found.checks else {}
    if course.total and sample.total:
        scores["Total"] = _holds(course.total, sample.total(course.total.lag))
    return scores


def coverage(system: System, seeds: range, question: str = "effect") -> dict[str, float]:
    """Each share is of the tables that gave that figure, if at least half did."""
    with one_blas_thread(), np.errstate(all="ignore"):
        scores = [_scores(system(np.random.default_rng(seed)), question) for seed in seeds]
    return pd.DataFrame(scores, dtype=float).dropna(axis=1, thresh=len(seeds) // 2).mean().to_dict()


def cost(units: int) -> tuple[float, float]:
    """Processor seconds and peak megabytes, for 200 periods of 10 variables, with the test of the graph."""
    random = np.random.default_rng(0)
    others = {f"z{place}": lingering(random, (200, units), 0.6) for place in range(8)}
    x = sum(others.values()) / 3 + lingering(random, (200, units), 0.6)
    table = table_of(x=x, y=x + sum(others.values()) + lingering(random, x.shape, 0.6), **others)
    graph = Graph(edges=(("x", "y"), *((name, end) for name in others for end in "xy")))
    tracemalloc.start()
    start = time.process_time()
    ask(EffectQuestion("x", "y"), Falsifier(table), graph)
    seconds, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    return seconds, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=200, help="of each system")
    parser.add_argument("--first", type=int, default=1000, help="the first table's seed")
    parser.add_argument("--only", choices=("development", "held_out"), help="one set of systems")
    linear = "a what-if and a change are asked of the linear systems"
    parser.add_argument("--question", choices=("effect", "what-if", "change"), default="effect", help=linear)
    parser.add_argument("--cost", action="store_true", help="time and memory, in place of coverage")
    arguments = parser.parse_args()
    if arguments.cost:
        for units in (100, 1_000):
            print("{:,} units: {:.2f} s, {:,.0f} MB".format(units, *cost(units)))
        return
    print(" " * 34 + "".join(f"{column:>14}" for column in _COLUMNS))
    seeds = range(arguments.first, arguments.first + arguments.tables)
    for group in [arguments.only] if arguments.only else ["development", "held_out"]:
        for name, system in getattr(over_time, group.upper()).items():
            if arguments.question == "effect" or (isinstance(system, Dynamic) and not (system.bend or system.yes_no)):
                found = coverage(system, seeds, arguments.question)
                cells = (f"{found[column]:14.1%}" if column in found else " " * 14 for column in _COLUMNS)
                print(f"{name:34}{''.join(cells)}".rstrip(), flush=True)


if __name__ == "__main__":
    main()
