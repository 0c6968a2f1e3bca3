"""Writes a problem's files as a zip, for export and download."""

import json
from collections.abc import Iterable, Mapping
from typing import IO

from django.core.exceptions import ValidationError
from django.http import FileResponse

from common.i18n import gettext as _
from common.temporary_files import create_temporary_file
from problems.extensions import get_question_store
from problems.models import Problem, ProblemVersion
from problems.packages.bundles.manifest import BUNDLE_MANIFEST_NAME
from problems.packages.bundles.reader import QUESTIONS_NAME, STATEMENT_NAME
from problems.packages.file_trees import write_zip
from problems.packages.limits import MAX_BUNDLE_FILES

from .files import open_bundle_files, open_version_files
from .manifests import build_manifest

ChunksByName = Mapping[str, Iterable[bytes]]


def export_files(version: ProblemVersion, destination: IO[bytes]) -> None:
    with open_version_files(version) as files:
        write_zip({name: file.iter_chunks() for name, file in files.items()}, destination)


def export_bundle(problem: Problem, destination: IO[bytes], *, with_number: bool) -> None:
    """Write a bundle that imports to the same problem.

    Only a superuser can import a bundle that was written `with_number`.
    """
    if problem.is_paper:
        questions_json = _encode_json(get_question_store().export_questions(problem))
        write_bundle(
            problem, {QUESTIONS_NAME: [questions_json]}, destination, with_number=with_number
        )
    elif problem.is_bundle and problem.version:
        with open_bundle_files(problem) as files:
            contents = {name: file.iter_chunks() for name, file in files.items()}
            write_bundle(problem, contents, destination, with_number=with_number)
    else:
        message = _("%(problem)s has no bundle to export.", problem=problem.display_id)
        raise ValidationError(message)


def write_bundle(
    problem: Problem, files: ChunksByName, destination: IO[bytes], *, with_number: bool = False
) -> None:
    """Write `files` with a manifest and a statement that are built from `problem`."""
    manifest = {"format_version": 1, **build_manifest(problem)}
    manifest["tags"] = [tag.name for tag in problem.tags.all()]
    if with_number:
        manifest["number"] = problem.number
    contents = dict(files)
    if len(contents) + 2 > MAX_BUNDLE_FILES:  # no room for both the manifest and the statement
        manifest["description"] = problem.statement
    else:
        contents[STATEMENT_NAME] = [problem.statement.encode()]
    contents[BUNDLE_MANIFEST_NAME] = [_encode_json(manifest)]
    write_zip(contents, destination)


def build_version_download(version: ProblemVersion) -> FileResponse:
    """Return the files of `version` as a zip attachment.

    The zip has the hidden tests, so the caller must check that the user can edit the problem.
    """
    zip_file = create_temporary_file()
    export_files(version, zip_file)
    return _build_attachment(zip_file, f"{version.problem.display_id}-package.zip")


def build_bundle_download(problem: Problem, *, with_number: bool) -> FileResponse:
    zip_file = create_temporary_file()
    export_bundle(problem, zip_file, with_number=with_number)
    return _build_attachment(zip_file, f"{problem.display_id}.zip")


def build_inputs_download(problem: Problem, version: ProblemVersion) -> FileResponse:
    """Zip the test inputs, without any file that is also an answer."""
    cases, zip_file = version.plan.cases, create_temporary_file()
    input_names = {case.input for case in cases if case.input} - {case.answer for case in cases}
    output_names = "".join(f"{case.input or '-'}\t{case.answer}\n" for case in cases)
    with open_version_files(version) as files:
        contents = {name: files[name].iter_chunks() for name in input_names}
        write_zip({"output-names.txt": [output_names.encode()], **contents}, zip_file)
    return _build_attachment(zip_file, f"{problem.display_id}-inputs.zip")


def _build_attachment(file: IO[bytes], file_name: str) -> FileResponse:
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=file_name)


def _encode_json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, indent=2).encode() + b"\n"
