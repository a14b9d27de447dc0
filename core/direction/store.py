"""The calibration in use: one for each model and one for no model. The shipped one stands in where none is saved."""

import logging
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from ..llm import Model
from ..paths import ASSETS, own
from ..saving import save_file, writing_in
from .calibrate import model_key
from .scores import MODEL
from .scoreset import ScoreSet

SHIPPED = ASSETS / "calibration" / "tuebingen.json"
SHIPPED_LIGHT_VOTES = SHIPPED.with_name("tuebingen_light.json")
_SCORES = TypeAdapter(ScoreSet)


@dataclass(frozen=True)
class Calibration:
    scores: ScoreSet
    covers_model: bool
    """False if the scores hold another model's votes, or none."""


@dataclass(frozen=True)
class ShippedVotes:
    """Another model's votes on the shipped pairs."""

    model: str
    model_key: str
    credit: str
    steepest: float
    votes: dict[str, float]
    """By the pair's file."""


def to_json(scores: ScoreSet) -> bytes:
    return _SCORES.dump_json(scores)


def shipped_scores() -> ScoreSet:
    return _read(SHIPPED, 0)


@cache
def shipped_sets() -> tuple[ScoreSet, ...]:
    """The shipped pairs with the votes of the built-in model, and with those of the light adviser."""
    known, light = shipped_scores(), TypeAdapter(ShippedVotes).validate_json(SHIPPED_LIGHT_VOTES.read_bytes())
    pairs = tuple(
        replace(pair, scores={**pair.scores, MODEL: light.votes[pair.file]}) if pair.file in light.votes else pair
        for pair in known.without_model.pairs
    )
    return known, ScoreSet(
        known.title, pairs, light.model, light.model_key, (), light.credit, known.seed, light.steepest
    )


def saved_scores() -> list[ScoreSet]:
    return [scores for path in sorted(own("calibrations").glob("*.json")) if (scores := _saved(path))]


def calibration_for(model: Model | None) -> Calibration:
    key = model_key(model)
    if model:
        for scores in (_saved(_path(key)), *shipped_sets()):
            if scores and scores.model_key == key and scores.has_votes:
                return Calibration(scores, covers_model=True)
    return Calibration(_saved(_path("")) or shipped_scores(), covers_model=False)


def save_scores(scores: ScoreSet) -> None:
    """Make this the calibration in use with its model. It replaces the earlier one whole or not at all."""
    save_file(_slot(scores), to_json(scores))


def forget_scores(scores: ScoreSet) -> None:
    with writing_in(own("calibrations")):
        _slot(scores).unlink(missing_ok=True)


def _slot(scores: ScoreSet) -> Path:
    return _path(scores.model_key if scores.has_votes else "")


def _path(key: str) -> Path:
    return own("calibrations") / f"{key if key.isalnum() else 'data'}.json"


def _saved(path: Path) -> ScoreSet | None:
    try:
        return _read(path, path.stat().st_mtime_ns)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValidationError):
        logging.getLogger("causalfusion").warning("%s is damaged and was passed over. Calibrate again.", path)
        return None


@lru_cache(maxsize=16)
def _read(path: Path, _changed: int) -> ScoreSet:
    return _SCORES.validate_json(path.read_bytes())
