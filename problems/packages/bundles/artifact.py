"""Reads the zip that a student submits to a problem in artifact mode."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from common.diagnostics import Diagnostics, PackageError
from common.i18n import gettext as _
from problems.packages import limits
from problems.packages.archive import open_upload
from problems.packages.file_trees import validate_file_tree
from problems.packages.files import PackageFiles, get_common_directory, get_files_under

ENTRY_POINT_NAME = "submission.py"


@contextmanager
def open_artifact(
    source: IO[bytes], *, max_size_mb: int = limits.MAX_ARTIFACT_MB
) -> Iterator[PackageFiles]:
    max_zip_bytes = max_size_mb * limits.MIB
    if source.seek(0, io.SEEK_END) > max_zip_bytes:
        message = _(
            "The zip is larger than this problem's limit of %(limit)s MB.", limit=max_size_mb
        )
        raise PackageError.from_message(message)
    max_unpacked_bytes = min(
        max(limits.ARTIFACT_UNPACK_FACTOR * max_zip_bytes, limits.MIN_ARTIFACT_UNPACKED_BYTES),
        limits.MAX_ARTIFACT_UNPACKED_BYTES,
    )
    diagnostics = Diagnostics()
    with open_upload(source, diagnostics) as files:
        # Students often zip the directory instead of its contents.
        files = get_files_under(files, get_common_directory(files))
        validate_file_tree(
            files, diagnostics, max_files=limits.MAX_ARTIFACT_FILES, max_bytes=max_unpacked_bytes
        )
        if ENTRY_POINT_NAME not in files:
            message = _("The file is missing from the root of the zip.")
            diagnostics.add_error(ENTRY_POINT_NAME, "", message)
        elif files[ENTRY_POINT_NAME].size > limits.MAX_ENTRY_POINT_BYTES:
            message = _(
                "The file is larger than %(limit)s. Move its data to separate files.",
                limit=limits.format_size(limits.MAX_ENTRY_POINT_BYTES),
            )
            diagnostics.add_error(ENTRY_POINT_NAME, "", message)
        diagnostics.raise_if_errors()
        yield files


def validate_artifact(source: IO[bytes], *, max_size_mb: int) -> None:
    """Read every file, so that corruption is reported on submission and not during judging."""
    with open_artifact(source, max_size_mb=max_size_mb) as files:
        for file in files.values():
            file.check_integrity()
