"""Score the light adviser on domains that it was not fitted to; with --write, fit the shipped head too.

python -m benchmarks.light_adviser [--write]
"""

import argparse
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import psutil
from scipy.optimize import minimize_scalar
from scipy.special import expit

from core.llm.light.encoder import Encoder, load_encoder
from core.llm.light.head import SHIPPED_HEAD, Embed, Head
from core.llm.light.model import LightModel, precedence_by
from core.llm.light.reading import Reader
from core.progress import Watcher

from .light_tables import LabelledTable, labelled_tables
from .light_training import fit_head, lexicon_of

_FOLDS, _NETWORKS = 5, 4
_GIVEN = ("Names alone", "One of the two described", "Both described")


@dataclass(frozen=True)
class HeldOutPairs:
    """The pairs that the labels order, each scored by a head that never saw its domain."""

    margins: np.ndarray
    """Log-odds with no temperature, signed so that positive is right."""
    gaps: np.ndarray
    """How many stages apart."""
    folds: np.ndarray

    def temperature(self, without_fold: int = -1) -> float:
        margins = self.margins[self.folds != without_fold]
        return float(minimize_scalar(lambda t: np.logaddexp(0, -margins / t).mean(), bounds=(0.2, 10)).x)

    def calibrated(self) -> np.ndarray:
        """Each fold by the temperature of the others."""
        return self.margins / np.array([self.temperature(fold) for fold in np.unique(self.folds)])[self.folds]


def remembering(encoder: Encoder) -> Embed:
    known: dict[str, np.ndarray] = {}

    def embed(texts: Sequence[str]) -> np.ndarray:
        new = sorted(set(texts) - known.keys())
        known.update(zip(new, encoder.embed(new, Watcher()), strict=True))
        return np.array([known[text] for text in texts])

    return embed


def held_out(
    tables: Sequence[LabelledTable], fold_of: np.ndarray, encoder: Encoder, embed: Embed
) -> list[HeldOutPairs]:
    """For pairs with no description, one and two. Even the lexicon is made without the held-out domains."""
    found: list[list[tuple[float, int, int]]] = [[], [], []]
    for fold in np.unique(fold_of):
        rest = [table for table, own in zip(tables, fold_of, strict=True) if own != fold]
        head = fit_head(rest, embed, lexicon_of(rest, encoder.vocabulary), _NETWORKS)
        reader = Reader(encoder.vocabulary, head.lexicon)
        for table in (table for table, own in zip(tables, fold_of, strict=True) if own == fold):
            for count, margin, gap in _scored(table, head, reader, embed):
                found[count].append((margin, gap, fold))
    return [HeldOutPairs(*map(np.array, zip(*rows, strict=True))) for rows in found]


def _scored(table: LabelledTable, head: Head, reader: Reader, embed: Embed) -> list[tuple[int, float, int]]:
    """Each ordered pair's number of descriptions, log-odds and gap: with none, every other one, and all given."""
    stages, places, rows = np.array(table.stages), np.arange(len(table.stages)), []
    for count, given in enumerate((places < 0, places % 2 == 0, places >= 0)):
        variables = [(name, about * int(shown)) for (name, about), shown in zip(table.variables, given, strict=True)]
        log_odds, gaps = precedence_by(head, reader.read(variables), embed), stages - stages[:, None]
        wanted = (gaps > 0) & (given[:, None].astype(int) + given == count)
        rows += [(count, margin, gap) for margin, gap in zip(log_odds[wanted], gaps[wanted], strict=True)]
    return rows


def _report(title: str, margins: np.ndarray) -> None:
    voted, sure = margins[margins != 0], margins[expit(abs(margins)) >= 0.9]
    figures = (
        np.mean(margins == 0),
        np.mean(voted > 0),
        expit(abs(voted)).mean(),
        np.mean(expit(-margins) ** 2),
        len(sure) / len(margins),
        np.mean(sure > 0),
    )
    print(f"| {title} | {len(margins):,} |", " | ".join(f"{figure:.3f}" for figure in figures), "|")


def _speed(tables: Sequence[LabelledTable]) -> None:
    def seconds(variables: Sequence[tuple[str, str]]) -> float:
        started = time.process_time()
        LightModel().precedence(variables, Watcher())
        return time.process_time() - started

    before = psutil.Process().memory_info().rss
    first, usual = seconds(tables[0].variables), np.median([seconds(table.variables) for table in tables[1:21]])
    wide = seconds([variable for table in tables[:20] for variable in table.variables][:100])
    grown = (psutil.Process().memory_info().rss - before) / 1e9
    print(f"The first table: {first:.2f} s. Others: {usual:.2f} s. 100 columns: {wide:.2f} s. Memory: {grown:.2f} GB.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="then run benchmarks.direction_tuebingen --light")
    write, tables = parser.parse_args().write, labelled_tables()
    if not write:
        _speed(tables)
    encoder = load_encoder(Watcher())
    embed = remembering(encoder)
    by_domain = np.random.default_rng(0).permutation(len(tables)) % _FOLDS
    by_field = np.unique([table.field for table in tables], return_inverse=True)[1]
    print(f"{len(tables)} tables, {sum(len(table.stages) for table in tables):,} columns")
    print("| Held out | Given | Pairs | Abstains | Accuracy | Confidence | Brier | At 90% or more | Right there |")
    print("| --- " * 9 + "|")
    for split, fold_of in (("Domains", by_domain), ("Fields", by_field)):
        scored = held_out(tables, fold_of, encoder, embed)
        for title, pairs in zip(_GIVEN, scored, strict=True):
            _report(f"{split} | {title}", pairs.calibrated())
        _report(f"{split} | {_GIVEN[-1]}, one stage apart", scored[-1].calibrated()[scored[-1].gaps == 1])
    if write:  # with the temperatures of the harder split: a user's table is unlike any of these
        head = fit_head(tables, embed, lexicon_of(tables, encoder.vocabulary), _NETWORKS)
        replace(head, temperatures=np.array([pairs.temperature() for pairs in scored])).save(SHIPPED_HEAD)


if __name__ == "__main__":
    main()
