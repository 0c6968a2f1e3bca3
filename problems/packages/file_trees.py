"""Validates and zips file trees that a sandbox extracts under their original names."""

import zipfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO

from common.diagnostics import Diagnostics
from common.i18n import gettext as _
from problems.packages.files import CHUNK_BYTES, PackageFiles
from problems.packages.limits import format_size

MAX_PATH_COMPONENT_BYTES = 255


def validate_file_tree(
    files: PackageFiles, diagnostics: Diagnostics, *, max_files: int, max_bytes: int
) -> None:
    """Check `files` against `max_files` and `max_bytes`, using their declared sizes.

    A read stops at the declared size, so the limits also hold for the real data.
    """
    if len(files) > max_files:
        message = _(
            "The zip contains %(count)s files, but the limit is %(limit)s.",
            count=f"{len(files):,}",
            limit=f"{max_files:,}",
        )
        diagnostics.add_error("", "", message)
        return
    if (total_bytes := sum(file.size for file in files.values())) > max_bytes:
        message = _(
            "The zip unpacks to %(size)s, but the limit is %(limit)s.",
            size=format_size(total_bytes),
            limit=format_size(max_bytes),
        )
        diagnostics.add_error("", "", message)
    directories = _list_directories(files, max_files + 1)
    if len(directories) > max_files:
        message = _("The zip contains more than %(limit)s directories.", limit=f"{max_files:,}")
        diagnostics.add_error("", "", message)
    for name in files:
        if name in directories:
            diagnostics.add_error(name, "", _("The path is both a file and a directory."))
        elif any(
            len(part.encode(errors="replace")) > MAX_PATH_COMPONENT_BYTES
            for part in name.split("/")
        ):
            message = _(
                "A file or directory name in the path is longer than %(limit)s bytes.",
                limit=MAX_PATH_COMPONENT_BYTES,
            )
            diagnostics.add_error(name, "", message)


def _list_directories(paths: Iterable[str], max_count: int) -> set[str]:
    """Stop at `max_count`, because one path can imply hundreds of directories."""
    directories = {""}
    for path in paths:
        directory = path.rstrip("/").rpartition("/")[0]
        while directory not in directories and len(directories) < max_count:
            directories.add(directory)
            directory = directory.rpartition("/")[0]
    return directories


def iter_file_chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(lambda: file.read(CHUNK_BYTES), b"")


def write_zip(contents: Mapping[str, Iterable[bytes]], destination: IO[bytes]) -> None:
    """Write a reproducible zip: the same `contents` always give the same bytes."""
    with zipfile.ZipFile(destination, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name in sorted(contents):
            with archive.open(name, "w") as member:
                for chunk in contents[name]:
                    member.write(chunk)
