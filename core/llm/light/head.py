"""From the encoder's vectors to the log-odds that one variable comes before another.

A small network and a weight for each familiar word give every variable a score of earliness. The log-odds are the
difference of two scores, over a temperature. ``benchmarks.light_adviser`` fits them all.
"""

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from ...paths import ASSETS
from .reading import Reading

SHIPPED_HEAD = ASSETS / "light" / "head.npz"
Embed = Callable[[Sequence[str]], np.ndarray]


@dataclass(frozen=True, eq=False)
class Features:
    """A row for each variable."""

    vectors: np.ndarray
    """Of the name, of the description, and of both together."""
    terms: Sequence[Sequence[str]]
    described: np.ndarray


def features_of(readings: Sequence[Reading], embed: Embed) -> Features:
    texts = [text for r in readings for text in (r.name, r.description or r.name, r.whole)]
    described = np.array([bool(reading.description) for reading in readings])
    terms = [re.findall(r"\w+|[%/]", reading.whole) for reading in readings]
    return Features(embed(texts).reshape(len(readings), -1), terms, described)


def term_matrix(terms: Sequence[Sequence[str]], places: dict[str, int]) -> csr_array:
    """Which of the known terms each variable has."""
    rows = [sorted({places[term] for term in own if term in places}) for own in terms]
    columns, ends = [place for row in rows for place in row], np.cumsum([0, *map(len, rows)])
    return csr_array((np.ones(len(columns), np.float32), columns, ends), shape=(len(rows), len(places)))


@dataclass(frozen=True, eq=False)
class Head:
    hidden: np.ndarray
    bias: np.ndarray
    output: np.ndarray
    terms: tuple[str, ...]
    term_scores: np.ndarray
    temperatures: np.ndarray
    """For a pair with no description, with one, and with two."""
    lexicon: frozenset[str]
    """The words of its examples that `Reader` would not know otherwise."""

    def log_odds(self, features: Features) -> np.ndarray:
        scores = np.maximum(features.vectors @ self.hidden + self.bias, 0) @ self.output
        scores += term_matrix(features.terms, self._places) @ self.term_scores
        described = features.described.astype(int)
        found = (scores[:, None] - scores) / self.temperatures[described[:, None] + described]
        return found.round(4)  # so that it is exactly 0 between variables that read alike

    @cached_property
    def _places(self) -> dict[str, int]:
        return {term: place for place, term in enumerate(self.terms)}

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            hidden=self.hidden.astype(np.float16),
            bias=self.bias,
            output=self.output,
            terms=np.array(self.terms),
            term_scores=self.term_scores.astype(np.float16),
            temperatures=self.temperatures,
            lexicon=np.array(sorted(self.lexicon)),
        )


def read_head(path: Path) -> Head:
    with np.load(path, allow_pickle=False) as saved:
        return Head(
            saved["hidden"].astype(np.float32),
            saved["bias"],
            saved["output"],
            tuple(saved["terms"].tolist()),
            saved["term_scores"].astype(np.float32),
            saved["temperatures"],
            frozenset(saved["lexicon"].tolist()),
        )


@cache
def shipped_head() -> Head:
    return read_head(SHIPPED_HEAD)


@cache
def shipped_digest() -> str:
    return hashlib.sha256(SHIPPED_HEAD.read_bytes()).hexdigest()[:16]
