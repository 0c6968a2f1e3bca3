"""Parses a CTOJ, DMOJ or VNOJ package. Its tests are listed in `init.yml` or discovered by name."""

import re
from contextlib import ExitStack
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryFile

from common.diagnostics import Diagnostics, PackageError, format_names
from common.i18n import gettext as _
from problems.packages import limits
from problems.packages.archive import list_zip_files
from problems.packages.discovery import (
    detect_data_role,
    find_init_yml,
    find_test_pairs,
    parse_batch_number,
)
from problems.packages.files import (
    PackageFile,
    PackageFiles,
    get_common_directory,
    get_files_under,
    read_text,
)
from problems.packages.init_yml.cases import build_case
from problems.packages.init_yml.manifest import INIT_YML_NAME, InitManifest, read_init_yml
from problems.packages.name_suggestions import NameSuggester
from problems.packages.parsed_package import ParsedPackage, ProblemMetadata
from problems.packages.plan import Subtask, TestPlan
from problems.packages.plan_validation import describe_case_limit

STATEMENT_NAME = "statement.md"
JURY_PROGRAM_PATTERN = re.compile(
    r"(^|/)(check(er)?|chk|spj|interactor)\.(c|cc|cpp|py)$", re.IGNORECASE
)


def parse_package(
    files: PackageFiles,
    temp_directory: Path,
    diagnostics: Diagnostics,
    stack: ExitStack,
    *,
    has_jury_override: bool,
) -> ParsedPackage:
    """Parse the problem in `files`, with or without an `init.yml`.

    The result's files are readable while `stack` is open, which holds any nested zip.
    """
    if manifest_path := find_init_yml(files):
        manifest = read_init_yml(
            files[manifest_path], diagnostics, has_jury_override=has_jury_override
        )
        files = _get_files_beside_manifest(files, manifest_path, diagnostics)
    else:
        message = _("There is no init.yml, so tests were found by name and have equal points.")
        diagnostics.add_warning(message)
        manifest = InitManifest("", TestPlan(()))
        files = _change_root(files, get_common_directory(files), diagnostics)
    # The archive is optional: in a CTOJ package, `archive` names the upload itself.
    if archive := files.pop(manifest.archive, None):
        stream = stack.enter_context(TemporaryFile(dir=temp_directory))  # noqa: SIM115
        stream.writelines(archive.iter_chunks())
        # Precedence: the upload's other files, then the archive's, then previously stored ones.
        uploaded_files = {
            name: file
            for name, file in files.items()
            if not file.stored_content or name == INIT_YML_NAME
        }
        files = files | list_zip_files(stream, diagnostics, name=archive.name) | uploaded_files

    plan = manifest.plan
    if manifest.lists_tests:
        files = _flatten_directory(files, _find_data_directory(plan, files), diagnostics)
        _warn_of_unlisted_tests(files, manifest, diagnostics)
    else:
        if manifest_path:
            message = _("%(name)s lists no tests, so they were found by name.", name=manifest.name)
            diagnostics.add_warning(message)
        # Otherwise a directory named "input files" would classify all its files as inputs.
        data_directory = get_common_directory(filter(detect_data_role, files))
        files = _flatten_directory(files, data_directory, diagnostics)
        plan = _discover_tests(files, manifest, diagnostics)
    _validate_references(files, manifest, diagnostics)
    _warn_of_unused_programs(files, plan, diagnostics)
    return ParsedPackage(plan, files)


def extract_statement(package: ParsedPackage) -> ParsedPackage:
    """Move an uploaded statement.md from the package's files to its metadata."""
    if STATEMENT_NAME not in package.files or STATEMENT_NAME in package.plan.get_file_names():
        return package
    files = dict(package.files)
    statement = read_text(files.pop(STATEMENT_NAME))
    return ParsedPackage(package.plan, files, ProblemMetadata(statement=statement))


def _get_files_beside_manifest(
    files: PackageFiles, manifest_path: str, diagnostics: Diagnostics
) -> PackageFiles:
    directory = get_common_directory([manifest_path])
    files = _change_root(files, directory, diagnostics)
    manifest_file = files.pop(manifest_path.removeprefix(directory))
    if manifest_path != directory + INIT_YML_NAME:
        message = _(
            "%(name)s was read as the manifest. Its standard name is init.yml.", name=manifest_path
        )
        diagnostics.add_warning(message)
    if not manifest_file.stored_content:  # stored as UTF-8, so that the file editor can open it
        content = read_text(manifest_file).encode()
        manifest_file = PackageFile.from_bytes(manifest_file.name, content)
    return files | {INIT_YML_NAME: manifest_file}


def _change_root(files: PackageFiles, directory: str, diagnostics: Diagnostics) -> PackageFiles:
    if directory:
        message = _(
            "The files are inside the directory %(directory)s, which was used as the root.",
            directory=directory,
        )
        diagnostics.add_warning(message)
    return get_files_under(files, directory)


def _flatten_directory(
    files: PackageFiles, directory: str, diagnostics: Diagnostics
) -> PackageFiles:
    """Move the files in `directory` to the root, and keep all the others."""
    other_files = {name: file for name, file in files.items() if not name.startswith(directory)}
    return _change_root(files, directory, diagnostics) | other_files


def _find_data_directory(plan: TestPlan, files: PackageFiles) -> str:
    """If no test file is at its listed path, return the only directory that has them all."""
    paths = [path for case in plan.cases for path in (case.input, case.answer) if path]
    if not paths or any(path in files for path in paths):
        return ""
    directories = [name.removesuffix(paths[0]) for name in files if name.endswith(f"/{paths[0]}")]
    if len(directories) == 1 and all(directories[0] + path in files for path in paths):
        return directories[0]
    return ""


def _warn_of_unlisted_tests(
    files: PackageFiles, manifest: InitManifest, diagnostics: Diagnostics
) -> None:
    if names := sorted(filter(detect_data_role, files.keys() - manifest.plan.get_file_names())):
        message = _(
            "These files are not listed in %(name)s, so they are not used: %(names)s.",
            name=manifest.name,
            names=format_names(names),
        )
        diagnostics.add_warning(message)


def _warn_of_unused_programs(files: PackageFiles, plan: TestPlan, diagnostics: Diagnostics) -> None:
    if names := sorted(filter(JURY_PROGRAM_PATTERN.search, files.keys() - plan.get_source_names())):
        message = _(
            "These programs are not named in init.yml, so they are not used: %(names)s.",
            names=format_names(names),
        )
        diagnostics.add_warning(message)


def _validate_references(
    files: PackageFiles, manifest: InitManifest, diagnostics: Diagnostics
) -> None:
    references = manifest.file_references
    if broken := {field: name for field, name in references.items() if name not in files}:
        suggester = NameSuggester(files.keys() - references.values() - {INIT_YML_NAME})
        for field, name in broken.items():
            message = _('"%(name)s" is not in the upload.', name=name)
            if closest_name := suggester.find_closest(name):
                message = _(
                    '"%(name)s" is not in the upload. The closest file is %(closest)s.',
                    name=name,
                    closest=closest_name,
                )
            diagnostics.add_error(manifest.name, field, message)


def _find_pairs(
    files: PackageFiles, plan: TestPlan, diagnostics: Diagnostics
) -> list[tuple[str, str]]:
    """Return the input and answer of each test that `plan` does not already use."""
    candidates = files.keys() - plan.get_file_names()
    pairs = find_test_pairs(candidates, diagnostics)
    if not pairs and not diagnostics.has_errors:
        message = (
            _(
                "No tests were found: the upload contains %(names)s. Name the files 01.in, "
                "01.out and so on, or list them in init.yml.",
                names=format_names(sorted(files)),
            )
            if files
            else _(
                "No tests were found: the upload is empty. Name the files 01.in, "
                "01.out and so on, or list them in init.yml."
            )
        )
        raise PackageError.from_message(message)
    if len(pairs) > limits.MAX_CASES:
        raise PackageError.from_message(describe_case_limit(len(pairs)))
    if unpaired_names := sorted(set(filter(detect_data_role, candidates)).difference(*pairs)):
        message = _(
            "These files have no matching input or answer, so they are not used: %(names)s.",
            names=format_names(unpaired_names),
        )
        diagnostics.add_warning(message)
    return pairs


def _discover_tests(
    files: PackageFiles, manifest: InitManifest, diagnostics: Diagnostics
) -> TestPlan:
    """Append the tests that are found by name to the manifest's plan, which may have pretests."""
    plan = manifest.plan
    pairs = _find_pairs(files, plan, diagnostics)
    # An entry is a subtask, or a single test without a batch number.
    entries = [
        (batch_number is not None, entry_pairs)
        for batch_number, batch in groupby(pairs, key=lambda pair: parse_batch_number(pair[0]))
        for entry_pairs in ([[pair] for pair in batch] if batch_number is None else [list(batch)])
    ]
    defaults = {"points": 1} | manifest.case_defaults
    entry_points = manifest.case_points or [defaults["points"]] * len(entries)
    if len(entry_points) != len(entries):
        message = _(
            "The list has length %(length)s, but the number of tests found is %(count)s. "
            "A subtask counts as one test.",
            length=len(entry_points),
            count=len(entries),
        )
        diagnostics.add_error(manifest.name, "case_points", message)
    cases, subtasks = list(plan.cases), list(plan.subtasks)
    for (is_subtask, entry_pairs), points in zip(entries, entry_points, strict=False):
        settings = defaults | {"points": points}
        if is_subtask:
            subtasks.append(Subtask(points))
            settings["subtask"] = len(subtasks)
        cases += (
            build_case(settings | {"input": input_name, "answer": answer_name})
            for input_name, answer_name in entry_pairs
        )
    if first_inputs := [entry_pairs[0][0] for is_subtask, entry_pairs in entries if is_subtask]:
        message = _(
            "The tests were grouped by file name into subtasks that start at %(names)s.",
            names=format_names(first_inputs),
        )
        diagnostics.add_warning(message)
    return replace(plan, cases=tuple(cases), subtasks=tuple(subtasks))
