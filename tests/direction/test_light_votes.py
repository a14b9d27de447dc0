"""Direction and its calibration with the light adviser."""

import pandas as pd
import pytest

from core import direction
from core.data import Knowledge, table_from_frame
from core.direction import MODEL, Findings, calibration_for
from core.direction.opinion import Opinion
from core.direction.scores import Scores
from core.errors import ModelError
from core.llm import ModelChoice, open_model
from core.llm.light.model import LightModel
from tests.direction.pairs import cubic
from tests.support import command


@pytest.fixture
def light():
    return open_model(ModelChoice("light"), may_download=True)


def table_of(*names):
    return table_from_frame(pd.DataFrame(dict(zip(names, cubic(), strict=True))))


def test_it_is_calibrated_from_the_first_start_on_its_own_votes(light):
    calibration = calibration_for(light)
    assert calibration.covers_model and calibration.scores.model == light.name
    assert calibration.scores.without_model.pairs == direction.shipped_scores().without_model.pairs


@pytest.mark.parametrize("share", [0.55, 0.7, 0.9, 0.99])
def test_the_easy_shipped_pairs_never_make_it_surer_than_it_is(light, share):
    pair = direction.pair_of(table_of("a", "b"), "a", "b")
    findings = Findings(pair, Scores({}, 0), light.name, Opinion((share,), ranked=True))
    assert share - 0.05 < direction.weigh(findings, calibration_for(light)).probability <= share


def test_a_page_is_told_why_it_could_not_be_asked(light, monkeypatch):
    def broken(*_):
        raise ModelError("Its files are damaged.")

    monkeypatch.setattr(LightModel, "precedence", broken)
    findings = direction.at_hand(table_of("age", "profit"), "age", "profit", Knowledge(), light)
    assert findings.notes == ("Its files are damaged.",) and MODEL not in findings.values


@pytest.mark.slow
def test_the_shipped_votes_are_those_that_it_gives(light):
    """If not, run ``python -m benchmarks.direction_tuebingen --light``."""
    shipped = calibration_for(light).scores
    fresh = direction.with_votes_of(light, shipped)
    assert fresh.evidence.scores == pytest.approx(shipped.evidence.scores, abs=0.01)
    assert (fresh.blanks, fresh.steepest) == ((), None)


@pytest.mark.slow
def test_it_reads_the_descriptions_in_the_knowledge_and_abstains_without_them(light):
    table, knowledge = table_of("X1", "X2"), Knowledge("- X1: net profit for the year\n- X2: age of the owner")
    votes = [direction.at_hand(table, *pair, knowledge, light).values[MODEL] for pair in (("X1", "X2"), ("X2", "X1"))]
    assert votes[0] == pytest.approx(-votes[1]) and votes[0] < -1
    silent = direction.at_hand(table, "X1", "X2", Knowledge(), light)
    assert MODEL not in silent.values and "Describe the columns in English" in silent.opinion.note


@pytest.mark.slow
def test_the_command_names_it_and_gives_no_reason(tmp_path):
    pd.DataFrame(dict(zip(("rainfall", "crop_yield"), cubic(), strict=True))).to_csv(tmp_path / "farm.csv", index=False)
    done = command("direction", tmp_path / "farm.csv", "rainfall", "crop_yield", "--model", "light", "--json")
    found = done.json
    assert (found["model"], found["calibrated"], found["reason"]) == ("Light adviser", True, "")
    assert found["sources"][MODEL] > 0
