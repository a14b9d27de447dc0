"""All data scores of one pair against causal-learn's ANM on the same rows: python -m benchmarks.direction_speed"""

import argparse
import multiprocessing
import time
from multiprocessing.synchronize import Event

import numpy as np

from core.direction import Pair, data_scores, simulate_pair


def _peer(pair: Pair, ready: Event) -> None:
    from causallearn.search.FCMBased.ANM.ANM import ANM

    ready.set()
    ANM().cause_or_effect(pair.x.values[:, None], pair.y.values[:, None])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=5000)
    parser.add_argument("--patience", type=float, default=20, help="seconds after which the peer is stopped")
    arguments = parser.parse_args()
    pair = simulate_pair("additive", arguments.rows, np.random.default_rng(0))
    times = []
    for _ in range(4):  # the first also imports scikit-learn
        started = time.perf_counter()
        count = len(data_scores(pair).values)
        times.append(time.perf_counter() - started)
    ours = float(np.median(times[1:]))

    context = multiprocessing.get_context("spawn")
    ready = context.Event()
    peer = context.Process(target=_peer, args=(pair, ready))
    peer.start()
    ready.wait(300)
    started = time.perf_counter()
    peer.join(arguments.patience)
    theirs, exit_code = time.perf_counter() - started, peer.exitcode
    peer.kill()
    if exit_code:
        raise SystemExit("causal-learn's ANM failed.")
    state, bound = ("finished in", "") if exit_code == 0 else ("stopped unfinished after", "under ")
    print(f"{count} scores on {arguments.rows:,} rows: {ours:.2f} s. ANM {state} {theirs:.0f} s.")
    print(f"Ratio: {bound}{ours / theirs:.3f}")


if __name__ == "__main__":
    main()
