"""Writes tables as XLSX or CSV. Text is escaped, so that it is never evaluated as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

CellValue = str | int | float | None
OutputRows = Iterable[Sequence[CellValue]]

FORMULA_START = re.compile(r"'*\s*[-=+@]")
CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def write_spreadsheet(tables: Mapping[str, OutputRows], extension: str) -> bytes:
    """Write `tables`, keyed by sheet title. A CSV file holds only the first table."""
    return _write_xlsx(tables) if extension == "xlsx" else _write_csv(next(iter(tables.values())))


def _write_csv(table: OutputRows) -> bytes:
    output = io.StringIO()
    # Quote all text, or an Excel that splits at semicolons could find a formula inside a cell.
    writer = csv.writer(output, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(
        [f"'{value}" if _is_formula(value) else value for value in row] for row in table
    )
    return output.getvalue().encode("utf-8-sig")  # without a BOM, Excel assumes a legacy encoding


def _is_formula(value: CellValue) -> bool:
    return isinstance(value, str) and bool(FORMULA_START.match(value))


def _write_xlsx(tables: Mapping[str, OutputRows]) -> bytes:
    workbook = openpyxl.Workbook(write_only=True)
    for title, table in tables.items():
        sheet = workbook.create_sheet(title)
        sheet.freeze_panes = "A2"
        for row in table:
            sheet.append([_build_cell(sheet, value) for value in row])
    output = io.BytesIO()
    workbook.save(output)
    return output.getvalue()


def _build_cell(sheet: Any, value: CellValue) -> Any:
    if not isinstance(value, str):
        return value
    text = re.sub("[\ufffe\uffff]", "", ILLEGAL_CHARACTERS_RE.sub("", value))
    if not _is_formula(text) and not text.startswith("#"):
        return text or None
    cell = WriteOnlyCell(sheet, text)
    cell.data_type, cell.quotePrefix = "s", True
    return cell
