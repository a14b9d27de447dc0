"""Remake assets/calibration/network.json from simulated pairs: python -m benchmarks.direction_network"""

import argparse
import json

import numpy as np
from joblib import Parallel, delayed
from sklearn.neural_network import MLPClassifier

from core.direction import network
from core.direction.measures import measure
from core.direction.sample import MOST_ROWS, chosen_rows, sides
from core.direction.simulate import simulate_pair

_SHARES = {"additive": 0.12, "location_scale": 0.12, "linear": 0.1, "messy": 0.52, "categorical": 0.14}
_STREAM = 7001
"""Keeps the training pairs apart from those of any benchmark or test."""
_MEMBERS = 4


def _features(number: int) -> np.ndarray | None:
    random = np.random.default_rng([_STREAM, number])
    family = random.choice(list(_SHARES), p=list(_SHARES.values()))
    pair = simulate_pair(family, int(np.exp(random.uniform(np.log(50), np.log(MOST_ROWS)))), random)
    x, y = sides(pair, chosen_rows(pair, 0), 0)
    return (
        np.array([measure(x, y).features, measure(y, x).features]) if min(x.exact.levels, y.exact.levels) > 1 else None
    )


def _member(inputs: np.ndarray, labels: np.ndarray, seed: int) -> list[list[list[float]]]:
    member = MLPClassifier((32, 16), alpha=0.15, batch_size=256, learning_rate_init=0.003, random_state=seed)
    for epoch in range(45):
        member.partial_fit(inputs, labels, classes=[0, 1])
        member._optimizer.learning_rate_init = 0.003 * (1 - epoch / 45)
    layers = zip(member.coefs_, member.intercepts_, strict=True)
    return [[weights.round(3).tolist(), offsets.round(3).tolist()] for weights, offsets in layers]


def train(features: np.ndarray) -> None:
    forward, backward = features[:, 0], features[:, 1]
    inputs = np.concatenate([network.network_input(forward, backward), network.network_input(backward, forward)])
    centre, scale = inputs.mean(axis=0).round(5), (np.abs(inputs - inputs.mean(axis=0)).mean(axis=0) + 1e-3).round(5)
    inputs, labels = network.squashed(inputs, centre, scale), np.repeat([1, 0], len(features))
    members = Parallel(-1)(delayed(_member)(inputs, labels, seed) for seed in range(_MEMBERS))
    saved = {"centre": centre.tolist(), "scale": scale.tolist(), "members": members}
    network.FILE.write_text(json.dumps(saved, separators=(",", ":")) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=20_000)
    pairs = parser.parse_args().pairs
    found = Parallel(-1, batch_size=100)(delayed(_features)(number) for number in range(pairs))
    train(np.array([features for features in found if features is not None]))
    print(f"Trained on {pairs:,} pairs. Now remake the shipped scores, which hold this network's votes.")


if __name__ == "__main__":
    main()
