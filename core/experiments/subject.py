"""The table that an experiment runs on, with its knowledge, rules and true graph."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..data import Knowledge
from ..discovery import CausalOrder, Task, assemble_task
from ..errors import InputError
from ..examples import EXAMPLES, load_example
from ..falsification import CheckSettings
from ..graph import Graph, read_graph
from ..wording import did_you_mean, listed


@dataclass(frozen=True)
class Subject:
    title: str
    task: Task
    """Its settings are replaced by the plan's."""
    truth: Graph | None = None
    """No method is shown it."""
    checks: CheckSettings = field(default_factory=CheckSettings)
    notes: tuple[str, ...] = ()

    def without_knowledge(self) -> "Subject":
        task = replace(self.task, knowledge=Knowledge(), expert_notes=(), order=CausalOrder())
        return replace(self, task=task, notes=(*self.notes, "The domain knowledge was withheld."))


def example_subject(key: str) -> Subject:
    loaded, example = load_example(key), next(example for example in EXAMPLES if example.key == key)
    table = loaded.table.select(loaded.table.usable)
    task = assemble_task(table, table.names, loaded.knowledge)
    return Subject(example.title, task, loaded.truth, notes=(example.credit,))


def read_truth(source: str | Path | bytes, name: str, columns: Sequence[str]) -> Graph:
    """A true graph from a file. Each of its names must be one of the table's ``columns``, or be marked unmeasured."""
    file = read_graph(source, name)
    if file.format == "knowledge":
        raise InputError(f"{name} holds rules, not a graph. Give the true graph, such as a CSV headed cause,effect.")
    for stranger in sorted(set(file.graph.nodes).difference(columns, file.graph.latent)):
        raise InputError(
            f"{name} names '{stranger}', which is not a column of the table. {did_you_mean(stranger, columns)}"
        )
    return file.graph


def with_own_order_only(subject: Subject) -> Subject:
    """A model's earlier proposal is left out: every model under test would be credited with it, and none asked."""
    order = subject.task.order
    if not order.stages:
        return subject
    if not order.adviser:
        return replace(subject, notes=(*subject.notes, "Every run is given your order of the variables."))
    note = f"The order that {order.adviser} proposed is not used: each run works out its own."
    return replace(subject, task=replace(subject.task, order=CausalOrder()), notes=(*subject.notes, note))


def with_truth_fitted(subject: Subject) -> Subject:
    """The true graph on exactly the variables that are analysed, with notes on what that changed."""
    if subject.truth is None:
        return subject
    names, known = set(subject.task.table.names), set(subject.truth.nodes)
    if len(names & known) < 2:
        raise InputError("The true graph names fewer than two of the variables analysed. Choose another graph.")
    notes = list(subject.notes)
    if unused := sorted(known - names):
        notes.append(f"The true graph's edges at {listed(unused)} are not counted: no method sees those variables.")
    if unnamed := sorted(names - known):
        notes.append(f"The true graph does not name {listed(unnamed)}, so any edge there counts as an error.")
    return replace(subject, truth=subject.truth.among(names), notes=tuple(notes))
