"""Remake assets/calibration/edges.json: python -m benchmarks.labelled_edges FOLDER [--advisers light local]

FOLDER holds tiered, graphs, networks and tuebingen. Each edge that the data draw alone, and whose direction is known,
is kept with its features and each adviser's vote. No name or row is kept.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from pydantic import TypeAdapter

from core.data import Knowledge, table_from_frame
from core.direction import read_index
from core.discovery import Task
from core.discovery.advisers import PairAdviser, RankAdviser
from core.discovery.data_evidence import FEATURES
from core.discovery.drafting import Drafter
from core.discovery.edge_calibration import LABELLED_EDGES, AdviceKind, EdgeCalibration, LabelledEdge
from core.discovery.knowledge import KnowledgeReader
from core.discovery.prompt_builder import PromptBuilder
from core.discovery.questions import Questions
from core.discovery.records import SearchState
from core.falsification import Falsifier
from core.graph import Edge, Graph
from core.llm import Model, ModelChoice, ModelClient, Ranker, open_model
from core.progress import Watcher
from core.stats import one_blas_thread

from .known_tables import KnownTable, known_tables, ordered_pairs
from .systems import DEVELOPMENT
from .systems.hard import hard_system

_HARD_SYSTEMS = 120
_SIMULATED = ("microservices", "online_shop")
"""Of the public sets with a known graph, those that their authors simulated."""


def _tables(folder: Path) -> Iterator[tuple[str, KnownTable]]:
    for known in (*known_tables(folder / "tiered"), *known_tables(folder / "graphs")):
        yield "clean" if known.name in _SIMULATED else "real", known
    yield from (("networks", known) for known in known_tables(folder / "networks"))
    for case in DEVELOPMENT:
        yield "clean", KnownTable(case.name, case.table(), Knowledge(case.context), ordered_pairs(case.system.graph))
    for labelled in read_index(folder / "tuebingen"):
        pair = labelled.load()
        table = table_from_frame(pd.DataFrame({"x": pair.x.values, "y": pair.y.values}))
        truth = Graph(edges=(("x", "y") if labelled.x_causes_y else ("y", "x"),))
        if len(table.usable) == 2:
            yield "pairs", KnownTable(f"pairs {labelled.group}", table, Knowledge(), ordered_pairs(truth))
    for seed in range(_HARD_SYSTEMS):
        table, truth = hard_system(seed)
        yield "hard", KnownTable(table.name, table, Knowledge(), ordered_pairs(truth))


def _votes(task: Task, model: Model, edges: list[Edge]) -> tuple[AdviceKind, dict[Edge, float | None]]:
    watcher = Watcher()
    if isinstance(model, Ranker):
        kind, votes = AdviceKind.LIGHT, RankAdviser(model, task, watcher).votes(SearchState(), edges)
    else:
        questions = Questions(PromptBuilder(task, model), KnowledgeReader(task), ModelClient(model, watcher), watcher)
        kind, votes = AdviceKind.PAIRS, PairAdviser(questions).votes(SearchState(), edges)
    return kind, {vote.pair: vote.probability for vote in votes}


def _labelled(family: str, known: KnownTable, models: list[Model]) -> Iterator[LabelledEdge]:
    task = Task(known.table, known.knowledge)
    unfitted = EdgeCalibration([LabelledEdge("", "", (0.0,) * len(FEATURES), {})])
    drafter = Drafter(task, Falsifier(known.table), unfitted, Watcher())
    edges = sorted(edge for edge in known.ordered if drafter.own_graph.adjacent(*edge))
    votes = dict(_votes(task, model, edges) for model in models if known.knowledge.text)
    for edge in edges:
        given = {kind: round(vote, 4) for kind in votes if (vote := votes[kind][edge]) is not None}
        yield LabelledEdge(known.name, family, tuple(drafter.features(edge).tolist()), given)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--advisers", nargs="*", default=["light", "local"])
    arguments = parser.parse_args()
    models = [model for name in arguments.advisers if (model := open_model(ModelChoice(name), may_download=True))]
    with one_blas_thread():
        edges = [edge for family, known in _tables(arguments.folder) for edge in _labelled(family, known, models)]
    LABELLED_EDGES.write_bytes(TypeAdapter(list[LabelledEdge]).dump_json(edges).replace(b"},{", b"},\n{") + b"\n")
    fitted = EdgeCalibration(edges)
    print(len(edges), "edges.", dict(zip(FEATURES, fitted.data_weights.tolist(), strict=True)), fitted.advice_weights)


if __name__ == "__main__":
    main()
