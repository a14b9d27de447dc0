"""How often a 95% interval holds the true effect, on random systems: python -m benchmarks.answers_coverage"""

import argparse
from contextlib import suppress

import numpy as np
import pandas as pd

from core.answers import EffectQuestion
from core.answers.context import QueryContext
from core.answers.effects.contrast import contrast_of
from core.answers.effects.routes import offered, take_route
from core.answers.effects.study import Estimate, Inestimable
from core.data import table_from_frame
from core.graph import Graph
from core.progress import Watcher

from .systems.awkward import AWKWARD
from .systems.random_system import EDGES, KINDS, RandomSystem

_TREATED = "among the treated"


def _estimate(frame: pd.DataFrame, graph: Graph, question: EffectQuestion) -> Estimate:
    """The figure that the headline would give, without the checks that take most of an answer's time."""
    context = QueryContext(table_from_frame(frame), graph, None, 0, Watcher())
    found = take_route(context, contrast_of(context, question), offered(context, question), question.among).estimate
    return found.instead if found.unanswerable and found.instead else found


def covered(kind: str, seed: int, rows: int = 500) -> bool:
    """Whether the interval holds the truth. A numeric cause of a random system is moved between its quartiles."""
    if kind in AWKWARD:
        study = AWKWARD[kind](np.random.default_rng(seed))
        found, truth = _estimate(study.frame, study.graph, EffectQuestion("x", "y")), study.effect
        if found.among != "all":
            averaged = found.study.x if found.among == "treated" else found.weights
            truth = float(np.average(study.own_effects[found.study.rows], weights=averaged))
        return found.value.low <= truth <= found.value.high
    system = RandomSystem("yes/no cause" if kind == _TREATED else kind, seed)
    frame = system.sample(rows, 1)
    low, high = (0.0, 1.0) if system.kind == "yes/no cause" else frame["x"].quantile([0.25, 0.75]).tolist()
    question = EffectQuestion("x", "y", low, high, among="treated" if kind == _TREATED else "all")
    found = _estimate(frame, Graph(edges=EDGES), question)
    usual, raised, lowered = (
        system.sample(40_000, 0, change) for change in (lambda x: x, lambda x: 0 * x + high, lambda x: 0 * x + low)
    )
    truth = float(np.average(raised["y"] - lowered["y"], weights=usual["x"] if found.among == "treated" else None))
    return found.value.low <= truth <= found.value.high


def main() -> None:
    kinds = (*KINDS, _TREATED, *AWKWARD)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--systems", type=int, default=200, help="of each kind")
    parser.add_argument("--rows", type=int, default=500, help="of the random systems")
    parser.add_argument("--first", type=int, default=1000, help="the first system's seed")
    parser.add_argument("--kinds", nargs="+", choices=kinds, default=kinds)
    arguments = parser.parse_args()
    for kind in arguments.kinds:
        held = []
        for seed in range(arguments.first, arguments.first + arguments.systems):
            with suppress(Inestimable):
                held.append(covered(kind, seed, arguments.rows))
        print(f"{kind:20} {np.mean(held):6.1%} of {len(held)} answered", flush=True)


if __name__ == "__main__":
    main()
