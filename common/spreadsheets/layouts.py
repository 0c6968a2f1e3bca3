"""Finds the sheets, header rows and columns of an uploaded table, and applies a user's choices."""

import re
from collections.abc import Sequence

from common.diagnostics import Diagnostics
from common.encoding import decode_as, detect_encoding
from common.i18n import gettext
from common.spreadsheets.headings import MAX_TITLE_ROWS
from common.spreadsheets.readers import (
    DELIMITERS,
    MAX_COLUMNS,
    Row,
    Sheet,
    SheetError,
    is_workbook,
    read_csv_head,
    read_csv_sheet,
    read_workbook_sheets,
)
from common.spreadsheets.tables import (
    Column,
    SheetLayout,
    SheetOptions,
    Table,
    TableOptions,
    TableSchema,
    get_cell_text,
)

SAMPLE_ROW_COUNT = 200


def load_table(
    content: bytes,
    schema: TableSchema,
    diagnostics: Diagnostics,
    options: TableOptions | None = None,
) -> Table:
    """Parse `content`, and add its errors to `diagnostics`.

    A table is returned even after an error, so that the user can correct `options`.
    """
    table = Table(schema, options or TableOptions())
    try:
        sheets = _read_sheets(content, table)
    except SheetError as error:
        diagnostics.add_error("", "", str(error))
        return table
    table.layouts = [
        _build_layout(sheet, schema, table.options.sheets.get(index, SheetOptions()))
        for index, sheet in enumerate(sheets)
    ]
    _select_sheets(table)
    if not any(layout.is_used for layout in table.layouts):
        diagnostics.add_error("", "", gettext("No sheet is selected. Select a sheet to import."))
    for layout in table.layouts:
        if layout.is_used:
            _validate_layout(layout, schema, diagnostics)
    table.is_valid = not diagnostics.has_errors
    return table


def _read_sheets(content: bytes, table: Table) -> list[Sheet]:
    if is_workbook(content):
        return read_workbook_sheets(content)
    table.is_text = True
    table.encoding = table.options.encoding or detect_encoding(content) or ""
    if not table.encoding:
        raise SheetError(gettext("This is neither an XLSX workbook nor CSV text."))
    try:
        text = decode_as(content, table.encoding).removeprefix("\ufeff").rstrip("\x1a")
    except UnicodeError as error:
        message = gettext("The file is not valid %(encoding)s. Select another encoding.")
        raise SheetError(message % {"encoding": table.encoding_label}) from error
    if re.match(r"\s*<(\?xml|!doctype|html|table|meta)\b", text, re.IGNORECASE):
        raise SheetError(
            gettext("This is an HTML or XML file. Open it in Excel and save it as .xlsx.")
        )

    def score_delimiter(delimiter: str) -> tuple[bool, int, int]:
        rows = read_csv_head(text, delimiter, MAX_TITLE_ROWS)
        scores = [_score_header(row, table.schema) for row in rows]
        return *max(scores, default=(False, 0)), sum(len(row) > 1 for row in rows)

    return [read_csv_sheet(text, max(DELIMITERS, key=score_delimiter))]


def _score_header(row: Row, schema: TableSchema) -> tuple[bool, int]:
    fields = {schema.match_heading(cell) for cell in row if isinstance(cell, str)} - {""}
    return schema.is_complete(fields), len(fields)


def _find_header_row(rows: Sequence[Row], schema: TableSchema) -> int:
    """Return a row number, or 0 if the table seems to start with data."""
    rows = rows[:MAX_TITLE_ROWS]
    scores = [_score_header(row, schema) for row in rows]
    if any(count for _is_complete, count in scores):
        return scores.index(max(scores)) + 1
    widest_row = max(rows, key=len, default=[])
    is_data = any(re.search(r"\d{3}", cell) for cell in widest_row if isinstance(cell, str))
    return 0 if is_data or not widest_row else rows.index(widest_row) + 1


def _is_subheader(header: Row, row: Row, schema: TableSchema) -> bool:
    """Return whether `row` subdivides a merged heading, as "A" and "B" do under "Options"."""
    indexes = [index for index in range(len(row)) if get_cell_text(row, index)]
    matched_indexes = [
        index for index in indexes if schema.match_heading(get_cell_text(row, index))
    ]
    other_headings = [cell for index, cell in enumerate(header) if index not in indexes]
    return (
        len(matched_indexes) > 1
        and any(not get_cell_text(header, index) for index in matched_indexes)
        and _score_header(other_headings, schema)[0]
    )


def _build_layout(sheet: Sheet, schema: TableSchema, options: SheetOptions) -> SheetLayout:
    header_row = options.header_row
    if header_row is None:
        header_row = _find_header_row(sheet.rows, schema)
    headers = sheet.rows[header_row - 1 : header_row + 1] if header_row else []
    if len(headers) == 2 and not _is_subheader(headers[0], headers[1], schema):
        headers.pop()
    data_index = header_row + (len(headers) == 2)
    sample_rows = sheet.rows[data_index : data_index + SAMPLE_ROW_COUNT]
    width = min(MAX_COLUMNS, max(map(len, headers + sheet.rows[data_index:]), default=0))
    columns = [
        Column(
            index,
            next(filter(None, (get_cell_text(row, index) for row in reversed(headers))), ""),
            [text for row in sample_rows if (text := get_cell_text(row, index))],
        )
        for index in range(width)
    ]
    detected_fields = schema.match_columns(columns)
    selected_fields = options.fields_by_column
    fields = [
        selected_fields.get(index, "" if name in selected_fields.values() else name)
        for index, name in enumerate(detected_fields)
    ]
    return SheetLayout(sheet, options, header_row, data_index + 1, columns, detected_fields, fields)


def _select_sheets(table: Table) -> None:
    """Use each visible sheet that has the required columns, or else the one that has the most."""
    for layout in table.layouts:
        is_importable = not layout.sheet.is_hidden and table.schema.is_complete(set(layout.fields))
        layout.is_used = is_importable if layout.options.is_used is None else layout.options.is_used
    candidates = [layout for layout in table.layouts if layout.options.is_used is None]
    if candidates and not any(layout.is_used for layout in table.layouts):
        best_layout = max(
            candidates, key=lambda layout: (not layout.sheet.is_hidden, len(set(layout.fields)))
        )
        best_layout.is_used = True
    for layout in table.layouts:
        layout.is_named = sum(other.is_used for other in table.layouts) > 1


def _validate_layout(layout: SheetLayout, schema: TableSchema, diagnostics: Diagnostics) -> None:
    location = gettext("Sheet “%(sheet)s”", sheet=layout.sheet.name) if layout.is_named else ""
    if not schema.is_complete(set(layout.fields)):
        diagnostics.add_error(location, "", gettext(schema.incomplete_message))
    for column, name in zip(layout.columns, layout.fields, strict=True):
        if name and (first_column := layout.get_column(name)) != column:
            message = gettext(
                "Columns %(first)s and %(second)s both match “%(field)s”. Select one of them.",
                first=first_column,
                second=column,
                field=schema.get_labels()[name],
            )
            diagnostics.add_error(location, "", message)
    if any(len(row) > MAX_COLUMNS for row in layout.sheet.rows):
        diagnostics.add_warning(
            gettext("Columns after the first %(limit)s were ignored.", limit=MAX_COLUMNS)
        )
