import pandas as pd
import pytest

from tests.support import CASES, command


def test_means_agree_with_pandas():
    found, frame = (
        command("inspect", CASES / "chain_untidy.csv", "--json").json,
        pd.read_csv(CASES / "chain_untidy.csv"),
    )
    assert found["rows"] == len(frame)
    assert [column["name"] for column in found["columns"]] == [name.strip() for name in frame]
    assert [column["mean"] for column in found["columns"]] == pytest.approx(list(frame.mean()))
    assert found["notes"] == ["Missing cells: 1 in revenue."]


def test_text_reports_identities_and_duplicates():
    text = command("inspect", CASES / "identity.csv").out
    assert "total = online + in_store" in text and "duplicate of total" in text


def test_flags_overrule_the_guesses(tmp_path):
    (path := tmp_path / "t.csv").write_text("a;b\n1.200;x\n2.500;y\n-9;z\n3.100;x\n7.000;w\n")
    flags = ["--decimal", "comma", "--missing-in", "a", "-9", "--where", "b!=w", "--levels", "b", "z|y|x|w"]
    a, b = command("inspect", path, "--json", *flags).json["columns"]
    assert (a["mean"], a["missing"]) == (pytest.approx(6800 / 3), 1)
    assert (b["kind"], b["levels"], b["mean"]) == ("ordinal", ["z", "y", "x"], None)


@pytest.mark.parametrize(
    "flags", ["--kind ads count", "--kind adz text", "--kind ads x", "--where ads", "--encoding x", "--header-row 999"]
)
def test_bad_flags_give_one_line(flags):
    ran = command("inspect", CASES / "chain.csv", *flags.split())
    assert (ran.code, len(ran.err.splitlines())) == (2, 1)
