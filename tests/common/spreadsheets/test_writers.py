import csv
import io

import openpyxl

from common.spreadsheets.writers import write_spreadsheet

FORMULA_TEXTS = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1"]


def test_write_xlsx_stores_formula_and_error_text_as_strings():
    texts = [*FORMULA_TEXTS, "#N/A"]
    sheet = openpyxl.load_workbook(io.BytesIO(write_spreadsheet({"T": [texts]}, "xlsx"))).active
    assert [(cell.value, cell.data_type) for cell in sheet[1]] == [(text, "s") for text in texts]


def test_write_csv_prefixes_formula_text_with_apostrophe():
    content = write_spreadsheet({"T": [[*FORMULA_TEXTS, "#N/A", -2]]}, "csv")
    (row,) = csv.reader(io.StringIO(content.decode("utf-8-sig")))
    assert row == [*(f"'{text}" for text in FORMULA_TEXTS), "#N/A", "-2"]
