import io
import zipfile

import pytest

from bench.parser_inputs import build_workbook, build_zip_directory
from common.spreadsheets.readers import SheetError, read_workbook_sheets

SHEET_PART = "xl/worksheets/sheet1.xml"


@pytest.mark.parametrize(
    ("part_name", "closing_tag", "element"),
    [
        (SHEET_PART, "</row>", "<c/>"),
        (SHEET_PART, "</worksheet>", "<si><a/></si>"),
        ("xl/styles.xml", "</cellXfs>", "<xf/>"),
        ("xl/styles.xml", "</styleSheet>", "<row><a/></row>"),
    ],
)
def test_read_workbook_rejects_too_many_retained_elements(part_name, closing_tag, element):
    with pytest.raises(SheetError, match="too many styles, cells or parts"):
        read_workbook_sheets(build_workbook(part_name, closing_tag, element, 260_000))


def test_read_workbook_rejects_too_many_parts():
    with pytest.raises(SheetError, match="too many styles, cells or parts"):
        read_workbook_sheets(build_zip_directory(20_000))


def test_read_workbook_does_not_count_streamed_rows_as_retained(monkeypatch):
    monkeypatch.setattr("common.spreadsheets.workbook_limits.MAX_RETAINED_ELEMENTS", 2000)
    content = build_workbook(SHEET_PART, "</sheetData>", "<row><c><v>1</v></c></row>", 3000)
    assert len(read_workbook_sheets(content)[0].rows) == 3001


def test_read_workbook_rejects_bzip2():
    compressed = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(build_workbook(SHEET_PART, "</row>", "", 0))) as source,
        zipfile.ZipFile(compressed, "w", zipfile.ZIP_BZIP2) as target,
    ):
        for name in source.namelist():
            target.writestr(name, source.read(name))
    with pytest.raises(SheetError, match="not a readable XLSX"):
        read_workbook_sheets(compressed.getvalue())
