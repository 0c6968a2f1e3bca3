"""The structure of an uploaded table: its encoding, sheets, columns and rows."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from openpyxl.utils import get_column_letter

from common.encoding import LEGACY_ENCODINGS, get_encoding_label
from common.i18n import gettext
from common.spreadsheets.headings import normalize_text
from common.spreadsheets.readers import CorruptedCell, Row, Sheet

Cells = dict[str, str | CorruptedCell]
SUMMARY_LABEL = re.compile(
    r"(?:(?:grand )?total(?: students)?|average|count|points possible|合计|合計|总计|總計"
    r"|小计|总人数|人数|平均分?|共计?|tổng(?: số| cộng)?(?: sinh viên| sv| học sinh)?|sĩ số)"
    r"\W*(?:\d[\d.,]*(?:\s*[^\W\d][\w .]*)?)?"
)


@dataclass(frozen=True)
class Column:
    index: int
    heading: str
    sample_values: list[str]  # from the first rows; empty cells are left out

    @property
    def letter(self) -> str:
        return get_column_letter(self.index + 1)

    def __str__(self) -> str:
        return f"{self.letter} ({self.heading[:40]})" if self.heading else self.letter


@dataclass(frozen=True)
class TableSchema:
    """The fields of one kind of import. An empty field name means an ignored column."""

    get_labels: Callable[[], Mapping[str, str]]
    match_heading: Callable[[str], str]
    match_columns: Callable[[Sequence[Column]], list[str]]  # may also consider the values
    is_complete: Callable[[set[str]], bool]
    incomplete_message: str  # untranslated


@dataclass(frozen=True)
class SheetOptions:
    """The user's choices. None, or a missing key, selects the detected value."""

    is_used: bool | None = None
    header_row: int | None = None  # 0 if there is no header
    fields_by_column: Mapping[int, str] = field(default_factory=dict)
    skipped_rows: Sequence[range] = ()


@dataclass(frozen=True)
class TableOptions:
    encoding: str = ""
    sheets: Mapping[int, SheetOptions] = field(default_factory=dict)


@dataclass
class SheetLayout:
    sheet: Sheet
    options: SheetOptions
    header_row: int
    first_data_row: int
    columns: list[Column]
    detected_fields: list[str]
    fields: list[str]
    is_used: bool = True
    is_named: bool = False  # whether messages must name the sheet
    used_row_count: int = 0
    ignored_rows: dict[int, str] = field(default_factory=dict)  # the reason, by row number

    def locate_row(self, number: int) -> str:
        if self.is_named:
            return gettext(
                "Sheet “%(sheet)s”, row %(number)s", sheet=self.sheet.name, number=number
            )
        return gettext("Row %(number)s", number=number)

    def get_column(self, field_name: str) -> Column | None:
        return self.columns[self.fields.index(field_name)] if field_name in self.fields else None

    def iter_records(self) -> Iterator["Record"]:
        """Yield the data rows, and add the other non-empty rows to `ignored_rows`."""
        header_rows = self.sheet.rows[max(self.header_row - 1, 0) : self.first_data_row - 1]
        for number, row in enumerate(self.sheet.rows, 1):
            if not any(map(has_content, row)) or self.header_row <= number < self.first_data_row:
                continue
            pairs = zip(self.fields, row, strict=False)
            cells = {name: cell for name, cell in pairs if name and has_content(cell)}
            if number < self.header_row:
                self.ignored_rows[number] = gettext("Above the header row")
            elif any(number in row_range for row_range in self.options.skipped_rows):
                self.ignored_rows[number] = gettext("Skipped by you")
            elif any(_is_same_row(row, header) for header in header_rows):
                self.ignored_rows[number] = gettext("Repeats the header row")
            elif not cells:
                self.ignored_rows[number] = gettext("Empty in the imported columns")
            else:
                self.used_row_count += 1
                yield Record(self, number, cells)


@dataclass(frozen=True)
class Record:
    layout: SheetLayout
    number: int
    cells: Cells  # by field name; empty cells are left out

    @property
    def location(self) -> str:
        return self.layout.locate_row(self.number)

    @property
    def row(self) -> Row:
        return self.layout.sheet.rows[self.number - 1]

    @property
    def has_summary_label(self) -> bool:
        """True if the first text in the row is a label such as "Total"."""
        texts = (get_cell_text(self.row, index) for index in range(len(self.row)))
        return bool(SUMMARY_LABEL.fullmatch(normalize_text(next(filter(None, texts), "")[:100])))

    def ignore(self, reason: str) -> None:
        self.layout.used_row_count -= 1
        self.layout.ignored_rows[self.number] = reason


@dataclass
class Table:
    schema: TableSchema
    options: TableOptions
    is_text: bool = False
    encoding: str = ""  # empty for a workbook, or if none was detected
    layouts: list[SheetLayout] = field(default_factory=list)
    is_valid: bool = False  # whether the records can be read

    @property
    def encoding_label(self) -> str:
        return get_encoding_label(self.encoding.replace("ascii", "utf-8"))

    @property
    def is_encoding_guessed(self) -> bool:
        return not self.options.encoding and self.encoding in LEGACY_ENCODINGS

    @property
    def used_layouts(self) -> list[SheetLayout]:
        return [layout for layout in self.layouts if layout.is_used and self.is_valid]


def has_content(cell: str | CorruptedCell) -> bool:
    return isinstance(cell, CorruptedCell) or bool(cell.strip())


def get_cell_text(row: Row, index: int) -> str:
    cell = row[index] if index < len(row) else ""
    return cell.strip() if isinstance(cell, str) else ""


def _is_same_row(row: Row, header: Row) -> bool:
    indexes = range(max(len(row), len(header)))
    # Concatenated files repeat the byte-order mark too.
    return all(
        get_cell_text(row, index).lstrip("\ufeff") == get_cell_text(header, index)
        for index in indexes
    )
