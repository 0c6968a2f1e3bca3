"""Detects stored test data that is not UTF-8, and converts it as a new version."""

from contextlib import suppress
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from accounts.models import User
from common.diagnostics import PackageError
from common.i18n import gettext as _
from common.temporary_files import create_temporary_directory
from problems.models import Problem, ProblemVersion
from problems.packages.data_encoding import (
    UNKNOWN_ENCODING,
    EncodingSample,
    Utf8Validator,
    convert_files,
    describe_conversion,
    get_convertible_encodings,
    get_encoding_warning,
)
from problems.packages.limits import MIB
from problems.selectors.files import open_version_files

from .files import EditConflictError, FileChange, save_file_changes
from .imports import ImportResult

MAX_SCAN_BYTES = 64 * MIB  # the scan runs in a request


def convert_test_data(problem: Problem, encoding: str, *, author: User) -> str:
    """Return a message that names the converted files, or an empty string if there are none."""
    version = problem.version
    if not version or not (encodings := get_convertible_encodings(version.contents)):
        return ""
    with create_temporary_directory() as directory, open_version_files(version) as files:
        converted_files = convert_files(files, encodings, encoding, Path(directory))
        changes = [
            FileChange(name, version.files[name].digest, file)
            for name, file in converted_files.items()
        ]
        try:
            save_file_changes(problem, changes, author=author)
        except EditConflictError as error:
            raise PackageError.from_message(str(error)) from error
    return describe_conversion(encodings, encoding)


def convert_imported_data(
    result: ImportResult, encoding: str | None, *, author: User
) -> ImportResult:
    """Convert the test data of each problem in `result` from `encoding` to UTF-8.

    The import itself has succeeded, so a failed conversion becomes a warning.
    """
    if not encoding:
        return result
    warnings = list(result.warnings)
    for problem in (result.problem, *result.additional_problems):
        obsolete_warning = get_encoding_warning(problem.version.contents) if problem.version else ""
        try:
            if message := convert_test_data(problem, encoding, author=author):
                warnings = [*(text for text in warnings if text != obsolete_warning), message]
        except PackageError as error:
            warnings.append(_("The test data was not converted. %(error)s", error=error))
    return replace(result, warnings=warnings)


def record_test_data_encodings(version: ProblemVersion) -> None:
    """Add encodings to the `file_rows` of a version that was stored before uploads recorded them.

    The admin then offers to convert the files that are not UTF-8.
    """
    if version.plan_data is None or not (encodings := _detect_encodings(version)):
        return
    for name, encoding in encodings.items():
        version.file_rows[name] = list(version.files[name]._replace(encoding=encoding))
    ProblemVersion.objects.filter(pk=version.pk).update(file_rows=version.file_rows)


def _detect_encodings(version: ProblemVersion) -> dict[str, str]:
    sample, encodings = EncodingSample(), {}
    with open_version_files(version) as files:
        for name in _list_files_to_scan(version):
            validator = Utf8Validator()
            with suppress(PackageError):  # judging reports a damaged file
                for chunk in files[name].iter_chunks():
                    validator.feed(chunk)
            if validator.invalid_chunk:
                encodings[name] = sample.add(validator.invalid_chunk)
    detected_encoding = sample.detect()
    return {
        name: detected_encoding if encoding == UNKNOWN_ENCODING else encoding
        for name, encoding in encodings.items()
    }


def _list_files_to_scan(version: ProblemVersion) -> list[str]:
    """Return the smallest text test files without an encoding, up to `MAX_SCAN_BYTES` in total."""
    files, cases = version.files, version.plan.cases
    names = {name for case in cases for name in (case.input, case.answer) if name in files}
    names -= {name for case in cases if case.is_binary for name in (case.input, case.answer)}
    candidates = sorted((files[name].size, name) for name in names if not files[name].encoding)
    totals = accumulate(size for size, _name in candidates)
    return [
        name
        for (_size, name), total in zip(candidates, totals, strict=True)
        if total <= MAX_SCAN_BYTES
    ]
