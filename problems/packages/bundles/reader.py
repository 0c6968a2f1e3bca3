"""Reads a Neuro OJ bundle: a manifest, a statement, and an evaluator script or questions."""

import io
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from common.bounded_json import JsonTooLargeError, load_json
from common.diagnostics import Diagnostics, PackageError
from common.i18n import gettext as _
from problems.packages import limits
from problems.packages.archive import is_zip, open_upload
from problems.packages.bundles.manifest import (
    BUNDLE_MANIFEST_NAME,
    DEFAULT_TEMPLATE,
    BundleManifest,
    parse_bundle_manifest,
)
from problems.packages.discovery import find_init_yml
from problems.packages.file_trees import validate_file_tree, write_zip
from problems.packages.files import PackageFile, PackageFiles, build_size_error, read_text
from problems.packages.questions import QuestionSpec, parse_questions

STATEMENT_NAME = "statement.md"
EVALUATOR_SCRIPT_NAME = "evaluate.py"
QUESTIONS_NAME = "questions.json"
SOLUTION_PREFIX = "submission"  # of reference solutions, which must never reach students


@dataclass(frozen=True)
class Bundle:
    manifest: BundleManifest
    statement: str
    template: str  # the editor's starter code
    questions: Sequence[QuestionSpec]
    warnings: Sequence[str]


def is_bundle(source: IO[bytes] | Path) -> bool:
    """Return whether `source` is a Neuro OJ bundle.

    A bundle nested in a subdirectory counts, so that `read_bundle` can report that error.
    """
    if not (isinstance(source, Path) and source.is_dir()) and not is_zip(source):
        return False
    with open_upload(source, Diagnostics()) as files:
        nested_manifest = _find_nested_manifest(files)
        # A QDUOJ export also has a problem.json in each directory, next to testcase/.
        is_other_format = find_init_yml(files) or any("/testcase/" in name for name in files)
        return BUNDLE_MANIFEST_NAME in files or bool(nested_manifest and not is_other_format)


def read_bundle(source: IO[bytes] | Path, package: IO[bytes]) -> Bundle:
    """Validate the zip `source`. For a programming problem, zip its judging files to `package`."""
    size = source.stat().st_size if isinstance(source, Path) else source.seek(0, io.SEEK_END)
    if size > limits.MAX_BUNDLE_BYTES:
        raise build_size_error("", limits.MAX_BUNDLE_BYTES)
    diagnostics = Diagnostics()
    with (
        diagnostics.collect_errors(),
        open_upload(source, diagnostics, include_directories=True) as files,
    ):
        if bundle := _parse_bundle(files, diagnostics):
            if bundle.manifest.programming:
                judging_names = files.keys() - {BUNDLE_MANIFEST_NAME, STATEMENT_NAME}
                write_zip({name: files[name].iter_chunks() for name in judging_names}, package)
            return bundle
    raise PackageError(*diagnostics.errors)


def _parse_bundle(files: PackageFiles, diagnostics: Diagnostics) -> Bundle | None:
    _validate_sizes(files, diagnostics)
    fields = _load_manifest_fields(files)
    _validate_format_version(fields.get("format_version"), diagnostics)
    manifest = parse_bundle_manifest(fields, diagnostics)
    is_paper = fields.get("is_objective") is True
    statement, template = "", ""
    questions: Sequence[QuestionSpec] = ()
    with diagnostics.collect_errors():
        statement = _read_statement(files, fields.get("description"), is_required=not is_paper)
    with diagnostics.collect_errors():
        required_name = QUESTIONS_NAME if is_paper else EVALUATOR_SCRIPT_NAME
        if required_name not in files:
            message = _("The file is missing from the root of the zip.")
            diagnostics.add_error(required_name, "", message)
        elif is_paper:
            questions = parse_questions(_load_json_file(files[QUESTIONS_NAME]), diagnostics)
        elif manifest and manifest.programming:
            template = _read_template(files, manifest.programming.template, diagnostics)
    if manifest is None or diagnostics.has_errors:
        return None
    return Bundle(manifest, statement, template, questions, diagnostics.warnings)


def _validate_format_version(version: object, diagnostics: Diagnostics) -> None:
    if version is None:
        message = _("This field is required, and must be the number 1.")
    elif isinstance(version, bool) or version != 1:
        message = _(
            "The value must be the number 1, not %(value)s.", value=json.dumps(version)[:50]
        )
    else:
        return
    diagnostics.add_error(BUNDLE_MANIFEST_NAME, "format_version", message)


def _validate_sizes(files: PackageFiles, diagnostics: Diagnostics) -> None:
    validate_file_tree(
        files,
        diagnostics,
        max_files=limits.MAX_BUNDLE_FILES,
        max_bytes=limits.MAX_BUNDLE_UNPACKED_BYTES,
    )
    for file in files.values():
        if file.size > limits.MAX_BUNDLE_FILE_BYTES:
            limit = limits.format_size(limits.MAX_BUNDLE_FILE_BYTES)
            message = _("The file is larger than the limit of %(limit)s.", limit=limit)
            diagnostics.add_error(file.name, "", message)


def _find_nested_manifest(files: PackageFiles) -> str | None:
    names = (name for name in files if name.endswith(f"/{BUNDLE_MANIFEST_NAME}"))
    return min(names, key=len, default=None)


def _load_manifest_fields(files: PackageFiles) -> dict[str, Any]:
    if BUNDLE_MANIFEST_NAME in files:
        if isinstance(fields := _load_json_file(files[BUNDLE_MANIFEST_NAME]), dict):
            return fields
        message = _("The file must contain a JSON object.")
    elif nested_manifest := _find_nested_manifest(files):
        message = _(
            "The file is inside the directory %(directory)s. "
            "Zip the contents of that directory, not the directory itself.",
            directory=nested_manifest.removesuffix(BUNDLE_MANIFEST_NAME),
        )
    else:
        message = _("The file is missing from the root of the zip.")
    raise PackageError.from_message(message, file=BUNDLE_MANIFEST_NAME)


def _load_json_file(file: PackageFile) -> Any:
    try:
        return load_json(file.read(limits.MAX_JSON_BYTES), limits.MAX_JSON_VALUES)
    except JsonTooLargeError as error:
        message = _("The file contains more than %(limit)s values.", limit=f"{error.max_values:,}")
    except UnicodeDecodeError:
        message = _("The file is not UTF-8. Save it as UTF-8.")
    except ValueError as error:
        message = _("Invalid JSON: %(reason)s.", reason=error)
    except RecursionError:
        message = _("The JSON values are nested too deeply.")
    raise PackageError.from_message(message, file=file.name)


def _read_statement(files: PackageFiles, description: object, *, is_required: bool) -> str:
    """Return statement.md, or else the manifest's `description`."""
    if STATEMENT_NAME in files:
        text = read_text(files[STATEMENT_NAME])
        error = PackageError.from_message(_("The statement is blank."), file=STATEMENT_NAME)
    else:
        text = description if isinstance(description, str) else ""
        message = _("This field is required, because there is no statement.md.")
        error = PackageError.from_message(message, file=BUNDLE_MANIFEST_NAME, field="description")
    if is_required and not text.strip():
        raise error
    return text


def _read_template(files: PackageFiles, declared_name: str | None, diagnostics: Diagnostics) -> str:
    name = declared_name or DEFAULT_TEMPLATE
    if name.lower().startswith(SOLUTION_PREFIX):
        message = _(
            "The template %(name)s is named like a solution, so it is not shown.", name=name
        )
        diagnostics.add_warning(message)
    elif name not in files:
        if declared_name:
            message = _(
                "The template %(name)s is not in the zip, so the editor starts empty.", name=name
            )
            diagnostics.add_warning(message)
    elif files[name].size > limits.MAX_TEMPLATE_BYTES:
        message = _("The template %(name)s is over 256 KiB, so the editor starts empty.", name=name)
        diagnostics.add_warning(message)
    else:
        return read_text(files[name])
    return ""
