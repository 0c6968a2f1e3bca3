"""Opens an XLSX workbook, counting each part's XML before openpyxl builds objects from it."""

import io
import zipfile
from contextlib import suppress
from typing import IO, Any
from xml.parsers import expat

from openpyxl import Workbook
from openpyxl.reader.excel import ExcelReader
from openpyxl.xml.constants import SHEET_MAIN_NS

from common.zip_limits import DIRECTORY_ENTRY_SIGNATURE, SAFE_COMPRESSION

MAX_PARTS = 10_000
MAX_RETAINED_ELEMENTS = 250_000  # Excel allows 65,490 cell formats of up to three elements
MAX_ELEMENTS_PER_RECORD = 50_000  # a row has up to 16,384 cells of up to three elements
MAX_RECORDS = 1_200_000  # a sheet has up to 1,048,576 rows
ATTRIBUTES_PER_ELEMENT = 10  # this many attributes use about the memory of one element
# openpyxl streams these records, and discards the content of each.
ROW_TAG, SHARED_STRING_TAG = f"{SHEET_MAIN_NS} row", f"{SHEET_MAIN_NS} si"


class WorkbookTooLargeError(Exception):
    """The workbook has too many parts, records or XML elements."""


def check_part_count(content: bytes) -> None:
    """Raise `WorkbookTooLargeError` if the zip `content` has too many entries.

    Call this before `ZipFile`, which builds an object for every entry.
    """
    if content.count(DIRECTORY_ENTRY_SIGNATURE) > MAX_PARTS:
        raise WorkbookTooLargeError


def load_workbook(content: bytes) -> Workbook:
    """Return a read-only workbook. Reading its rows can also raise `WorkbookTooLargeError`."""
    reader = _BoundedReader(content)
    reader.read()
    return reader.wb


class _BoundedReader(ExcelReader):
    def __init__(self, content: bytes) -> None:
        super().__init__(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
        self.archive = self._bounded_archive = _BoundedArchive(content)

    def read_strings(self) -> None:
        self._bounded_archive.record_tag = SHARED_STRING_TAG
        super().read_strings()
        self._bounded_archive.record_tag = ROW_TAG


class _BoundedArchive(zipfile.ZipFile):
    """openpyxl calls `read` for a part that it holds whole, and `open` for one that it streams."""

    def __init__(self, content: bytes) -> None:
        super().__init__(io.BytesIO(content))
        self.record_tag = ""
        self._counter = _ElementCounter()
        self._counted_parts: set[tuple[str, str]] = set()

    def read(self, name: Any, pwd: bytes | None = None) -> bytes:
        with self._open_counted(name, record_tag="") as part:
            return part.read()

    def open(self, name: Any, *args: Any, **kwargs: Any) -> IO[bytes]:
        return self._open_counted(name, self.record_tag)

    def _open_counted(self, name: str, record_tag: str) -> IO[bytes]:
        if self.getinfo(name).compress_type not in SAFE_COMPRESSION:
            raise zipfile.BadZipFile(f"{name} uses an unsupported compression method")
        if (name, record_tag) not in self._counted_parts:
            with super().open(name) as part:
                self._counter.count_part(part, record_tag)
            self._counted_parts.add((name, record_tag))
        return super().open(name)


class _ElementCounter:
    def __init__(self) -> None:
        self._record_tag = ""
        self._retained_count = self._record_count = self._count_in_record = 0
        self._is_in_record = False

    def count_part(self, part: IO[bytes], record_tag: str) -> None:
        self._record_tag = record_tag
        parser = expat.ParserCreate(namespace_separator=" ")
        parser.StartElementHandler, parser.EndElementHandler = (
            self._handle_start_tag,
            self._handle_end_tag,
        )
        parser.StartDoctypeDeclHandler = self._reject_doctype
        with suppress(expat.ExpatError):  # an image, or damage that openpyxl will report
            parser.ParseFile(part)

    def _handle_start_tag(self, tag: str, attributes: dict[str, str]) -> None:
        weight = 1 + len(attributes) // ATTRIBUTES_PER_ELEMENT
        if self._is_in_record:
            self._count_in_record += weight
        elif tag == self._record_tag:
            self._is_in_record, self._count_in_record = True, 0
            self._record_count += weight
        else:
            self._retained_count += weight
        if (
            self._count_in_record > MAX_ELEMENTS_PER_RECORD
            or self._record_count > MAX_RECORDS
            or self._retained_count > MAX_RETAINED_ELEMENTS
        ):
            raise WorkbookTooLargeError

    def _handle_end_tag(self, tag: str) -> None:
        if tag == self._record_tag:
            self._is_in_record = False

    def _reject_doctype(self, *declaration: Any) -> None:
        raise ValueError("A workbook part must not have a DOCTYPE.")
