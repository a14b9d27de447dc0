"""``--model light`` in the commands that discover."""

import pytest

from core.discovery import Method
from core.experiments import Plan, Study
from core.llm import LIGHT_ADVISER
from tests.support import CASES, command

TABLE = CASES / "chain.csv"


@pytest.mark.parametrize("asked", [("discover", "--method"), ("experiment", "--methods")])
def test_the_paper_method_is_refused_with_a_remedy(asked):
    ran = command(asked[0], TABLE, asked[1], "paper", "--model", "light")
    assert ran.code == 2 and "Use it with the fusion method, or choose a language model" in ran.err


def test_beside_a_language_model_it_takes_part_in_fusion_alone():
    plan = Plan((Study.ACCURACY, Study.DEPTH), (Method.PAPER, Method.FUSION), (LIGHT_ADVISER, "other"))
    assert [(trial.title, plan.settings_of(trial).analysis) for trial in plan.trials] == [
        ("Fusion with Light adviser", False),
        ("Paper with other", True),
        ("Fusion with other", True),
    ]


@pytest.mark.slow
def test_an_experiment_leaves_out_what_it_cannot_do():
    ran = command("experiment", TABLE, "--model", "light", "--runs", 2, "--iterations", 1)
    assert ran.code == 0 and "Fusion with Light adviser" in ran.out
    assert "Paper" not in ran.out and "A model samples" not in ran.out
