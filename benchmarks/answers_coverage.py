"""How often a 95% interval holds the true effect, on random systems: python -m benchmarks.answers_coverage"""

import argparse

import numpy as np

from core.answers import EffectQuestion, Intervention, Question, WhatIfQuestion, ask
from core.data import table_from_frame
from core.falsification import Falsifier
from core.graph import Graph

from .systems.random_system import EDGES, KINDS, RandomSystem


def covered(system: RandomSystem, rows: int, what_if: bool = False) -> bool:
    """Whether the interval holds the truth, for a move between the cause's quartiles or for everyone to the upper."""
    frame = system.sample(rows, 1)
    low, high = (0.0, 1.0) if system.kind == "yes/no cause" else frame["x"].quantile([0.25, 0.75]).tolist()
    question: Question = (
        WhatIfQuestion("y", (Intervention("x", high),)) if what_if else EffectQuestion("x", "y", low, high)
    )
    truth = system.mean(lambda x: 0 * x + high) - system.mean(lambda x: x if what_if else 0 * x + low)
    value = ask(question, Falsifier(table_from_frame(frame)), Graph(edges=EDGES)).values[-1 if what_if else 0]
    return value.low <= truth <= value.high


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--systems", type=int, default=100, help="of each kind")
    parser.add_argument("--rows", type=int, nargs="+", default=[500])
    parser.add_argument("--first", type=int, default=1000, help="the first system's seed")
    parser.add_argument("--what-if", action="store_true", help="check a what-if in place of an effect")
    arguments = parser.parse_args()
    print(f"{'Rows':16}", *(f"{rows:>7,}" for rows in arguments.rows))
    for kind in KINDS:
        systems = [RandomSystem(kind, arguments.first + seed) for seed in range(arguments.systems)]
        shares = (np.mean([covered(s, rows, arguments.what_if) for s in systems]) for rows in arguments.rows)
        print(f"{kind:16}", *(f"{share:7.1%}" for share in shares), flush=True)


if __name__ == "__main__":
    main()
