"""A calibration's results as tables."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from .. import sheets
from ..wording import arrow
from .evaluation import Row
from .metrics import METRICS, Predictions
from .scores import SOURCES
from .scoreset import ScoreSet
from .variants import VARIANTS


def table_frame(rows: Sequence[Row]) -> pd.DataFrame:
    records = []
    for row in rows:
        record: dict[str, object] = {"variant": row.name, "decided": row.decided}
        for name in METRICS:
            low, high = row.intervals[name]
            record |= {name: row.metrics[name], f"{name}_low": low, f"{name}_high": high}
        record |= zip(("ece_if_calibrated_low", "ece_if_calibrated_high"), row.calibrated_range, strict=True)
        record |= zip(("paper_accuracy", "paper_ece", "paper_brier"), VARIANTS[row.name].paper or (), strict=False)
        records.append(record)
    return pd.DataFrame(records)


def pairs_frame(scores: ScoreSet, predictions: Predictions) -> pd.DataFrame:
    pairs = scores.pairs
    described = pd.DataFrame(
        {
            "pair": [pair.file for pair in pairs],
            "truth": [arrow(pair.x, pair.y) if pair.x_causes_y else arrow(pair.y, pair.x) for pair in pairs],
            "outcome": np.array(["wrong", "undecided", "right"])[(2 * predictions.hits).astype(int)],
            "confidence": predictions.confidence,
            "group": [pair.group for pair in pairs],
            "x": [pair.x for pair in pairs],
            "y": [pair.y for pair in pairs],
            "p_x_causes_y": predictions.probability,
        }
    )
    return described.join(pd.DataFrame(scores.evidence.scores, columns=list(SOURCES)))


def to_csv(frame: pd.DataFrame) -> bytes:
    return sheets.to_csv(frame, float_format="%.6g")
