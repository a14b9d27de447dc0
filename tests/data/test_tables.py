import contextlib
import csv
import gzip
import io

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from core import data
from core.data import Kind, ReadOptions, RowFilter, profile_table, read_table, table_from_frame
from core.errors import InputError
from tests.support import CASES


def sample(seed=0, rows=40):
    random = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "région": random.choice(["Côte, est", 'Nord "A"', "Sud; été"], rows),
            "price": random.normal(1000, 900, rows).round(2),
            "units": random.integers(0, 5000, rows),
        }
    )


def same(table, frame):
    assert table.names == tuple(frame)
    assert list(table.frame["région"]) == list(frame["région"])
    np.testing.assert_allclose(table.frame[["price", "units"]], frame[["price", "units"]])


def column(*cells, **options):
    text = "x\ty\n" + "".join(f"{cell}\t{row % 3}\n" for row, cell in enumerate(cells))
    return read_table(text.encode(), options=ReadOptions(**options))


@pytest.mark.slow
@settings(max_examples=100)
@given(
    st.integers(0, 999),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([("", "."), (",", "."), ("", ","), (".", ","), ("\xa0", ",")]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sets(st.sampled_from(["title", "units", "gap", "again", "total", "note"])),
)
def test_random_dialects_read_back(seed, separator, encoding, end, marks, quoting, extras):
    frame, swap = sample(seed), dict(zip(b",.", marks, strict=True))
    rows = [[a, f"{b:,.2f}".translate(swap), f"{c:,}".translate(swap)] for a, b, c in frame.to_numpy()]
    extra = {
        "title": [["Sales report"], ["Exported", "2024-01-31"], []],
        "units": [["", "EUR", "pcs"]],
        "gap": [[]],
        "again": [list(frame)],
        "total": [["Total", f"{frame.price.sum():,.2f}".translate(swap), frame.units.sum()]],
        "note": [[], ["Source: the shop"]],
    }
    title, units, gap, again, total, note = (lines if key in extras else [] for key, lines in extra.items())
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=end, quoting=quoting)
    writer.writerows([*title, list(frame), *units, *rows[:9], *gap, *again, *rows[9:], *total, *note])
    table = read_table(text.getvalue().encode(encoding))
    same(table, frame)
    assert sum(note.startswith("Left out") for note in table.notes) >= len(extras)


@pytest.mark.parametrize("suffix", ["xlsx", "ods", "parquet", "json", "jsonl", "sav", "csv.gz", "csv.zip"])
def test_formats(suffix, tmp_path):
    frame, path = sample(), tmp_path / f"t.{suffix}"
    if suffix == "sav":
        pyreadstat.write_sav(frame, str(path))
    elif "json" in suffix:
        frame.to_json(path, orient="records", lines=suffix == "jsonl")
    else:
        {"xlsx": frame.to_excel, "ods": frame.to_excel, "parquet": frame.to_parquet}.get(suffix, frame.to_csv)(
            path, index=False
        )
    same(read_table(path), frame)
    with pytest.raises(InputError):
        read_table(path.read_bytes()[:50], path.name)


def test_sheets_and_a_far_cell(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "t.xlsx", engine="openpyxl") as writer:
        pd.DataFrame({"About": ["Read me"]}).to_excel(writer, sheet_name="Notes", index=False)
        sample().to_excel(writer, sheet_name="Data", index=False, startrow=2, startcol=1)
        sample().to_excel(writer, sheet_name="Far", index=False)
        writer.sheets["Far"]["XFD1048576"] = 1
    table = read_table(path)
    same(table, sample())
    assert (table.reading.sheet, table.reading.header_row, len(table.reading.sheets)) == ("Data", 3, 3)
    for sheet, message in (("Dta", "Did you mean 'Data'"), ("Far", "limit")):
        with pytest.raises(InputError, match=message):
            read_table(path, options=ReadOptions(sheet=sheet))


def test_stata_labels(tmp_path):
    pd.DataFrame({"plan": [2, 1, 3, 1]}).to_stata(
        path := tmp_path / "t.dta",
        write_index=False,
        variable_labels={"plan": "Tariff"},
        value_labels={"plan": {1: "z", 2: "y", 3: "x"}},
    )
    table = read_table(path)
    assert table.column("plan").levels == ("z", "y", "x")
    assert data.Knowledge().with_labels(table).describe(["plan"]) == {"plan": "Tariff"}


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["$1,200 ", "($30.50)", "-$4"], [1200, -30.5, -4]),
        (["1.234,5 €", "7-", "−2,25"], [1234.5, -7, -2.25]),
        (["5%", "12.5 %", "n/a", "1%"], [5, 12.5, np.nan, 1]),
        (["1.5", "inf", "2", "#DIV/0!", "3"], [1.5, np.nan, 2, np.nan, 3]),
        (["$1.2k", "$3M", "$40"], [1200, 3e6, 40]),
    ],
)
def test_numbers(cells, values):
    np.testing.assert_allclose(column(*cells).values("x"), values)


def test_ambiguity_is_asked_about_and_can_be_settled():
    numbers, dates = ("1,234", "5,678", "9,012"), ("01/02/2024", "03/04/2024", "05/07/2024")
    assert "'1,234'" in column(*numbers).reading.questions[0]
    assert column(*numbers, decimal=",").values("x")[0] == 1.234
    assert "'01/02/2024'" in column(*dates).reading.questions[0]
    assert column(*dates, day_first=False).frame["x"][0] == pd.Timestamp("2024-01-02")
    assert "-999" in column(*range(20), -999).reading.questions[0]
    assert column(*range(20), "-999.0", missing=("-999",)).column("x").missing == 1


def test_levels():
    assert column("High", "low", " LOW", "low", "medium").column("x").levels == ("low", "medium", "High")
    assert column("yes", "Y", "no", "yes").column("x").levels == ("no", "yes")
    assert column("EU", "NA", "APAC", "EU").column("x").missing == 0
    assert column("a", "b", "c", levels={"x": ("c", "a", "b")}).column("x").kind is Kind.ORDINAL


def test_ragged_rows_and_stray_quotes_are_reported():
    lines = [f"n{row % 3},{row}.5,{row % 7}" for row in range(30)]
    table = read_table("\n".join(["a,b,c", *lines, "n1,1,234.5,6", "n2,3.5", lines[1]]).encode())
    assert (table.rows, table.column("c").missing) == (32, 1)
    assert any("row 32" in note for note in table.notes)
    assert read_table("\n".join(["a,b,c", lines[1], '"n1,2.5,3', *lines]).encode()).rows == 32


@pytest.mark.parametrize("step", [1, -1])
def test_set_aside(step):
    frame = sample(rows=60).assign(
        revenue=np.arange(60) ** 2 + 90_000, order_id=np.arange(60) * 7, day=pd.date_range("2024", periods=60)
    )
    frame = frame.assign(price_cents=frame.price * 100, one=1, blank=None, remark=[f"it is a {i}" for i in range(60)])
    assert set(table_from_frame(frame.iloc[:, ::step]).usable) == {"région", "price", "units", "revenue"}


def test_filters_and_stored_options():
    options = ReadOptions(filters=(RowFilter.parse("price>=1000"), RowFilter.parse("région != sud; été")))
    adapter, frame = TypeAdapter(ReadOptions), sample()
    table = table_from_frame(frame, options=adapter.validate_json(adapter.dump_json(options)))
    same(table, frame[(frame.price >= 1000) & (frame["région"] != "Sud; été")])
    assert table.reading.filtered_out == 40 - table.rows


def test_profile():
    price, units, cost, noise = np.random.default_rng(0).uniform(1, 9, (4, 300))
    frame = pd.DataFrame({"price": price, "units": units, "cost": cost, "revenue": price * units})
    frame = frame.assign(profit=frame.revenue - cost, curve=(cost - 5) ** 2 + noise / 9)
    profile = profile_table(table_from_frame(frame.assign(day=pd.date_range("2024", periods=300))))
    assert {warning.partition(". ")[0] for warning in profile.warnings} == {
        "revenue = profit + cost",
        "revenue = price × units",
        "day is set aside",
        "The rows are in time order, by day",
    }
    assert profile.dependence[2, 5] > 0.9 > 0.2 > profile.dependence[0, 1]
    assert {sum(distribution.counts) for distribution in profile.distributions} == {300}
    assert not profile_table(read_table(CASES / "tight.csv")).warnings


def test_choice_and_changes():
    table = read_table(CASES / "identity.csv")
    assert data.choose_variables(table) == ("online", "in_store", "total", "staff_hours")
    for names in (["online"], ["online", "year"]):
        with pytest.raises(InputError):
            data.choose_variables(table, names)
    changes = data.column_changes(table_from_frame(sample()), table_from_frame(sample().assign(price="a", new=1)))
    assert (changes.added, changes.changed) == (("new",), (("price", Kind.CONTINUOUS, Kind.CATEGORICAL),))


def test_limits():
    for content in (b"a,b\n" + b"1,2\n" * 4_100_000, b"a," * 2001 + b"\n" + b"1," * 2001, b"[" * 100_000):
        with pytest.raises(InputError, match="limit"):
            read_table(content)
    with pytest.raises(InputError, match="unpacks"):
        read_table(gzip.compress(b"1" * 2**20) * 201)


@pytest.mark.slow
@settings(max_examples=250)
@given(
    st.sampled_from([sample(rows=8).to_csv().encode(), sample(rows=8).to_json().encode(), sample().to_parquet()]),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 60), st.binary(max_size=4) | st.sampled_from([b'"', b"\n"]))),
)
def test_damage_gives_a_table_or_a_message(content, edits):
    for place, length, patch in edits:
        start = int(place * len(content))
        content = content[:start] + patch + content[start + length :]
    with contextlib.suppress(InputError):
        table = read_table(content)
        assert len(profile_table(table).distributions) == len(table.columns)


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1250", "wartość Łódź Gdańsk Kraków"),
        ("cp1251", "город Москва Казань Омск"),
        ("cp932", "都市 東京 大阪 京都"),
    ],
)
def test_code_pages(encoding, words):
    table = read_table("".join(f"{word},n{word}\n" for word in words.split()).encode(encoding))
    assert table.names[0] == words.split()[0]


def test_numbers_as_names_and_a_summary_row_that_does_not_add_up():
    lines = [f"{row * 0.37:.2f},{row % 3}.1,{row % 5}" for row in range(30)]
    assert read_table("\n".join(["10,20,5", *lines]).encode()).names == ("10", "20", "5")
    table = read_table("\n".join(["g,a,b,c", *(f"x,{line}" for line in lines), "Average,1,2,3"]).encode())
    assert table.rows == 31 and "row 32" in table.reading.questions[0]


def test_old_excel(tmp_path):
    book, frame = xlwt.Workbook(), sample()
    sheet = book.add_sheet("Data")
    for row, cells in enumerate([list(frame), *frame.to_numpy().tolist()]):
        for place, cell in enumerate(cells):
            sheet.write(row, place, cell)
    book.save(path := tmp_path / "t.xls")
    same(read_table(path), frame)
