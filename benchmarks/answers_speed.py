"""Our attributions against DoWhy's defaults, in CPU time, fitting included: python -m benchmarks.answers_speed

It runs on an example, or on a FOLDER that holds data.csv, truth.csv and the files named by --changed and --row.
"""

import argparse
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from dowhy import gcm

from core.answers import ChangeQuestion, DriversQuestion, Question, UnusualQuestion, ask
from core.data import Table, read_table, table_from_frame
from core.examples import load_example
from core.falsification import Falsifier
from core.graph import Graph, read_graph

_COMPARED = 3


def _frame(table: Table, graph: Graph) -> pd.DataFrame:
    return table.frame[list(graph.nodes)].astype({n: object for n in graph.nodes if table.column(n).levels})


def _dowhy(question: Question, table: Table, graph: Graph, second: Table | None) -> dict[str, float]:
    """As in DoWhy's own notebooks. Only the change is asked for in means, to be the same question as ours."""
    model, frame = gcm.InvertibleStructuralCausalModel(graph.to_networkx()), _frame(table, graph)
    gcm.auto.assign_causal_mechanisms(model, frame)
    if second and isinstance(question, ChangeQuestion):
        return gcm.distribution_change(
            model,
            frame,
            _frame(second, graph),
            question.outcome,
            difference_estimation_func=lambda before, after: np.mean(after) - np.mean(before),
        )
    gcm.fit(model, frame)
    if second:
        scores = gcm.attribute_anomalies(model, question.outcome, _frame(second, graph)[:1])
        return {name: float(score[0]) for name, score in scores.items()}
    return gcm.intrinsic_causal_influence(model, question.outcome)


def _timed(work: Callable[[], dict[str, float]]) -> tuple[list[str], float]:
    started = time.process_time()
    found = work()
    return sorted(found, key=lambda name: -abs(found[name]))[:_COMPARED], time.process_time() - started


def _compare(question: Question, table: Table, graph: Graph, second: Table | None = None) -> None:
    ours, our_time = _timed(lambda: {v.label: v.value for v in ask(question, Falsifier(table), graph, second).values})
    theirs, their_time = _timed(lambda: _dowhy(question, table, graph, second))
    print(f"{question.kind}: {our_time:.1f} s with intervals and the verdict; DoWhy {their_time:.0f} s without.")
    print(f"  {their_time / our_time:.0f} times faster\n  ours:  {ours}\n  DoWhy: {theirs}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, metavar="FOLDER")
    parser.add_argument("--example", default="ecommerce")
    parser.add_argument("--outcome", default="revenue")
    parser.add_argument("--changed", metavar="FILE")
    parser.add_argument("--row", metavar="FILE")
    parser.add_argument("--only", choices=("drivers", "change", "unusual"))
    arguments = parser.parse_args()
    if folder := arguments.folder:
        table, graph = read_table(folder / "data.csv"), read_graph(folder / "truth.csv").graph
        changed, row = (name and read_table(folder / name) for name in (arguments.changed, arguments.row))
    else:
        example = load_example(arguments.example)
        table, graph = example.table, example.truth or Graph()
        changed, row = None, table_from_frame(table.frame.nlargest(1, arguments.outcome))
    gcm.config.disable_progress_bars()
    gcm.config.set_default_n_jobs(1)  # so that all of its CPU time is this process's
    gcm.util.general.set_random_seed(0)
    warnings.simplefilter("ignore")
    outcome = arguments.outcome
    tasks: list[tuple[Question, Table | None]] = [(DriversQuestion(outcome), None)]
    tasks += [(ChangeQuestion(outcome), changed)] if changed else []
    tasks += [(UnusualQuestion(outcome, in_second=True), row)] if row else []
    for question, second in tasks:
        if arguments.only in (None, question.kind):
            _compare(question, table, graph, second)


if __name__ == "__main__":
    main()
