"""How fast a graph is tested: beside DoWhy and RCIT, after an edit, and as the table grows.

The peers' times are estimates: each runs a random sample of the distinct tests, and its median is multiplied by their
number. Everything runs on one thread and is timed by the processor's clock, so that other work matters little.
"""

import argparse
import multiprocessing
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import psutil
from threadpoolctl import threadpool_limits

from core.data import Table
from core.falsification import Falsifier
from core.falsification.permutation_test import shuffles
from core.graph import Claim, CycleError, Graph
from core.independence import IndependenceTester

from .falsification_systems import rcit, system


def seconds(work: Callable[[], object]) -> float:
    with threadpool_limits(1):
        started = time.process_time()
        work()
        return time.process_time() - started


def first_check(table: Table, graph: Graph, permutations: int = 0, repeats: int = 5) -> float:
    return statistics.median(seconds(lambda: Falsifier(table).check(graph, permutations)) for _ in range(repeats))


def distinct_claims(table: Table, graph: Graph, permutations: int) -> list[Claim]:
    tests, names = Falsifier(table).check(graph).tests, graph.nodes
    claims = set()
    for order in [range(len(names)), *shuffles(len(names), permutations, 0)]:
        new = {name: names[index] for name, index in zip(names, order, strict=True)}
        claims |= {Claim(new[t.x], new[t.y], tuple(new[name] for name in t.given)).canonical() for t in tests}
    return sorted(claims)


def _markov_tests(table: Table, claims: list[Claim]) -> None:
    IndependenceTester(table).test_all(claims)


def _dowhy(table: Table, claim: Claim) -> None:
    from dowhy.gcm.independence_test import kernel_based

    given = table.frame[list(claim.given)].to_numpy() if claim.given else None
    kernel_based(table.values(claim.x), table.values(claim.y), given, bootstrap_n_jobs=1)


def estimate(test: Callable[[Claim], object], claims: list[Claim], sample: int) -> float:
    """Sampled apart for tests with and without a conditioning set, whose costs differ."""
    rng, total = np.random.default_rng(0), 0.0
    test(min(claims, key=lambda claim: len(claim.given)))  # imports
    for conditional in (False, True):
        if group := [claim for claim in claims if bool(claim.given) == conditional]:
            chosen = rng.permutation(len(group))[:sample]
            total += len(group) * statistics.median(seconds(partial(test, group[index])) for index in chosen)
    return total


def peers() -> None:
    print("| 2,000 rows | Tests | Ours | DoWhy (estimated) | RCIT (estimated) |\n| --- | --- | --- | --- | --- |")
    for variables, permutations in ((10, 20), (30, 0)):
        table, graph = system(np.random.default_rng(0), variables, 2000)
        claims = distinct_claims(table, graph, permutations)
        if permutations:
            ours = first_check(table, graph, permutations)
        else:
            ours = statistics.median(seconds(partial(_markov_tests, table, claims)) for _ in range(5))
        by_rcit, by_dowhy = estimate(partial(rcit, table), claims, 60), estimate(partial(_dowhy, table), claims, 3)
        what = f"{permutations} permutations" if permutations else "Markov tests"
        print(
            f"| {variables} variables, {what} | {len(claims)} | {ours:.2f} s "
            f"| {by_dowhy:,.0f} s ({by_dowhy / ours:,.0f}×) | {by_rcit:.1f} s ({by_rcit / ours:.0f}×) |"
        )


def edits() -> None:
    rng = np.random.default_rng(0)
    table, graph = system(rng, 20, 5000)
    first = first_check(table, graph)

    def after(edited: Graph) -> tuple[float, float]:
        falsifier = Falsifier(table)
        falsifier.check(graph)
        return seconds(lambda: falsifier.check(edited)), seconds(lambda: falsifier.suggest(edited))

    apart = [(a, b) for a in graph.nodes for b in graph.nodes if a != b and not graph.adjacent(a, b)]
    print(f"20 variables, 5,000 rows: a first check takes {first:.2f} s.\n")
    print("| Edit | Median share of a first check | Largest | Suggestions, median |\n| --- | --- | --- | --- |")
    for action, pairs in (("add", apart), ("remove", graph.edges), ("reverse", [edge[::-1] for edge in graph.edges])):
        times: list[tuple[float, float]] = []
        for index in rng.permutation(len(pairs)):
            try:
                edited = (graph.without_link if action == "remove" else graph.with_edge)(*pairs[index])
            except CycleError:
                continue
            if len(times) < 12:
                times.append(after(edited))
        shares, suggesting = np.array(times).T / [[first], [1]]
        print(f"| {action} | {np.median(shares):.0%} | {shares.max():.0%} | {np.median(suggesting):.2f} s |")


def _largest() -> tuple[float, int]:
    table, graph = system(np.random.default_rng(0), 50, 100_000)
    took = first_check(table, graph, repeats=1)
    if sys.platform == "win32":
        return took, psutil.Process().memory_info().peak_wset
    import resource

    return took, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def scale() -> None:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        took, peak = process.submit(_largest).result()
    print(f"100,000 rows by 50 variables: {took:.1f} s, and a peak of {peak / 1e9:.2f} GB for the whole process.\n")
    print("| 20 variables | Time | Ten times the rows | Ratio |\n| --- | --- | --- | --- |")
    for rows in (200, 500, 1000, 2000, 10_000):
        few, many = (first_check(*system(np.random.default_rng(0), 20, count)) for count in (rows, 10 * rows))
        print(f"| {rows:,} rows | {few:.2f} s | {many:.2f} s | {many / few:.1f} |")


def main() -> None:
    parts = {"scale": scale, "edits": edits, "peers": peers}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    for name in [only] if only else parts:
        parts[name]()
        print(flush=True)


if __name__ == "__main__":
    main()
