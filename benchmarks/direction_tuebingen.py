"""Print the table of the shipped Tübingen scores; given the pairs' index, remake them first with the built-in model.

python -m benchmarks.direction_tuebingen [INDEX.csv]
"""

import argparse
from dataclasses import replace

from causalfusion._commands.model_flags import console
from core import direction
from core.direction.store import SHIPPED, to_json
from core.llm import ModelChoice, open_model

_CREDIT = (
    "The pairs and their directions are those of Mooij, Peters, Janzing, Zscheischler and Schölkopf (JMLR 17(32), "
    "2016); their names and contexts are model-written. To remake the scores: "
    "python -m benchmarks.direction_tuebingen INDEX.csv"
)


def remake(index: str) -> None:
    pairs, model = direction.read_index(index), open_model(ModelChoice("local"), may_download=True)
    scores = direction.score_pairs(pairs, f"{len(pairs)} Tübingen pairs", model, watcher=console())
    rounded = (replace(p, scores={name: float(f"{s:.5g}") for name, s in p.scores.items()}) for p in scores.pairs)
    content = to_json(replace(scores, pairs=tuple(rounded), credit=_CREDIT))
    SHIPPED.write_bytes(content.replace(b'{"file"', b'\n{"file"') + b"\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", nargs="?")
    if index := parser.parse_args().index:
        remake(index)
    scores = direction.shipped_scores()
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
