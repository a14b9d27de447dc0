"""Real runs on the examples, recorded so that they can be watched with no model.

A recording holds the rows and the knowledge that its run was given. Simulating the rows again could round differently
on another machine, and the stored results would then describe a table that nobody has.
"""

import gzip
import zlib
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from ..data import Knowledge, ReadOptions, Table, read_table
from ..discovery import Discovery, Iteration, Method, Result, Settings, assemble_task
from ..errors import InputError
from ..falsification import CheckSettings, Falsifier
from ..graph import Graph
from ..llm import Call, Model
from ..paths import ASSETS
from ..progress import Watcher
from ..saving import write_file
from .catalogue import Example, load_example

RECORDINGS = ASSETS / "recordings"


@dataclass(frozen=True)
class ExampleFiles:
    """An example as if it had been uploaded."""

    name: str
    csv: str
    options: ReadOptions
    credit: str
    knowledge: Knowledge
    truth: Graph | None

    def read(self) -> Table:
        table = read_table(self.csv.encode(), self.name, self.options)
        return replace(table, notes=(self.credit, *table.notes))


@dataclass(frozen=True)
class Recording:
    key: str
    """The example's."""
    model: str
    started: datetime
    command: str
    """It makes the recording again."""
    given: ExampleFiles
    settings: Settings
    check_settings: CheckSettings
    iterations: tuple[Iteration, ...]
    result: Result
    unused_calls: tuple[Call, ...] = ()


def example_files(example: Example) -> ExampleFiles:
    loaded = load_example(example.key)
    # A CSV file cannot hold the order of a column's levels.
    levels = {column.name: column.levels for column in loaded.table.columns if column.kind == "ordinal"}
    return ExampleFiles(
        loaded.table.name,
        loaded.csv.decode(),
        replace(example.roles, levels=levels),
        example.credit,
        loaded.knowledge,
        loaded.truth,
    )


def record(example: Example, model: Model, command: str, watcher: Watcher | None = None) -> Recording:
    """Run `fusion` as the Discover page would on the freshly opened example."""
    given, started = example_files(example), datetime.now(UTC)
    table, settings, checks = given.read(), Settings(Method.FUSION), CheckSettings()
    task = assemble_task(table, sorted(table.usable), given.knowledge, settings=settings)
    discovery = Discovery(task, Falsifier(table, checks), model, watcher)
    discovery.run()
    result, iterations, unused = discovery.result, tuple(discovery.history), discovery.take_calls()
    return Recording(example.key, model.name, started, command, given, settings, checks, iterations, result, unused)


def _path(key: str, folder: Path | None) -> Path:
    return (folder or RECORDINGS) / f"{key}.json.gz"


def save_recording(recording: Recording, folder: Path | None = None) -> Path:
    path = _path(recording.key, folder)
    write_file(path, gzip.compress(TypeAdapter(Recording).dump_json(recording), mtime=0))
    return path


def has_recording(example: Example) -> bool:
    return _path(example.key, None).is_file()


def load_recording(example: Example, folder: Path | None = None) -> Recording:
    try:
        return TypeAdapter(Recording).validate_json(gzip.decompress(_path(example.key, folder).read_bytes()))
    except (OSError, EOFError, zlib.error, ValidationError) as error:
        raise InputError(
            f"The recording of {example.title} is missing or damaged. Open the example and run it yourself, "
            "or install CausalFusion again."
        ) from error
