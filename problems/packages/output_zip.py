"""Reads the zip that a student submits to an output-only problem."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from common.diagnostics import Diagnostics, PackageError
from common.i18n import gettext as _
from problems.packages import limits
from problems.packages.archive import open_upload
from problems.packages.file_trees import validate_file_tree
from problems.packages.files import PackageFiles

MAX_OUTPUT_ZIP_MB = 128
MAX_UNPACKED_BYTES = 1 * limits.GIB


@contextmanager
def open_output_zip(source: IO[bytes]) -> Iterator[PackageFiles]:
    if source.seek(0, io.SEEK_END) > MAX_OUTPUT_ZIP_MB * limits.MIB:
        message = _("The zip is larger than the limit of %(limit)s MB.", limit=MAX_OUTPUT_ZIP_MB)
        raise PackageError.from_message(message)
    diagnostics = Diagnostics()
    with open_upload(source, diagnostics) as files:
        validate_file_tree(
            files, diagnostics, max_files=2 * limits.MAX_CASES, max_bytes=MAX_UNPACKED_BYTES
        )
        diagnostics.raise_if_errors()
        yield files


def validate_output_zip(source: IO[bytes]) -> None:
    """Read every file, so that corruption is reported on submission and not during judging."""
    with open_output_zip(source) as files:
        for file in files.values():
            file.check_integrity()
