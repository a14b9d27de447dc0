"""Saying what comes first to the command and to the Python API."""

import re

import pandas as pd
import pytest

import causalfusion
from core.discovery import Discovery
from tests.support import CASES, command

TABLE = CASES / "chain.csv"
STAGES = [["revenue"], ["orders", "carts"], ["visits"]]


@pytest.fixture
def tasks(monkeypatch):
    """What each run was given."""
    given, begin = [], Discovery.__init__
    monkeypatch.setattr(Discovery, "__init__", lambda run, task, *rest: given.append(task) or begin(run, task, *rest))
    return given


def assert_as_said(task):
    assert [list(names) for names in task.order.names] == STAGES and task.order.adviser == ""
    assert (task.rules.no_causes, task.computed, task.outcome) == (("revenue",), ("ads",), "visits")


def test_the_flags_reach_the_run(tasks):
    flags = [word for names in STAGES for word in ("--stage", *names)]
    flags += ["--randomised", "revenue", "--computed", " ads", "--outcome", "visits", "--resamples", 0]
    data = command("discover", TABLE, *flags, "--json").json
    assert_as_said(tasks[0])
    assert all(effect != "revenue" for _, effect in data["edges"])
    assert list(map(set, data["stages"])) == list(map(set, STAGES))
    assert ["carts", "visits"] in data["edges"]
    printed = command("discover", TABLE, *flags).out
    assert "What comes first:\n  1. revenue\n  2. carts, orders\n" in printed
    assert re.search(r"carts → visits  \((over )?\d+% this way", printed)


def test_the_keywords_reach_the_run(tasks):
    graph = causalfusion.discover(
        pd.read_csv(TABLE), stages=STAGES, randomised=["revenue"], computed=["ads"], outcome="visits"
    )
    assert_as_said(tasks[0])
    assert graph.in_degree("revenue") == 0 and list(map(set, graph.graph["stages"])) == list(map(set, STAGES))


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--stage adz", "Did you mean 'ads'?"),
        ("--randomised vists", "Did you mean 'visits'?"),
        ("--computed revenu", "Did you mean 'revenue'?"),
        ("--outcome order", "Did you mean 'orders'?"),
        ("--stage ads --stage carts ads", "more than one stage"),
        ("--columns ads visits --outcome carts", "not analysed"),
        ("--randomised ads --computed ads", "cannot be computed from others and have no causes"),
        ("--randomised ads --require visits ads", "ads has no causes"),
    ],
)
def test_bad_flags_are_refused_in_one_line(flags, words):
    ran = command("discover", TABLE, *flags.split())
    assert ran.code == 2 and words in ran.err and ran.err.count("\n") == 1


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"stages": [["adz"]]}, "Did you mean 'ads'"),
        ({"stages": ["ads", "visits"]}, "Expected a list"),
        ({"randomised": "ads"}, "Expected a list"),
        ({"outcome": ["ads"]}, "not a column"),
    ],
)
def test_bad_keywords_are_refused(keywords, words):
    with pytest.raises(causalfusion.InputError, match=words):
        causalfusion.discover(pd.read_csv(TABLE), **keywords)
