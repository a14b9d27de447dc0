"""The time of `data` beside causal-learn's PC with RCIT, and at 50 variables: python -m benchmarks.discovery_speed

Times are of the processor. PC is stopped once it has taken twice as long as `data`.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from causallearn.search.ConstraintBased.PC import pc
from causallearn.utils.RCIT.RCIT import RCIT

from core.data import table_from_frame
from core.discovery import Discovery, Method, Settings, Task
from core.falsification import Falsifier
from core.graph import Graph, structural_hamming_distance

_ROWS = 5_000
_CURVES: tuple[Callable[[np.ndarray], np.ndarray], ...] = (
    lambda x: x,
    np.tanh,
    lambda x: x + 0.3 * x**2,
    lambda x: np.logaddexp(0, 2 * x),
)


def _random_system(variables: int) -> tuple[pd.DataFrame, Graph]:
    random = np.random.default_rng(variables)
    names = [f"v{number:02}" for number in random.permutation(variables)]
    columns, edges = dict[str, np.ndarray](), []
    for place, name in enumerate(names):
        values = random.gamma(8, 0.35, _ROWS)
        for parent in random.permutation(place)[: random.integers(1, 3)]:
            curve = _CURVES[random.integers(len(_CURVES))](columns[names[parent]])
            values += random.choice([-1, 1]) * random.uniform(0.5, 1) * curve / curve.std()
            edges.append((names[parent], name))
        columns[name] = (values - values.mean()) / values.std()
    return pd.DataFrame(columns), Graph(tuple(names), tuple(edges))


def _data(frame: pd.DataFrame, truth: Graph) -> float:
    started, table = time.process_time(), table_from_frame(frame)
    discovery = Discovery(Task(table, settings=Settings(Method.DATA)), Falsifier(table))
    discovery.run()
    seconds, errors = time.process_time() - started, structural_hamming_distance(discovery.result.candidates[0], truth)
    print(f"data, {frame.shape[1]} variables: {seconds:.0f} s, {errors} errors in {len(truth.edges)} edges", flush=True)
    return seconds


def _pc_with_rcit(frame: pd.DataFrame, limit: float) -> tuple[float, bool]:
    """The time taken, and whether it finished."""
    started, test = time.process_time(), RCIT.compute_pvalue

    def limited(*arguments: Any, **options: Any) -> Any:
        if time.process_time() - started > limit:
            raise TimeoutError
        return test(*arguments, **options)

    RCIT.compute_pvalue = limited
    with suppress(TimeoutError):
        pc(frame.to_numpy(), indep_test="rcit", show_progress=False)
        return time.process_time() - started, True
    return time.process_time() - started, False


def main() -> None:
    frame, truth = _random_system(20)
    ours = _data(frame, truth)
    theirs, finished = _pc_with_rcit(frame, 2 * ours)
    state, bound = ("", "") if finished else (", unfinished", "under ")
    print(f"PC with RCIT: {theirs:.0f} s{state}. Ratio: {bound}{ours / theirs:.2f}")
    _data(*_random_system(50))


if __name__ == "__main__":
    main()
