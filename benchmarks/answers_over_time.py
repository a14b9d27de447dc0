"""How often intervals over time hold the truth, and what a large panel costs: python -m benchmarks.answers_over_time"""

import argparse
import resource
import time

import numpy as np
import pandas as pd
import statsmodels.api as sm

from core.answers import ChangeQuestion, EffectQuestion, Intervention, Point, Question, Rows, Value, WhatIfQuestion, ask
from core.answers.context import QueryContext
from core.answers.effects.contrast import contrast_of
from core.answers.effects.study import Inestimable
from core.answers.temporal.asking import answer_over_time
from core.answers.temporal.designs import estimate, study_of
from core.answers.temporal.identification import routes_for
from core.data import Table
from core.falsification import Falsifier
from core.graph import Graph
from core.progress import Watcher
from core.stats import one_blas_thread

from .systems import over_time
from .systems.over_time import Dynamic, Sample, System, lingering, table_of

_COLUMNS = ("Effect", "Total", "Check fails", "Refused")


def _holds(found: Value | Point, truth: float) -> bool:
    return found.low - 1e-9 <= truth <= found.high + 1e-9


def _asked(question: str, table: Table) -> Question:
    assert table.timeline
    last, first = (table.timeline.label(table.timeline.period_count // 2 + step) for step in (-1, 0))
    if question == "change":
        return ChangeQuestion("y", Rows("when", high=last), Rows("when", low=first))
    return EffectQuestion("x", "y") if question == "effect" else WhatIfQuestion("y", (Intervention("x", 1, "shift"),))


def _scores(sample: Sample, question: str) -> dict[str, bool]:
    """The graph is not tested: that has benchmarks of its own."""
    table, context = sample.table, QueryContext(sample.table, sample.graph, None, 0, Watcher())
    if question == "change":
        assert sample.part is not None
        parts = answer_over_time(context, _asked(question, table), Falsifier(table), ()).values
        return {"Effect": _holds(next(part for part in parts if part.label == "z"), sample.part)}
    if question == "what-if":
        course = answer_over_time(context, _asked(question, table), Falsifier(table), ()).over_time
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


def _peer(frame: pd.DataFrame) -> None:
    """Local projections as one writes them with statsmodels: demeaned both ways, and clustered by unit."""
    values, stores = frame.select_dtypes("number"), frame["store"]
    inputs = [values.drop(columns="y"), *(values.groupby(stores).shift(lag).add_suffix(f"_{lag}") for lag in (1, 2))]
    for ahead in range(5):
        rows = pd.concat([values["y"].groupby(stores).shift(-ahead), *inputs], axis="columns").dropna()
        for role in ("store", "when"):
            rows -= rows.groupby(frame[role]).transform("mean")
        groups = pd.factorize(stores[rows.index])[0]
        sm.OLS(rows["y"], rows.drop(columns="y")).fit(cov_type="cluster", cov_kwds={"groups": groups})


def cost(units: int, question: str) -> str:
    """For 200 periods of 10 variables. The peak is the whole process's."""
    random = np.random.default_rng(0)
    others = {f"z{place}": lingering(random, (200, units), 0.6) for place in range(8)}
    x = sum(others.values()) / 3 + lingering(random, (200, units), 0.6)
    table = table_of(x=x, y=x + sum(others.values()) + lingering(random, x.shape, 0.6), **others)
    graph = Graph(edges=(("x", "y"), *((name, end) for name in others for end in "xy")))
    falsifier, start = Falsifier(table), time.process_time()
    falsifier.check(graph)
    testing, start = time.process_time() - start, time.process_time()
    ask(_asked(question, table), falsifier, graph)
    ours, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3
    said = f"{units:,} units: {peak:,.0f} MB, {testing:.1f} s to test the graph, {ours:.1f} s to answer"
    if question != "effect":
        return said
    start = time.process_time()
    with one_blas_thread():
        _peer(table.frame)
    return f"{said}; {ours / (time.process_time() - start):.1f} times as long as statsmodels"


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
            print(cost(units, arguments.question), flush=True)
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
