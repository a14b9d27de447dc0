"""Numbers that are not what they seem: codes for categories, and zeros that stand for blanks."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.answers import read_second
from core.data import Kind, ReadOptions, read_table, table_from_frame
from core.projects import create_project, read_again
from tests.support import CASES, command

ROWS = 600


def with_zeros(values, share, seed=1):
    return np.where(np.random.default_rng(seed).random(len(values)) < share, 0, values)


@pytest.fixture
def clinic():
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "DiastolicBP": with_zeros(random.normal(75, 11, ROWS).round(), 0.05),
            "serum insulin": with_zeros(15 + random.lognormal(4.5, 0.7, ROWS).round(), 0.4),
            "births": random.poisson(2, ROWS),
            "clinic": random.integers(1, 9, ROWS),
        }
    )


def test_a_branch_is_a_code_so_adjusting_for_it_gives_the_true_effect():
    files = CASES / "coded_confounder.csv", CASES / "coded_confounder.graph.csv"
    table = read_table(files[0])
    assert table.column("branch").kind is Kind.CATEGORICAL
    assert "branch: the numbers were read as codes" in table.reading.questions[0]
    answer = command("effect", *files, "--cause", "promo", "--outcome", "sales", "--json").json
    assert answer["effect"] == pytest.approx(1, abs=0.1)
    overruled = command("inspect", files[0], "--kind", "branch", "count", "--json").json
    assert (overruled["columns"][0]["kind"], overruled["notes"]) == ("count", [])


def test_codes_under_a_name_that_says_nothing_are_only_pointed_out():
    table = table_from_frame(pd.read_csv(CASES / "coded_confounder.csv").rename(columns={"branch": "x7"}))
    assert table.column("x7").kind is Kind.COUNT
    assert "x7: the numbers were read as amounts, but may be codes" in table.reading.questions[0]


@pytest.mark.parametrize("name", ["branches", "staff per branch", "number of type", "rating", "school"])
def test_amounts_stay_amounts(name):
    random = np.random.default_rng(0)
    amount = random.binomial(20, 0.6, ROWS) if name == "school" else random.integers(1, 13, ROWS)
    table = table_from_frame(pd.DataFrame({name: amount, "y": np.sin(amount / 2) + random.normal(0, 0.3, ROWS)}))
    assert table.column(name).kind is Kind.COUNT
    assert bool(table.notes) == (name == "school")


def test_zeros_in_a_measurement_that_cannot_be_zero_are_blanks(clinic):
    table = table_from_frame(clinic)
    assert table.reading.blank_zeros == ("DiastolicBP", "serum insulin")
    assert [column.missing for column in table.columns] == [*(clinic.iloc[:, :2] == 0).sum(), 0, 0]
    assert "Some zeros counted as missing" in table.reading.questions[0]


def test_the_user_can_keep_the_zeros_of_all_columns_or_of_some(clinic):
    options = ReadOptions(not_missing=("0",))
    assert not any(column.missing for column in table_from_frame(clinic, options=options).columns)
    table = table_from_frame(clinic, options=replace(options, column_missing={"DiastolicBP": ("0",)}))
    assert [column.name for column in table.columns if column.missing] == ["DiastolicBP"]


@pytest.mark.parametrize(
    ("name", "lowest", "warned"),
    [
        ("earnings", 900, False),
        ("rainfall", 0, False),
        ("hours worked", 900, False),
        ("insulin dose", 900, False),
        ("cholesterol", 0, False),
        ("insulin", 20, True),
        ("motor speed", 900, True),
    ],
)
def test_other_zeros_are_kept(name, lowest, warned):
    values = with_zeros(lowest + np.random.default_rng(0).exponential(100, ROWS).round(), 0.3)
    table = table_from_frame(pd.DataFrame({name: values}))
    assert not table.column(name).missing
    assert any("zeros lie apart" in note for note in table.notes) == warned


def test_a_single_further_row_is_read_like_the_table(clinic):
    row = read_second(table_from_frame(clinic), b"DiastolicBP,serum insulin,births,clinic\n0,80,0,3\n", "row.csv")
    assert [column.missing for column in row.columns] == [1, 0, 0, 0]


def test_a_project_from_before_these_guesses_keeps_its_table_when_another_choice_changes(clinic):
    content = clinic.to_csv(index=False).encode()
    old = read_table(content, "t.csv", ReadOptions(not_missing=("0",), kinds={"clinic": Kind.COUNT}))
    old = replace(old, reading=replace(old.reading, options=ReadOptions(), blank_zeros=None))
    project = create_project("Old", old, content)
    read_again(project, ReadOptions(missing=("-999",)))
    assert project.table.digest == old.digest
