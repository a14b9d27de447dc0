"""Print the table of the shipped Tübingen scores; given the pairs' index, remake them first with the built-in model.

python -m benchmarks.direction_tuebingen [INDEX.csv] [--light]

With --light, remake the light adviser's votes on the shipped pairs, and print the table with those.
"""

import argparse
import json
from dataclasses import asdict, replace

from causalfusion._commands.model_flags import console
from core import direction
from core.direction.store import SHIPPED, SHIPPED_LIGHT_VOTES, ShippedVotes, to_json
from core.llm import ModelChoice, open_model
from core.llm.light.model import LightModel

_CREDIT = (
    "The pairs and their directions are those of Mooij, Peters, Janzing, Zscheischler and Schölkopf (JMLR 17(32), "
    "2016); their names and contexts are model-written. To remake the scores: "
    "python -m benchmarks.direction_tuebingen INDEX.csv"
)
_LIGHT_STEEPEST = 1.0
"""Its log-odds are calibrated already, on harder pairs than these. They may be weakened here, and never sharpened."""


def remake(index: str) -> None:
    pairs, model = direction.read_index(index), open_model(ModelChoice("local"), may_download=True)
    scores = direction.score_pairs(pairs, f"{len(pairs)} Tübingen pairs", model, watcher=console())
    rounded = (replace(p, scores={name: float(f"{s:.5g}") for name, s in p.scores.items()}) for p in scores.pairs)
    content = to_json(replace(scores, pairs=tuple(rounded), credit=_CREDIT))
    SHIPPED.write_bytes(content.replace(b'{"file"', b'\n{"file"') + b"\n")


def remake_light() -> None:
    scores = direction.with_votes_of(LightModel(), direction.shipped_scores())
    votes = {p.file: round(p.scores[direction.MODEL], 4) for p in scores.pairs if direction.MODEL in p.scores}
    credit = (
        "The light adviser was not fitted to these pairs, though its model-labelled examples hold similar names. It "
        "finds them easier than business pairs, so the default variant is not allowed to make its votes surer. "
        f"{_CREDIT.removesuffix('INDEX.csv')}--light"
    )
    shipped = asdict(ShippedVotes(scores.model, scores.model_key, credit, _LIGHT_STEEPEST, votes))
    SHIPPED_LIGHT_VOTES.write_text(json.dumps(shipped, ensure_ascii=False, indent=0) + "\n", "utf-8", newline="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", nargs="?")
    parser.add_argument("--light", action="store_true")
    arguments = parser.parse_args()
    if arguments.index:
        remake(arguments.index)
    if arguments.light:
        remake_light()
    scores = direction.shipped_sets()[arguments.light]
    print("| Variant | Accuracy | Weighted | DECE | DECE if calibrated | Brier | Paper: accuracy, DECE, Brier |")
    print("| --- " * 7 + "|")
    for row in direction.table(scores):
        found = {name: f"{value:.3f}" for name, value in row.metrics.items()}
        for name in ("accuracy", "weighted_accuracy", "brier") if direction.VARIANTS[row.name].scaled else ():
            found[name] += " ({:.2f} to {:.2f})".format(*row.intervals[name])
        chance = "{:.3f} to {:.3f}".format(*row.calibrated_range)
        paper = ", ".join(f"{figure:.3f}" for figure in direction.VARIANTS[row.name].paper or ())
        cells = f"`{row.name}`", found["accuracy"], found["weighted_accuracy"], found["ece"], chance, found["brier"]
        print("|", " | ".join((*cells, paper)), "|")
    for name in (direction.FUSED, direction.FUSED_DATA, direction.FULL_ENSEMBLE):
        print(f"T* of {name}: {direction.evaluate(scores, name).temperature:.2f}")


if __name__ == "__main__":
    main()
