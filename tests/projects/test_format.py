"""A file saved in each released format must keep opening whole. Never remake a fixture; add the next one beside it."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from core.data import Knowledge, read_table
from core.discovery import Iteration, Method, Settings
from core.falsification import CheckSettings
from core.projects import Review, Run, RunStatus, import_project, start_run
from core.projects.database import from_json, to_json
from core.projects.tables import TableRecord

VERSION_1 = Path(__file__).with_name("version_1.causalfusion")


@pytest.fixture
def project():
    return import_project(VERSION_1.read_bytes())


def test_a_version_1_file_opens_whole(project):
    table, review = project.table, project.review
    assert (project.name, project.positions) == ("Shop funnel", {"ads": (10, 20)})
    assert (table.column("ads").missing, table.column("size").levels) == (1, ("small", "medium", "large"))
    assert read_table(project.source, table.name, table.reading.options).rows == table.rows
    assert project.knowledge.describe(["ads", "carts"]) == {"ads": "money spent on adverts", "carts": "baskets filled"}
    assert (project.settings.method, project.settings.keep, project.check_settings.effect_floor) == (
        Method.PAPER,
        2,
        0.15,
    )
    assert review.graph.edges == project.truth.edges and review.graph.bidirected == (("carts", "revenue"),)
    assert (review.rules.required, len(review.rules.forbidden), len(review.rules.tiers)) == ((("ads", "visits"),), 2, 2)
    assert review.note(("ads", "visits")) == "Seen in a trial."

    finished, failed = project.runs.all()
    assert (finished.status, failed.status, len(failed.unused_calls)) == (RunStatus.FINISHED, RunStatus.FAILED, 3)
    last = project.runs.iterations(1)[-1]
    assert last.analysis == "A scripted analysis." and last.report.benchmark.permutations == 120
    assert "money spent on adverts" in last.calls[0].messages[0].content


def test_work_goes_on_in_a_version_1_file(project):
    project.redo()
    assert not project.review.graph.adjacent("carts", "orders")
    project.set_settings(Settings(Method.DATA))
    assert start_run(project, None).wait(60)
    assert project.runs.all()[-1].status is RunStatus.FINISHED


def holds(new, old):
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize(
    ("kind", "query"),
    [
        (Review, "SELECT review FROM steps"),
        (Run, "SELECT run FROM runs"),
        (Iteration, "SELECT iteration FROM iterations"),
        (TableRecord, "SELECT value FROM parts WHERE name = 'table'"),
        (Knowledge, "SELECT value FROM parts WHERE name = 'knowledge'"),
        (CheckSettings, "SELECT value FROM parts WHERE name = 'check_settings'"),
    ],
)
def test_no_stored_field_is_dropped_on_reading(project, kind, query):
    with closing(sqlite3.connect(project.path)) as database:
        stored = [text for (text,) in database.execute(query)]
    assert stored
    for text in stored:
        assert holds(json.loads(to_json(kind, from_json(kind, text))), json.loads(text))
