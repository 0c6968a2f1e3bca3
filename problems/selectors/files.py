"""Reads a problem's files from storage."""

import hashlib
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from typing import IO

from problems.models import FilePack, Problem, ProblemVersion, StoredFile
from problems.packages.bundles.reader import SOLUTION_PREFIX
from problems.packages.files import PackageFile, PackageFiles
from problems.packages.limits import MIB

MAX_TEXT_BYTES = 2 * MIB


@contextmanager
def open_version_files(version: ProblemVersion) -> Iterator[PackageFiles]:
    """Yield the files of `version` by name. A pack is opened when one of its files is read."""
    with ExitStack() as stack:

        @cache
        def open_pack(pack_id: int) -> zipfile.ZipFile:
            pack = FilePack.objects.get(pk=pack_id)
            return zipfile.ZipFile(stack.enter_context(pack.file.open()))

        def open_member(file: StoredFile) -> IO[bytes]:
            return open_pack(file.pack_id).open(file.member)

        yield {
            name: PackageFile(
                name, file.size, partial(open_member, file), stored_content=file.content
            )
            for name, file in version.files.items()
        }


@contextmanager
def open_bundle_files(problem: Problem) -> Iterator[PackageFiles]:
    """Yield a bundle's files, with the template file taken from `EvaluationSettings.template`."""
    assert problem.version is not None
    template_name, template = problem.evaluation.template_name, problem.evaluation.template
    with open_version_files(problem.version) as files:
        if template and not template_name.lower().startswith(SOLUTION_PREFIX):
            files[template_name] = PackageFile.from_bytes(template_name, template.encode())
        yield files


@contextmanager
def open_editable_files(problem: Problem) -> Iterator[PackageFiles]:
    """Yield the files that the file editor lists."""
    if problem.version is None:
        yield {}
    elif problem.is_bundle:
        with open_bundle_files(problem) as files:
            yield files
    else:
        with open_version_files(problem.version) as files:
            yield files


def get_test_data_names(version: ProblemVersion | None) -> set[str]:
    """Return the names of the input and answer files. A bundle has none."""
    if version is None or version.plan_data is None:
        return set()
    return version.plan.get_file_names() - version.plan.get_source_names()


def compute_file_digest(file: PackageFile) -> str:
    if file.stored_content:
        return file.stored_content.digest
    return hashlib.sha256(b"".join(file.iter_chunks())).hexdigest()


def read_text(file: PackageFile) -> str | None:
    """Return None if `file` is larger than `MAX_TEXT_BYTES` or is not UTF-8 text."""
    if file.size > MAX_TEXT_BYTES:
        return None
    try:
        text = file.read(MAX_TEXT_BYTES).decode()
    except UnicodeDecodeError:
        return None
    return None if "\0" in text else text
