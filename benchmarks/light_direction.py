"""Whether Direction is as sure as it is right with the light adviser: python -m benchmarks.light_direction

The pairs are model-written, in businesses that the adviser's examples do not cover, and their rows are simulated. Each
line is ``cause: description > effect: description``. The held-out ones were written after every setting was fixed.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from core import direction
from core.direction import Findings, Pair
from core.direction.scores import Scores
from core.llm.light.model import LightModel
from core.progress import Watcher

from .direction_simulated import HEADER, business_edges, found_in, report

_PAIRS = Path(__file__).with_name("business_pairs")
_FAMILIES, _ROWS = ("messy", "linear", "categorical"), 1000
"""Those that are hardest for the data, as real pairs are."""


def _pairs(name: str) -> Iterator[Pair]:
    text = (_PAIRS / f"{name}.txt").read_text(encoding="utf-8")
    lines = re.findall(r"^(\w+): (.+) > (\w+): (.+)$", text, re.MULTILINE)
    for number, (cause, about_cause, effect, about_effect) in enumerate(lines):
        pair = direction.simulate_pair(_FAMILIES[number % len(_FAMILIES)], _ROWS, np.random.default_rng(number))
        context = f"{cause}: {about_cause}\n{effect}: {about_effect}"
        yield Pair(replace(pair.x, name=cause), replace(pair.y, name=effect), context)


def _sets() -> Iterator[tuple[str, list[Findings]]]:
    described = [found_in(pair) for pair in _pairs("held_out")]
    named = [replace(each, pair=replace(each.pair, context="")) for each in described]
    for given, findings in (("described", described), ("names alone", named)):
        yield f"Held-out pairs, {given}", findings
        yield f"Held-out pairs, {given}, the data abstaining", [Findings(each.pair, Scores({}, 0)) for each in findings]
    yield "Development pairs, described", [found_in(pair) for pair in _pairs("development")]
    yield from ((f"Edges of {title}", findings) for title, findings in business_edges())


def main() -> None:
    model = LightModel()
    print(HEADER)
    for title, findings in _sets():
        report(
            title, [direction.consult(each, model, Watcher()) for each in findings], direction.calibration_for(model)
        )


if __name__ == "__main__":
    main()
