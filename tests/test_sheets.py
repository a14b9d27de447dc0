import io

import openpyxl
import pandas as pd

from core.sheets import to_csv, to_excel

TEXTS = ["=1+1", "{=1+1}", "+cmd", "-2 days", "@SUM(A1)", "http://example.invalid", "007", "größe"]


def test_excel_holds_every_text_as_typed_and_numbers_as_numbers():
    frame = pd.DataFrame({"=name": TEXTS, "value": -1.5})
    book = openpyxl.load_workbook(io.BytesIO(to_excel({"a/b: " + "x" * 40: frame, "A/b: " + "X" * 40: frame})))
    assert len(book.worksheets) == 2
    names, values = book.worksheets[1].iter_cols()
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in names] == [
        (t, "s", None) for t in ["=name", *TEXTS]
    ]
    assert {cell.value for cell in values[1:]} == {-1.5}


def test_no_csv_cell_begins_a_formula_but_negative_numbers_stay_numbers():
    read = pd.read_csv(io.BytesIO(to_csv(pd.DataFrame({"=name": TEXTS, "value": -1.5}))), dtype={"'=name": str})
    assert [text.removeprefix("'") for text in read["'=name"]] == TEXTS
    assert not read["'=name"].str.match(r"[=+\-@]").any()
    assert set(read["value"]) == {-1.5}
