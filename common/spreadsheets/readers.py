"""Reads an uploaded workbook or CSV file as rows of text."""

import csv
import datetime
import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from common.i18n import gettext
from common.spreadsheets.workbook_limits import (
    WorkbookTooLargeError,
    check_part_count,
    load_workbook,
)

MAX_SPREADSHEET_MB = 10
MAX_UNPACKED_MB = 40
MAX_ROWS = 20_000
MAX_COLUMNS = 100
MAX_SHEETS = 50
MAX_CELLS = 2_000_000
DELIMITERS = ",;\t|"
OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"  # starts an .xls file or an encrypted .xlsx file
CSV_END_MARKER = "\uffff"


class SheetError(ValueError):
    """The file cannot be read at all. The message is displayed to the user."""


@dataclass(frozen=True)
class CorruptedCell:
    """A cell that the spreadsheet program converted to a date, a time or an error value."""

    reason: str


Row = list[str | CorruptedCell]


@dataclass(frozen=True)
class Sheet:
    name: str  # empty for a CSV file
    rows: list[Row]  # without trailing empty cells, and cut one cell past MAX_COLUMNS
    is_hidden: bool = False


def is_workbook(content: bytes) -> bool:
    """Raise SheetError if `content` is too large or in an unsupported format."""
    if len(content) > MAX_SPREADSHEET_MB * 2**20:
        raise SheetError(
            gettext("The file can be at most %(limit)s MB.") % {"limit": MAX_SPREADSHEET_MB}
        )
    if content.startswith(OLE_SIGNATURE):
        raise SheetError(
            gettext(
                "This is an old .xls file or is encrypted. Save it as .xlsx without a password."
            )
        )
    return content.startswith(b"PK\x03\x04")


def read_csv_head(text: str, delimiter: str, row_count: int) -> list[Row]:
    """Return the first rows, or none if `delimiter` cannot parse them."""
    try:
        return [_trim_row(row) for row in islice(_open_csv(text, delimiter), row_count)]
    except csv.Error:
        return []


def read_csv_sheet(text: str, delimiter: str) -> Sheet:
    # An unclosed quote consumes the rest of the file, and with it the end marker.
    rows: list[Row] = []
    number = 0
    try:
        for number, row in enumerate(_open_csv(f"{text}\n{CSV_END_MARKER}", delimiter), 1):
            if row == [CSV_END_MARKER]:
                return Sheet("", rows)
            if number <= MAX_ROWS:
                rows.append(_trim_row(row))
            elif any(row):
                message = gettext("The file can have at most %(limit)s rows.")
                raise SheetError(message % {"limit": f"{MAX_ROWS:,}"})
    except csv.Error:
        number += 1
    raise SheetError(
        gettext(
            "Row %(number)s cannot be read. Check it for an unclosed quotation mark.", number=number
        )
    )


def _open_csv(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)


def _trim_row(cells: Sequence[str | CorruptedCell]) -> Row:
    row = list(cells[: MAX_COLUMNS + 1])
    while row and not row[-1]:
        row.pop()
    return row


def read_workbook_sheets(content: bytes) -> list[Sheet]:
    try:
        check_part_count(content)
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_MB * 2**20:
                message = gettext("The workbook unpacks to more than %(limit)s MB.")
                raise SheetError(message % {"limit": MAX_UNPACKED_MB})
        return _read_sheets(load_workbook(content).worksheets)
    except SheetError:
        raise
    except WorkbookTooLargeError as error:
        message = gettext(
            "The workbook has too many styles, cells or parts. Save the sheet as CSV."
        )
        raise SheetError(message) from error
    except Exception as error:  # openpyxl raises arbitrary exceptions for a damaged file
        raise SheetError(gettext("This is not a readable XLSX workbook.")) from error


def _read_sheets(worksheets: Sequence[Any]) -> list[Sheet]:
    if len(worksheets) > MAX_SHEETS:
        raise SheetError(gettext("A workbook can have at most %(limit)s sheets.", limit=MAX_SHEETS))
    sheets, cell_count = [], 0
    for worksheet in worksheets:
        rows = _read_rows(worksheet)
        if (cell_count := cell_count + sum(map(len, rows))) > MAX_CELLS:
            message = gettext(
                "A workbook can have at most %(limit)s cells.", limit=f"{MAX_CELLS:,}"
            )
            raise SheetError(message)
        sheets.append(Sheet(worksheet.title, rows, worksheet.sheet_state != "visible"))
    return sheets


def _read_rows(worksheet: Any) -> list[Row]:
    worksheet.reset_dimensions()  # some programs write a wrong size
    cell_rows = worksheet.iter_rows()
    rows = [
        _trim_row([*map(_read_cell, row[: MAX_COLUMNS + 1])]) for row in islice(cell_rows, MAX_ROWS)
    ]
    if any(cell.value is not None for row in cell_rows for cell in row):
        raise SheetError(
            gettext("A sheet can have at most %(limit)s rows.") % {"limit": f"{MAX_ROWS:,}"}
        )
    return rows


def _read_cell(cell: Any) -> str | CorruptedCell:
    match cell.value:
        case None:
            return ""
        case bool():
            return str(cell.value).upper()
        case int() | float():
            return _format_number(cell.value, cell.number_format)
        case datetime.date() | datetime.time() | datetime.timedelta():
            return CorruptedCell(
                gettext("This cell became a date or time. Retype it with a leading apostrophe.")
            )
    if cell.data_type == "e":
        message = gettext("This cell shows %(error)s. Retype it with a leading apostrophe.")
        return CorruptedCell(message % {"error": cell.value})
    return str(cell.value).replace("_x000D_", "").replace("\r\n", "\n")


def _format_number(value: float, number_format: str) -> str:
    """Format `value` as the cell displays it, for formats such as 50%, 1.50 and 000123."""
    if re.fullmatch("00+", number_format) and 0 <= value < 10**15 and value == int(value):
        return str(int(value)).zfill(len(number_format))
    if not (format_match := re.fullmatch(r"0(?:\.(0+))?(%?)", number_format)):
        return f"{value:.15g}"
    value *= 100 if format_match[2] else 1
    padded = f"{value:.{len(format_match[1] or '')}f}"
    return max(padded, f"{value:.15g}", key=len) + format_match[2]
