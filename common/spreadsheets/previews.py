"""The preview step of every table import. Its template is partials/table_preview.html."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext as _

from common.diagnostics import Diagnostics, escape_unprintable
from common.encoding import ENCODING_LABELS
from common.spreadsheets.layouts import load_table
from common.spreadsheets.readers import MAX_SHEETS
from common.spreadsheets.tables import (
    SheetLayout,
    SheetOptions,
    Table,
    TableOptions,
    TableSchema,
    get_cell_text,
)
from common.spreadsheets.uploads import delete_upload, read_upload, store_upload

IGNORE_COLUMN = "-"
COLUMN_PARAMETER = re.compile(r"sheet-([0-9]{1,2})-column-([0-9]{1,3})")
ROW_RANGE = re.compile(r"([0-9]{1,6})(?:-([0-9]{1,6}))?")
MAX_SKIPPED_ROWS_CHARS = 500
MAX_COLUMN_CONTROLS = 800  # Django rejects a request with over 1,000 fields
MAX_LISTED_ERRORS = 30
MAX_LISTED_ROWS = 50


class TablePreview:
    """Loads the file that `request` uploads or refers to, with the options that it posts."""

    def __init__(self, request: HttpRequest, schema: TableSchema) -> None:
        self.diagnostics = Diagnostics()
        self._data = request.POST
        self._upload_scope = f"{request.user.pk}:{request.path}"
        file = request.FILES.get("file")
        self.token = (
            store_upload(file, self._upload_scope) if file else self._data.get("upload", "")
        )
        content = read_upload(self.token, self._upload_scope)
        self.is_available = content is not None
        options = _parse_options(self._data, schema, self.diagnostics)
        if content is None:
            message = _("This upload has expired or was already imported. Upload the file again.")
            self.diagnostics.add_error("", "", message)
            self.table = Table(schema, options)
        else:
            self.table = load_table(content, schema, self.diagnostics, options)
        self.digest = ""

    def check_confirmation(self, result: object) -> bool:
        """Return whether the user chose to import, having seen a preview of the same `result`."""
        self.digest = hashlib.sha256(repr(result).encode()).hexdigest()
        if "import" not in self._data or self.diagnostics.has_errors:
            return False
        if self._data["import"] != self.digest:
            self.diagnostics.add_warning(_("The preview has changed. Check it, then import."))
        return self._data["import"] == self.digest

    def delete_upload(self) -> None:
        delete_upload(self.token, self._upload_scope)

    @property
    def listed_errors(self) -> list[str]:
        return [str(error) for error in self.diagnostics.errors[:MAX_LISTED_ERRORS]]

    @property
    def encoding_choices(self) -> list[tuple[str, str]]:
        return list(ENCODING_LABELS.items())

    def iter_sheet_contexts(self) -> Iterator[dict[str, Any]]:
        labels = self.table.schema.get_labels()
        used_count = sum(layout.is_used for layout in self.table.layouts)
        for index, layout in enumerate(self.table.layouts):
            yield {
                "layout": layout,
                "prefix": f"sheet-{index}",
                "skipped_rows": self._data.get(f"sheet-{index}-skip", ""),
                "choices": [(IGNORE_COLUMN, _("Ignore")), *labels.items()],
                "column_mappings": [
                    {
                        "column": column,
                        "label": labels.get(name, ""),
                        "choice": _get_column_choice(layout, column.index),
                        "is_editable": column.index < MAX_COLUMN_CONTROLS // max(used_count, 1),
                    }
                    for column, name in zip(layout.columns, layout.fields, strict=True)
                    if name or column.heading or column.sample_values
                ],
                "ignored_rows": [
                    (number, reason, _summarize_row(layout, number))
                    for number, reason in sorted(layout.ignored_rows.items())[:MAX_LISTED_ROWS]
                ],
            }


def _get_column_choice(layout: SheetLayout, index: int) -> str:
    choice = layout.options.fields_by_column.get(index)
    return "" if choice is None else choice or IGNORE_COLUMN


def _summarize_row(layout: SheetLayout, number: int) -> str:
    row = layout.sheet.rows[number - 1]
    return " | ".join(filter(None, (get_cell_text(row, index) for index in range(len(row)))))


def _parse_options(data: QueryDict, schema: TableSchema, diagnostics: Diagnostics) -> TableOptions:
    labels = schema.get_labels()
    fields_by_sheet: dict[int, dict[int, str]] = defaultdict(dict)
    for parameter in data:
        value = data.get(parameter, "")
        if (match := COLUMN_PARAMETER.fullmatch(parameter)) and value in (IGNORE_COLUMN, *labels):
            fields_by_sheet[int(match[1])][int(match[2])] = value.removeprefix(IGNORE_COLUMN)
    sheets = {}
    for index in range(MAX_SHEETS):
        header_row = data.get(f"sheet-{index}-header", "")
        sheets[index] = SheetOptions(
            is_used={"yes": True, "no": False}.get(data.get(f"sheet-{index}-use", "")),
            header_row=int(header_row) if re.fullmatch("[0-9]{1,6}", header_row) else None,
            fields_by_column=fields_by_sheet[index],
            skipped_rows=_parse_row_ranges(data.get(f"sheet-{index}-skip", ""), diagnostics),
        )
    encoding = data.get("encoding", "")
    return TableOptions(encoding if encoding in ENCODING_LABELS else "", sheets)


def _parse_row_ranges(text: str, diagnostics: Diagnostics) -> list[range]:
    parts = re.findall(r"[^\s,;\uff0c]+", text)
    matches = [match for part in parts if (match := ROW_RANGE.fullmatch(part))]
    ranges = [range(int(match[1]), int(match[2] or match[1]) + 1) for match in matches]
    if len(ranges) < len(parts) or not all(ranges) or len(text) > MAX_SKIPPED_ROWS_CHARS:
        message = _("“%(text)s” is not a list of row numbers, such as 3, 40-42.")
        diagnostics.add_error("", "", message % {"text": escape_unprintable(text[:40])})
        return []
    return ranges
