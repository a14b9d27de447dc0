"""A small network that reads all the measures of both directions. It has seen simulated pairs only."""

import json
from functools import cache

import numpy as np

from ..paths import ASSETS

FILE = ASSETS / "calibration" / "network.json"


def network_input(forward: np.ndarray, backward: np.ndarray) -> np.ndarray:
    return np.concatenate([forward - backward, forward + backward], axis=-1)


@cache
def _members() -> tuple[np.ndarray, np.ndarray, list[list[tuple[np.ndarray, np.ndarray]]]]:
    saved = json.loads(FILE.read_bytes())
    members = [[(np.array(weights), np.array(offsets)) for weights, offsets in layers] for layers in saved["members"]]
    return np.array(saved["centre"]), np.array(saved["scale"]), members


def squashed(inputs: np.ndarray, centre: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """Bounded, so that a pair unlike any simulated one cannot drive the network to an extreme."""
    return 4 * np.tanh((inputs - centre) / scale / 4)


def log_odds(forward: np.ndarray, backward: np.ndarray) -> float:
    """That the first direction is the true one. Exchanging the arguments changes the sign alone."""
    return (_output(forward, backward) - _output(backward, forward)) / 2


def _output(forward: np.ndarray, backward: np.ndarray) -> float:
    centre, scale, members = _members()
    outputs = []
    for layers in members:
        signal = squashed(network_input(forward, backward), centre, scale)
        for weights, offsets in layers[:-1]:
            signal = np.maximum(signal @ weights + offsets, 0)
        outputs.append(signal @ layers[-1][0] + layers[-1][1])
    return float(np.mean(outputs))
