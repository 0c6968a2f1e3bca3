"""Builds a bundle zip from a setter's source directory."""

import json
from contextlib import suppress
from pathlib import Path
from typing import IO

from common.diagnostics import Diagnostics
from problems.packages.archive import open_upload
from problems.packages.bundles.manifest import BUNDLE_MANIFEST_NAME, DEFAULT_TEMPLATE
from problems.packages.bundles.reader import SOLUTION_PREFIX
from problems.packages.file_trees import write_zip


def build_bundle(
    directory: Path,
    destination: IO[bytes],
    *,
    keep_template: bool,
    excluded_path: Path | None = None,
) -> None:
    """Zip `directory` without its reference solutions.

    Pass the output file as `excluded_path`, so that a previous build is not zipped too.
    """
    diagnostics = Diagnostics()
    with open_upload(directory, diagnostics, include_directories=True) as files:
        diagnostics.raise_if_errors()
        excluded_template = None if keep_template else _read_template_name(directory)
        excluded_path = excluded_path and excluded_path.resolve()
        contents = {
            name: file.iter_chunks()
            for name, file in files.items()
            if not any(part.startswith(SOLUTION_PREFIX) for part in name.lower().split("/"))
            and name != excluded_template
            and (directory / name).resolve() != excluded_path
            and "__pycache__" not in name.split("/")
        }
        write_zip(contents, destination)


def _read_template_name(directory: Path) -> object:
    # `read_bundle` reports an invalid manifest later.
    with suppress(OSError, ValueError, AttributeError, RecursionError):
        fields = json.loads((directory / BUNDLE_MANIFEST_NAME).read_bytes())
        return fields.get("template") or DEFAULT_TEMPLATE
    return DEFAULT_TEMPLATE
