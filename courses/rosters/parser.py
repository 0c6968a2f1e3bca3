"""Parses a roster: a table with one student in each row."""

import re
import unicodedata
from typing import NamedTuple

from django.utils.translation import gettext as _

from common.diagnostics import Diagnostics
from common.spreadsheets.readers import CorruptedCell
from common.spreadsheets.tables import Cells, Record, SheetLayout, Table, has_content
from courses.rosters.columns import is_row_counter

MAX_STUDENT_COUNT = 10_000
MAX_LENGTH_BY_FIELD = {"student_number": 60, "username": 100, "name": 150}
IDENTIFIER_FIELDS = ("student_number", "username")
ZERO_WIDTH_JOINERS = "\u200c\u200d"  # not printable, but some scripts need them in names
PLACEHOLDER_PATTERN = re.compile(r"\W*|n/a|无", re.IGNORECASE)
SPREADSHEET_ERROR_PATTERN = re.compile(r"#(?:N/A|[A-Z/0]+[!?])|#{2,}")
SCIENTIFIC_NOTATION_PATTERN = re.compile(r"\d(?:[.,]\d+)?e\+\d+", re.IGNORECASE)
# An integer with thousands separators or zero decimals, such as 1,234 or 1234.0.
FORMATTED_INTEGER_PATTERN = re.compile(r"(\d{1,3}(?:[, ']\d{3})+|\d+)(?:[.,]0{1,2})?")


class RosterRow(NamedTuple):
    location: str  # the sheet and the row number, for messages
    student_number: str
    username: str
    name: str

    @property
    def field_values(self) -> tuple[str, str, str]:
        return self.student_number, self.username, self.name


def parse_roster(table: Table, diagnostics: Diagnostics) -> list[RosterRow]:
    """Return the valid rows of `table`, and add an error to `diagnostics` for each other row."""
    rows: list[RosterRow] = []
    for layout in table.used_layouts:
        earlier_locations = {row.field_values: row.location for row in rows}
        _add_identifier_warnings(layout, diagnostics)
        for record in _select_student_records(layout):
            try:
                row = _parse_row(record.location, record.cells)
            except ValueError as error:
                diagnostics.add_error(record.location, "", str(error))
                continue
            if row is None:
                record.ignore(_("The imported columns are empty"))
            elif location := earlier_locations.get(row.field_values):
                record.ignore(_("Same as %(location)s") % {"location": location})
            else:
                rows.append(row)
        if len(rows) > MAX_STUDENT_COUNT:
            message = _("A roster can have at most %(limit)s students.")
            diagnostics.add_error("", "", message % {"limit": f"{MAX_STUDENT_COUNT:,}"})
            return []
    if not rows and not diagnostics.has_errors:
        diagnostics.add_error("", "", _("The file has no students below the header row."))
    return rows


def _add_identifier_warnings(layout: SheetLayout, diagnostics: Diagnostics) -> None:
    number_column = layout.get_column("student_number")
    if number_column and is_row_counter(number_column):
        message = _("Column %(column)s is used as the student number, but it seems to count rows.")
        diagnostics.add_warning(message % {"column": number_column})
    username_column = layout.get_column("username")
    if username_column and not number_column and "@" in "".join(username_column.sample_values):
        message = _("The email addresses in column %(column)s are used as usernames.")
        diagnostics.add_warning(message % {"column": username_column})


def _select_student_records(layout: SheetLayout) -> list[Record]:
    """Skip totals, signatures below the list, and the test users of an LMS."""
    records = list(layout.iter_records())
    last_number = max((record.number for record in records if _has_identifier(record)), default=0)
    student_records, is_footer = [], False
    for record in records:
        is_summary = _is_summary(record)
        if 0 < last_number < record.number:
            previous_row = layout.sheet.rows[record.number - 2]
            is_footer |= is_summary or not any(map(has_content, previous_row))
        if is_summary or is_footer:
            record.ignore(_("Summary or footer"))
        elif _is_lms_test_user(record):
            record.ignore(_("LMS test student"))
        else:
            student_records.append(record)
    return student_records


def _has_identifier(record: Record) -> bool:
    """Return whether `record` has a cell that can identify a student.

    A cell with a colon or several words is a caption, not an identifier.
    """
    cells = [record.cells[field] for field in IDENTIFIER_FIELDS if field in record.cells]
    return not _is_summary(record) and any(
        isinstance(cell, CorruptedCell) or not re.search(r"[:\uff1a]|[^\W\d]{2} +\w", cell)
        for cell in cells
    )


def _is_summary(record: Record) -> bool:
    # A student can have the username "count", or be named 平均.
    number, username = (str(record.cells.get(field, "")) for field in IDENTIFIER_FIELDS)
    has_number = any(re.fullmatch(r"[\w.@+-]*\d[\w.@+-]{4,}", text) for text in (number, username))
    has_username = bool(re.fullmatch("[a-z0-9]+", username))
    return record.has_summary_label and not has_number and not has_username


def _is_lms_test_user(record: Record) -> bool:
    """Return whether `record` is the student preview account of Canvas or Blackboard."""
    is_canvas = record.cells.get("name") in ("Student, Test", "Test Student")
    is_blackboard = str(record.cells.get("username")).endswith("_previewuser")
    return is_blackboard or (is_canvas and "student_number" not in record.cells)


def _parse_row(location: str, cells: Cells) -> RosterRow | None:
    """Return None for an empty row. Raise ValueError for an invalid one."""
    name = _read_text(cells, "name") or _build_full_name(cells)
    student_number = _parse_identifier(_read_text(cells, "student_number"))
    username = _parse_identifier(_read_text(cells, "username"))
    row = RosterRow(location, student_number, username, name)
    if not any(row.field_values):
        return None
    _validate_row(row)
    return row


def _validate_row(row: RosterRow) -> None:
    if not (row.student_number or row.username):
        message = _("%(name)s has neither a student number nor a username.")
        raise ValueError(message % {"name": row.name[:40]})
    for field, max_length in MAX_LENGTH_BY_FIELD.items():
        if len(text := getattr(row, field)) > max_length:
            message = _("“%(text)s…” is longer than %(limit)s characters.")
            raise ValueError(message % {"text": text[:20], "limit": max_length})


def _read_text(cells: Cells, field: str) -> str:
    """Remove unprintable characters, including NUL, and normalize whitespace."""
    cell = cells.get(field, "")
    if isinstance(cell, CorruptedCell):
        raise ValueError(cell.reason)
    text = "".join(
        char for char in cell if char.isprintable() or char.isspace() or char in ZERO_WIDTH_JOINERS
    )
    return " ".join(unicodedata.normalize("NFC", text).split())


def _build_full_name(cells: Cells) -> str:
    first_part = f"{_read_text(cells, 'family_name')} {_read_text(cells, 'first_name')}".strip()
    last_name = _read_text(cells, "last_name")
    is_east_asian = last_name and unicodedata.east_asian_width(last_name[0]) == "W"
    return last_name + first_part if is_east_asian else f"{first_part} {last_name}".strip()


def _parse_identifier(text: str) -> str:
    """Undo the number formatting that a spreadsheet applies to an identifier."""
    text = unicodedata.normalize("NFKC", text)
    if SPREADSHEET_ERROR_PATTERN.fullmatch(text):
        raise ValueError(_("A cell contains the spreadsheet error %(text)s.") % {"text": text})
    if PLACEHOLDER_PATTERN.fullmatch(text):
        return ""
    # Exports protect leading zeros as ="007", '007 or, in Brightspace, #007.
    text = re.sub(r"""^(?:="(.*)"|['#](.*))$""", r"\1\2", text)
    if SCIENTIFIC_NOTATION_PATTERN.fullmatch(text):
        mantissa, _separator, exponent = text.partition("+")
        digits = re.sub(r"\D", "", mantissa)
        if str(len(digits) - 1) == exponent.lstrip("0"):
            return digits  # no digit was lost
        message = _("The spreadsheet rounded a number to %(text)s. Enter it again as text.")
        raise ValueError(message % {"text": text})
    match = FORMATTED_INTEGER_PATTERN.fullmatch(text)
    return re.sub(r"\D", "", match[1]) if match else text
