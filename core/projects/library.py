"""The user's projects: one file each, in one folder."""

import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from ..data import Knowledge, Table
from ..errors import InputError
from ..graph import Graph
from ..jobs import running_job
from ..paths import own, read_file
from ..saving import saving, write_file, writing_in
from .database import initialise, verify
from .project import Project

SUFFIX = ".causalfusion"
MAX_PROJECT_MEGABYTES = 1000


@dataclass(frozen=True)
class Entry:
    id: str
    name: str
    modified: datetime
    variables: int = 0
    edges: int = 0
    problem: str = ""
    """Why it cannot be opened."""


def _path(project_id: str) -> Path:
    path = own("projects") / f"{project_id}{SUFFIX}"
    if not re.fullmatch(r"\w[\w .()-]{0,150}", project_id) or not path.is_file():
        raise InputError("There is no such project among yours. It may have been deleted; open another one.")
    return path


def _new_path() -> Path:
    return own("projects") / f"{secrets.token_hex(6)}{SUFFIX}"


def create_project(
    name: str, table: Table, source: bytes, knowledge: Knowledge | None = None, truth: Graph | None = None
) -> Project:
    with saving(path := _new_path()) as draft:
        initialise(draft)
        project = Project(draft)
        project.rename(name)
        project.set_table(table, source)
        project.set_knowledge(knowledge or Knowledge())
        project.set_truth(truth)
    return open_project(path.stem)


def _read_whole(path: Path) -> Project:
    """Read every part of a file from elsewhere, so that damage is refused now and not met later."""
    verify(path)
    project = Project(path)
    project.verify_cells()
    _ = project.name, project.table, project.source, project.knowledge, project.settings, project.check_settings
    _ = project.truth, project.positions, project.review, [project.review_at(s.number) for s in project.history]
    _ = project.second_table, project.answers, project.board
    for run in project.runs.all():
        project.runs.iterations(run.number)
    return project


def import_project(content: bytes, name: str = "") -> Project:
    """Add a copy of a project file, under another name if one is given. All of it is read before it is let in."""
    with saving(path := _new_path()) as draft:
        draft.write_bytes(content)
        project = _read_whole(draft)
        project.rename(name or project.name)
    return open_project(path.stem)


@contextmanager
def temporary_copy(path: str | Path) -> Iterator[Project]:
    """A project file from anywhere, verified as an import is. The file and the library stay as they are."""
    content = read_file(path, MAX_PROJECT_MEGABYTES * 2**20, "project")
    with TemporaryDirectory(prefix="causalfusion-") as folder:
        copy = Path(folder).resolve() / f"copy{SUFFIX}"
        write_file(copy, content)
        try:
            project = _read_whole(copy)
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
        yield project


def open_project(project_id: str) -> Project:
    path = _path(project_id)
    verify(path)
    project = Project(path)
    project.verify_cells()
    _ = project.review
    return project


def delete_project(project_id: str) -> None:
    if running_job(project_id):
        raise InputError("A run is going on in this project. Cancel it first.")
    with writing_in((path := _path(project_id)).parent):
        path.unlink()


def list_projects() -> list[Entry]:
    """Most recently changed first."""
    entries = []
    for path in own("projects").glob(f"*{SUFFIX}"):
        try:
            modified = datetime.fromtimestamp(path.stat().st_mtime).astimezone()
        except OSError:
            continue  # deleted meanwhile
        try:
            verify(path, thorough=False)
            project = Project(path)
            review = project.review
            entries.append(Entry(path.stem, project.name, modified, len(review.variables), review.graph.edge_count))
        except InputError as error:
            entries.append(Entry(path.stem, path.name, modified, problem=str(error)))
    return sorted(entries, key=lambda entry: entry.modified, reverse=True)
