import pandas as pd
import pytest

from tests.support import CASES, command

TABLE = CASES / "categorical_mediator.csv"
PLANS = ("explain", TABLE, CASES / "categorical_mediator.graph.csv", "--outcome", "spend")


def ranking(*flags):
    return {part["variable"]: part["value"] for part in command(*PLANS, *flags, "--json").json["contributions"]}


def test_drivers_come_largest_first():
    assert list(ranking()) == ["income", "plan", "spend"]


def test_a_changed_table_with_its_columns_in_another_order(tmp_path):
    frame = pd.read_csv(TABLE)
    frame.assign(spend=frame["spend"] - 4).iloc[:, ::-1].to_csv(later := tmp_path / "later.csv", index=False, sep=";")
    found = ranking("--changed", later)
    assert next(iter(found.items())) == ("spend", pytest.approx(-4, abs=0.05))
    assert sum(found.values()) == pytest.approx(-4)


def test_two_ranges_of_one_table():
    assert next(iter(ranking("--between", "income", "..45", "55.."))) == "income"


def test_a_row_of_a_file_or_of_the_table(tmp_path):
    pd.read_csv(TABLE)[4:5].to_csv(row := tmp_path / "row.csv", index=False)
    assert ranking("--row", row) == ranking("--row-number", 5)
    assert "the first is explained" in command(*PLANS, "--row", TABLE).out


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (("--changed", CASES / "chain.csv"), "'income' is not a column of chain.csv"),
        (("--changed", TABLE, "--row", TABLE), "not allowed with"),
        (("--between", "plan", "basic", "premum"), "Did you mean 'premium'"),
    ],
)
def test_bad_input_is_one_line(flags, words):
    ran = command(*PLANS, *flags)
    assert (ran.code, ran.err.count("\n")) == (2, 1)
    assert words in ran.err
