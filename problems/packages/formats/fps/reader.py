"""Streams the problems out of FPS documents."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import Element

from common.diagnostics import Diagnostics, PackageError
from common.i18n import gettext as _
from problems.packages import limits
from problems.packages.budget import ParsingBudget
from problems.packages.files import PackageFile
from problems.packages.formats.context import ReaderContext, build_problem_count_error
from problems.packages.formats.fps.item import EXTENSION_BY_TEST_TAG, read_item
from problems.packages.formats.safe_xml import iter_root_children
from problems.packages.parsed_package import ParsedPackage

# An optional byte order mark, then whitespace, comments and declarations, then the root tag.
HEADER_PATTERN = re.compile(
    rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?(?>\s+|<!--.*?-->|<(?!!--)[?!][^>]*>)*+<fps\b", re.S
)


class _TestSpooler:
    """Streams test data to disk, with the same limits on size and file count as a zip has."""

    def __init__(self, temp_directory: Path) -> None:
        self._temp_directory = temp_directory
        self._path_by_element: dict[Element, Path] = {}
        self._file_count = self._total_bytes = 0

    def limit_size(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            self._total_bytes += len(chunk)
            if self._total_bytes > limits.MAX_UNPACKED_BYTES:
                message = _(
                    "The upload contains more than %(limit)s of data.",
                    limit=limits.format_size(limits.MAX_UNPACKED_BYTES),
                )
                raise PackageError.from_message(message)
            yield chunk

    def open_sink(self, element: Element) -> IO[bytes] | None:
        """Return a file for the text of a test element, or None for any other element."""
        self._file_count += element.tag in (*EXTENSION_BY_TEST_TAG, "img", "solution")
        if self._file_count > limits.MAX_FILES:
            message = _(
                "The upload contains more than %(limit)s files. Export fewer problems at once.",
                limit=f"{limits.MAX_FILES:,}",
            )
            raise PackageError.from_message(message)
        if element.tag not in EXTENSION_BY_TEST_TAG:
            return None
        self._path_by_element[element] = self._temp_directory / f"fps-{self._file_count}"
        return self._path_by_element[element].open("wb")

    def pop_paths(self, item: Element) -> dict[Element, Path]:
        return {
            element: self._path_by_element.pop(element)
            for element in item.iter()
            if element.tag in EXTENSION_BY_TEST_TAG
        }


def has_fps_header(head: bytes) -> bool:
    head = head.replace(b"\0", b"")  # makes the ASCII markup of a UTF-16 file match
    return bool(HEADER_PATTERN.match(head) or re.search(rb"<!DOCTYPE\s+fps\b", head[:1000]))


def is_fps_file(file: PackageFile) -> bool:
    return not file.error and has_fps_header(next(file.iter_chunks(), b"")[:4096])


def read_fps_documents(
    documents: Mapping[str, Iterable[bytes]], temp_directory: Path, diagnostics: Diagnostics
) -> list[ParsedPackage]:
    """`documents` has the chunks of each FPS file, by its name in diagnostics."""
    spooler, budget = _TestSpooler(temp_directory), ParsingBudget()
    packages = []
    for problem_count, (location, item) in enumerate(_iter_items(documents, spooler), 1):
        if problem_count > limits.MAX_PROBLEMS:
            raise build_problem_count_error()
        context = ReaderContext(f"{location}: ", {}, temp_directory, diagnostics, budget)
        test_paths = spooler.pop_paths(item)
        with diagnostics.collect_errors():
            packages.append(read_item(item, test_paths, context))
    return packages


def _iter_items(
    documents: Mapping[str, Iterable[bytes]], spooler: _TestSpooler
) -> Iterator[tuple[str, Element]]:
    """Yield each `<item>`, with its location for diagnostics."""
    for name, chunks in documents.items():
        children = iter_root_children(name, spooler.limit_size(chunks), spooler.open_sink)
        for number, item in enumerate((child for child in children if child.tag == "item"), 1):
            title = item.findtext("title", "").strip()[:60]
            yield f"{name}, item {number}" + (f" ({title})" if title else ""), item
