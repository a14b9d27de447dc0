"""An answer over time, from the saved project to the report, the script, the command and the API."""

import runpy
import shlex

import networkx as nx
import pytest

import causalfusion
from benchmarks.systems.over_time import Rollout
from core.answers import EffectQuestion, Intervention, WhatIfQuestion
from core.data import ReadOptions
from core.graph import Graph, write_graph
from core.projects import import_project, start_from_question
from core.report import gather, report_html
from core.report.reproducing import GRAPH_FILE, commands
from tests.answers.timed import drawn, shop
from tests.report.cases import answered, project_of
from tests.report.test_script import saved
from tests.support import command

QUESTION = EffectQuestion("ads", "sales", horizon=3)


@pytest.fixture
def project():
    return project_of(shop(), Graph(lagged=(("ads", "sales", 2),)), ReadOptions(time="week"))


def test_the_answers_travel_with_the_project_and_their_curves_are_in_the_report(project):
    answered(project, QUESTION)
    answered(project, WhatIfQuestion("sales", (Intervention("ads", 1, "shift"),), sustained=False))
    copy = import_project(project.to_bytes(), "copy.causalfusion")
    assert copy.answers == project.answers and len(copy.answers) == 2
    assert report_html(gather(copy)).count("Changed for one period.") == 2


def test_a_rollout_is_answered_from_the_question_alone():
    sample = drawn(Rollout(24, 40, 25))
    project = project_of(sample.table.frame, options=ReadOptions(time="when", unit="store"))
    start_from_question(project, "x", "y", (), False)
    assert answered(project, EffectQuestion("x", "y")).effect.estimate == pytest.approx(sample.effect, abs=0.6)
    html = report_html(gather(project))
    assert 'class="before"' in html and "Earlier trends" in html


def test_the_reports_command_and_the_api_repeat_the_answer(project, tmp_path, monkeypatch):
    found = answered(project, QUESTION)
    monkeypatch.chdir(tmp_path)
    shop().to_csv("made.csv", index=False)
    (tmp_path / GRAPH_FILE).write_bytes(write_graph(project.review.graph, "json").content)
    call = shlex.split(commands(gather(project))[-1])[1:]
    again = command(*call, "--json").json
    assert again["effect"] == found.effect.estimate == again["over_time"]["total"]["effect"]
    assert "Changed for one period, by weeks" in command(*call).out
    graph = nx.DiGraph(lagged_edges=[("ads", "sales", 2)])
    ours = causalfusion.effect(shop(), graph, "ads", "sales", time="week", horizon=3)
    assert ours.estimate == pytest.approx(again["effect"]) and ours.over_time["total"]["lag"] == 3
    assert {"ads", "Trend", "Season"} < set(causalfusion.explain(shop(), graph, "sales", time="week").index)


@pytest.mark.slow
def test_the_script_says_that_it_does_not_rebuild_it(project, tmp_path, capsys):
    found = answered(project, QUESTION)
    runpy.run_path(saved(project, tmp_path))["main"]([])
    out = capsys.readouterr().out
    assert "Not rebuilt" in out and found.headline in out and "('ads', 'sales', 2)" in out and "DoWhy: " not in out
