"""How often the fast test and the verdict are wrong, on simulated tables whose answers are known."""

import argparse
from collections.abc import Callable
from functools import partial

import numpy as np
from joblib import Parallel, delayed

from core.falsification import Falsifier, Verdict
from core.graph import Claim
from core.independence import IndependenceTester

from .falsification_systems import INDEPENDENT, SHAPES, Case, conditions, dependent, rcit, system, table_of

Trial = Callable[[np.random.Generator], list[bool]]


def rates(trial: Trial, runs: int, *seed: int) -> str:
    """The share of runs in which each answer of the trial is true, as cells of a table."""
    answers = Parallel(n_jobs=-1)(delayed(trial)(np.random.default_rng([*seed, run])) for run in range(runs))
    return " | ".join(f"{rate:.1%}" for rate in np.mean(answers, axis=0))


def _rejections(case: Case, rows: int, with_rcit: bool, rng: np.random.Generator) -> list[bool]:
    cells = case(rng, rows)
    table, claim = table_of(cells), Claim("x", "y", tuple(conditions(cells)))
    outcome = IndependenceTester(table).test(*claim)
    if outcome.p_value is None:
        raise AssertionError(outcome.untestable)
    if not with_rcit:
        return [outcome.p_value <= 0.05]
    np.random.seed(rng.integers(2**32))  # noqa: NPY002 (RCIT draws from the global generator)
    return [outcome.p_value <= 0.05, rcit(table, claim) <= 0.05]


def false_alarms(runs: int) -> None:
    print("| Independent, given the rest | 300 rows | 2,000 rows |\n| --- | --- | --- |")
    for index, (name, case) in enumerate(INDEPENDENT.items()):
        cells = (rates(partial(_rejections, case, rows, False), runs, index, rows) for rows in (300, 2000))
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def power(runs: int) -> None:
    print("| Dependence | Given | 300 rows | RCIT | 2,000 rows | RCIT |\n| --- | --- | --- | --- | --- | --- |")
    for index, shape in enumerate(SHAPES):
        for parents in (0, 1, 3):
            case = partial(dependent, shape=shape, parents=parents)
            cells = (rates(partial(_rejections, case, rows, True), runs, index, parents, rows) for rows in (300, 2000))
            print(f"| {shape} | {parents} | {' | '.join(cells)} |", flush=True)


def _verdicts(rng: np.random.Generator) -> list[bool]:
    table, truth = system(rng, 10, 1000)
    falsifier, edge = Falsifier(table), truth.edges[rng.integers(len(truth.edges))]
    lacking = truth.without_link(*edge)
    first = falsifier.suggest(lacking, limit=1)
    return [
        *(falsifier.check(graph).verdict is Verdict.CONTRADICTED for graph in (truth, lacking)),
        bool(first) and first[0].action == "add" and set(first[0].edge) == set(edge),
    ]


def verdicts(runs: int) -> None:
    print("| True graph contradicted | One edge short: contradicted | First suggestion joins that pair |")
    print(f"| --- | --- | --- |\n| {rates(_verdicts, runs, 0)} |")


def main() -> None:
    parts = {"false-alarms": (false_alarms, 1000), "power": (power, 400), "verdicts": (verdicts, 600)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--runs", type=int, help="simulated tables for each figure")
    arguments = parser.parse_args()
    for name in [arguments.only] if arguments.only else parts:
        part, runs = parts[name]
        part(arguments.runs or runs)
        print(flush=True)


if __name__ == "__main__":
    main()
