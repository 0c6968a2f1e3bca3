"""Loads the example packages of other judges as dictionaries of files, and parses them."""

import io
import tempfile
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from common.diagnostics import Diagnostics
from problems.packages import PackageError
from problems.packages.files import PackageFile
from problems.packages.formats.context import ReaderContext
from problems.packages.formats.detection import parse_external_packages, parse_unzipped_upload
from problems.packages.formats.markup.statement import StatementBuilder

FORMAT_EXAMPLES_DIR = Path(__file__).parents[2] / "examples" / "formats"


def load_format_example(name):
    root = FORMAT_EXAMPLES_DIR / name
    paths = (path for path in sorted(root.rglob("*")) if path.is_file())
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def replace_in_file(files, name, old, new):
    assert old.encode() in files[name]
    return files | {name: files[name].replace(old.encode(), new.encode())}


def remove_files(files, *prefixes):
    return {name: content for name, content in files.items() if not name.startswith(prefixes)}


def build_files(files):
    return {
        name: PackageFile.from_bytes(
            name, content if isinstance(content, bytes) else content.encode()
        )
        for name, content in files.items()
    }


def parse_all_problems(upload):
    """Return the parsed packages, with bytes instead of `PackageFile` objects, and the warnings."""
    diagnostics, packages = Diagnostics(), None
    with tempfile.TemporaryDirectory() as temp_directory, diagnostics.collect_errors():
        if isinstance(upload, bytes):
            packages = parse_unzipped_upload(io.BytesIO(upload), Path(temp_directory), diagnostics)
        else:
            packages = parse_external_packages(
                build_files(upload), Path(temp_directory), diagnostics
            )
        packages = packages and list(map(_load_contents, packages))
    diagnostics.raise_if_errors()
    return packages, diagnostics.warnings


def _load_contents(package):
    def read_files(files):
        return {name: b"".join(file.iter_chunks()) for name, file in files.items()}

    metadata = replace(package.metadata, images=read_files(package.metadata.images))
    return replace(package, files=read_files(package.files), metadata=metadata)


def parse_problem(upload):
    [package], _ = parse_all_problems(upload)
    return package


def get_warning_text(upload):
    return "\n".join(parse_all_problems(upload)[1])


def get_error_text(upload):
    with pytest.raises(PackageError) as raised:
        parse_all_problems(upload)
    return str(raised.value)


def summarize_subtasks(package):
    return [
        (subtask.points, subtask.scoring, subtask.dependencies) for subtask in package.plan.subtasks
    ]


@contextmanager
def create_statement_builder(**images):
    """Yield a `StatementBuilder` and the `Diagnostics` that it reports to."""
    with tempfile.TemporaryDirectory() as temp_directory:
        context = ReaderContext("", {}, Path(temp_directory), Diagnostics())
        files = build_files({f"{name}.png": content for name, content in images.items()})
        yield StatementBuilder(context, "statement", files), context.diagnostics
