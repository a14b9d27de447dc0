"""The Brier score of Direction on true edges in series, with the data's scores at full weight and as they are used.

python -m benchmarks.series_direction [--real FOLDER]

FOLDER is laid out as for `series_discovery`. A coin scores 0.25, and less is better.
"""

import argparse
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from scipy.special import expit, logit

from core.data import Table, table_from_frame
from core.direction import data_probability, pair_of
from core.graph import Graph

from .series_discovery import real_series
from .systems import SERIES_DEVELOPMENT, SERIES_HELD_OUT


def _report(title: str, cases: Iterable[tuple[Table, Graph]]) -> None:
    pairs = [pair_of(table, *edge) for table, truth in cases for edge in truth.edges]
    odds, weights = logit([*map(data_probability, pairs)]), np.array([pair.data_weight for pair in pairs])
    full, used = (np.mean(expit(-weight * odds) ** 2) for weight in (1, weights))
    print(f"{title}, {len(pairs)} edges: {full:.3f} at full weight, {used:.3f} as used", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--real", type=Path, metavar="FOLDER")
    folder, systems = parser.parse_args().real, (SERIES_DEVELOPMENT | SERIES_HELD_OUT).items()
    _report("Simulated", ((table_from_frame(s.sample(1000), name, s.options), s.graph) for name, s in systems))
    if folder:
        _report("Real", real_series(folder).values())


if __name__ == "__main__":
    main()
