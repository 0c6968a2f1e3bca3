"""Extracts the source files of a zip submission, within fixed limits. No Django."""

import re
from contextlib import suppress
from typing import IO, NamedTuple

from common.diagnostics import Diagnostics
from problems.packages import PackageError
from problems.packages.archive import list_zip_files
from problems.packages.files import PackageFile, get_common_directory, get_files_under
from problems.packages.languages import detect_language

MAX_FILE_COUNT = 200
MAX_TOTAL_BYTES = 512 * 1024
HEADER_SUFFIXES = (".h", ".hpp")
DEPENDENCY_PATH_PATTERN = re.compile(r"(^|/)(\.[^/]+|venv|site-packages|node_modules)/")


class ExtractedSources(NamedTuple):
    files: list[tuple[str, str]]  # name and code
    skipped_count: int  # source files that are unreadable or exceed a limit


def extract_sources(stream: IO[bytes]) -> ExtractedSources:
    """Read shallow and small files first, so that a bundled library cannot use up the limits."""
    try:
        members = _list_source_members(stream)
    except PackageError:
        return ExtractedSources([], skipped_count=1)
    files: list[tuple[str, str]] = []
    remaining_bytes = MAX_TOTAL_BYTES
    for name, member in members[:MAX_FILE_COUNT]:
        if member.size <= remaining_bytes:
            remaining_bytes -= member.size
            with suppress(PackageError):
                files.append((name, _read_code(member)))
    return ExtractedSources(sorted(files), len(members) - len(files))


def _list_source_members(stream: IO[bytes]) -> list[tuple[str, PackageFile]]:
    files = list_zip_files(stream, Diagnostics())
    members = [
        (name, member)
        for name, member in get_files_under(files, get_common_directory(files)).items()
        if (detect_language(name) or name.endswith(HEADER_SUFFIXES))
        and not DEPENDENCY_PATH_PATTERN.search(name)
    ]
    return sorted(members, key=lambda pair: (pair[0].count("/"), pair[1].size, pair[0]))


def _read_code(member: PackageFile) -> str:
    code = member.read(MAX_TOTAL_BYTES).decode("utf-8-sig", errors="replace")
    return code.replace("\r\n", "\n").replace("\0", "")  # PostgreSQL cannot store NUL
