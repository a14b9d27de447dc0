"""Whether Direction is as sure as it is right with the light adviser: python -m benchmarks.light_direction

The pairs are model-written, after the adviser's settings were fixed, in businesses that its examples do not cover.
Each line of their file is ``cause: description > effect: description``. Their rows are simulated.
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

_PAIRS = Path(__file__).with_name("light_business_pairs.txt")
_FAMILIES, _ROWS = ("messy", "linear", "categorical"), 1000
"""Those that are hardest for the data, as real pairs are."""


def _fresh_pairs() -> Iterator[Pair]:
    lines = re.findall(r"^(\w+): (.+) > (\w+): (.+)$", _PAIRS.read_text(encoding="utf-8"), re.MULTILINE)
    for number, (cause, about_cause, effect, about_effect) in enumerate(lines):
        pair = direction.simulate_pair(_FAMILIES[number % len(_FAMILIES)], _ROWS, np.random.default_rng(number))
        context = f"{cause}: {about_cause}\n{effect}: {about_effect}"
        yield Pair(replace(pair.x, name=cause), replace(pair.y, name=effect), context)


def main() -> None:
    model, described = LightModel(), [found_in(pair) for pair in _fresh_pairs()]
    named = [replace(each, pair=replace(each.pair, context="")) for each in described]
    sets = {
        "Fresh pairs, described": described,
        "Fresh pairs, names alone": named,
        "Fresh pairs, described, the data abstaining": [Findings(each.pair, Scores({}, 0)) for each in described],
        "Fresh pairs, names alone, the data abstaining": [Findings(each.pair, Scores({}, 0)) for each in named],
        **{f"Edges of {title}": findings for title, findings in business_edges()},
    }
    print(HEADER)
    report("Fresh pairs, data only", described, direction.calibration_for(None))
    for title, findings in sets.items():
        asked = [direction.consult(each, model, Watcher()) for each in findings]
        report(title, asked, direction.calibration_for(model))


if __name__ == "__main__":
    main()
