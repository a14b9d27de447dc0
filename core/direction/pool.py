"""The paper's method: sources cast votes by the size of their scores, and the pool of votes is resampled."""

from dataclasses import astuple, dataclass
from functools import cache

import numpy as np
from scipy.special import expit, logit

from ..errors import InputError
from .metrics import RESAMPLES, Predictions
from .scores import MODEL, PAPER_SCORES
from .scoreset import COLUMN, Evidence

VOTERS = (MODEL, *PAPER_SCORES)
_COLUMNS = [COLUMN[name] for name in VOTERS]
_MOST_VOTES = 10
_CONFIDENCE_SPAN = 0.45
"""A score's confidence runs from 0.5 to 0.95, the range that the paper allows its model."""
_UNTRIED_WEIGHT = 0.5


@dataclass(frozen=True)
class ReliabilityWeights:
    """The paper's α, β and γ."""

    accuracy: float = 0.5
    consistency: float = 0.3
    calibration: float = 0.2

    def __post_init__(self) -> None:
        if min(astuple(self)) < 0 or not 0 < sum(astuple(self)) < np.inf:
            raise InputError("The three reliability weights cannot be negative or all zero. Raise one of them.")

    def reliability(self, accuracy: float, spread: float, ece: float) -> float:
        return float(np.average([accuracy, 1 - spread, 1 - ece], weights=astuple(self)))


class Sizes:
    """Where a score's size stands among those of the calibration pairs."""

    def __init__(self, evidence: Evidence) -> None:
        self._sizes = [np.sort(np.abs(column[column != 0])) for column in evidence.scores.T]

    def percentile(self, scores: np.ndarray, source: str) -> np.ndarray:
        known = self._sizes[COLUMN[source]]
        return (np.searchsorted(known, np.abs(scores[:, COLUMN[source]])) + 0.5) / (len(known) + 1)

    def log_odds(self, scores: np.ndarray, source: str) -> np.ndarray:
        """Of one source by itself."""
        column = scores[:, COLUMN[source]]
        if source == MODEL:
            return column
        return np.sign(column) * logit(0.5 + _CONFIDENCE_SPAN * self.percentile(scores, source))


class Pool:
    def __init__(self, evidence: Evidence, weights: ReliabilityWeights) -> None:
        self._sizes = Sizes(evidence)
        self.reliability = np.array([self._reliability(evidence, name, weights) for name in VOTERS])
        # A coin's reliability is already above 0.5, so only the excess over it tells sources apart.
        excess = (self.reliability - weights.reliability(0.5, 0.5, _CONFIDENCE_SPAN / 2)).clip(min=0)
        best = np.nan_to_num(excess).max()
        self.weights = np.nan_to_num(excess / best, nan=_UNTRIED_WEIGHT) if best else np.ones(len(VOTERS))

    def _reliability(self, evidence: Evidence, source: str, weights: ReliabilityWeights) -> float:
        log_odds = self._sizes.log_odds(evidence.scores, source)
        if not (voted := log_odds != 0).any():
            return np.nan
        alone = Predictions(log_odds[voted], evidence.truth[voted], evidence.weights[voted])
        return weights.reliability(alone.hits.mean(), alone.hits.std(), alone.ece())

    def votes(self, scores: np.ndarray, weighted: bool) -> np.ndarray:
        """For each pair and voter: its votes, negative for Y → X, and none if it abstains."""
        sizes = [np.floor(_MOST_VOTES * expit(np.abs(scores[:, COLUMN[MODEL]])))]
        sizes += [np.ceil(_MOST_VOTES * self._sizes.percentile(scores, name)) for name in PAPER_SCORES]
        counts = np.round(np.column_stack(sizes) * (self.weights if weighted else 1)).clip(min=1)
        return (counts * np.sign(scores[:, _COLUMNS])).astype(int)

    def consensus(self, scores: np.ndarray, weighted: bool) -> np.ndarray:
        return np.array([_consensus(*tally(votes)) for votes in self.votes(scores, weighted).tolist()])

    def average(self, scores: np.ndarray, weighted: bool) -> np.ndarray:
        leanings = np.tanh(np.column_stack([self._sizes.log_odds(scores, name) for name in VOTERS]) / 2)
        weights = (leanings != 0) * (self.weights if weighted else 1)
        return 2 * np.arctanh((leanings * weights).sum(axis=1) / (weights.sum(axis=1) + 1e-9))


def majority(scores: np.ndarray) -> np.ndarray:
    voters = scores[:, _COLUMNS]
    return np.log1p((voters > 0).sum(axis=1)) - np.log1p((voters < 0).sum(axis=1))


def tally(votes: list[int]) -> tuple[int, int]:
    return sum(vote for vote in votes if vote > 0), -sum(vote for vote in votes if vote < 0)


def resampled_votes(ahead: int, behind: int) -> np.ndarray:
    """The votes for X → Y in each resample of the pool. A swapped pair gets the mirror image of the same draws."""
    total, most = ahead + behind, max(ahead, behind)
    draws = np.random.default_rng([total, most]).binomial(total, most / max(total, 1), RESAMPLES)
    return draws if ahead >= behind else total - draws


@cache
def _consensus(ahead: int, behind: int) -> float:
    """The log-odds of winning a resample. One more win is given to each side, so that unanimity stays finite."""
    if ahead == behind:
        return 0.0
    wins = (1 + np.sign(2 * resampled_votes(ahead, behind) - ahead - behind)).sum() / 2
    return float(np.log1p(wins) - np.log1p(RESAMPLES - wins))
