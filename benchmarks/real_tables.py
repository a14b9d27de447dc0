"""Edges that point backwards on real tables: python -m benchmarks.real_tables FOLDER [--model M | --adviser ACCURACY]

FOLDER holds one folder a table, with data.csv, knowledge.md and tiers.csv. An edge into an earlier tier is backward;
edges within a tier are not scored. Each table's probabilities come from a calibration fitted without that table.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from causalfusion._commands.model_flags import add_model_flags, open_chosen_model
from core.discovery import Discovery, Settings, assemble_task
from core.discovery.edge_calibration import shipped_calibration
from core.falsification import Falsifier
from core.llm import Model, Usage

from .bad_models import knowing
from .known_tables import KnownTable, known_tables

_SURE = 0.9


def _scored_edges(known: KnownTable, model: Model | None, settings: Settings) -> tuple[list[tuple[float, bool]], int]:
    """For each edge between tiers, its probability and whether it is right; and the tokens that the model read."""
    task = assemble_task(known.table, known.table.names, known.knowledge, settings=settings)
    run = Discovery(task, Falsifier(known.table), model, calibration=shipped_calibration().without(known.name))
    across = [item for item in run.run().evidence if {item.edge, item.edge[::-1]} & known.ordered]
    usage = Usage.of([call for iteration in run.history for call in iteration.calls])
    return [(item.direction or 0.0, item.edge in known.ordered) for item in across], usage.prompt_tokens


def _figures(edges: list[tuple[float, bool]], tokens: int) -> dict[str, float | None]:
    stated, right = np.reshape(edges, (-1, 2)).T
    return {
        "across": len(edges),
        "backward": int(len(edges) - right.sum()),
        "brier": round(float(np.mean((stated - right) ** 2)), 3) if edges else None,
        "confidence": round(float(stated.mean()), 3) if edges else None,
        "sure": int((stated >= _SURE).sum()),
        "sure_and_right": int(right[stated >= _SURE].sum()),
        "tokens_read": tokens,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    add_model_flags(parser)
    parser.add_argument("--adviser", type=float, metavar="ACCURACY", help="a simulated adviser that knows the tiers")
    parser.add_argument("--analysis", action="store_true", help="let the model write its prose, which turns no edge")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    settings = Settings(permutations=0, resamples=0, analysis=arguments.analysis, seed=arguments.seed)
    model, found = open_chosen_model(arguments) if arguments.adviser is None else None, {}
    for known in known_tables(arguments.folder):
        adviser = model if arguments.adviser is None else knowing(known.ordered, arguments.adviser, arguments.seed)
        found[known.name] = _scored_edges(known, adviser, settings)
    tables = {name: _figures(*result) for name, result in found.items()}
    total = _figures([edge for edges, _ in found.values() for edge in edges], sum(read for _, read in found.values()))
    if arguments.json:
        print(json.dumps({**total, "tables": tables}))
        return
    print(f"| Table | {' | '.join(total)} |\n" + "| --- " * (len(total) + 1) + "|")
    for name, figures in (*tables.items(), ("**All**", total)):
        print(f"| {name} | {' | '.join(map(str, figures.values()))} |")


if __name__ == "__main__":
    main()
