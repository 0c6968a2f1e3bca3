"""Changes individual files of a problem. The result is validated like an uploaded package."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from django.db import transaction

from accounts.models import User
from common.diagnostics import Diagnostic, PackageError, escape_unprintable, format_names
from common.i18n import gettext as _
from common.temporary_files import create_temporary_directory, create_temporary_file
from problems.models import Problem, ProblemVersion
from problems.packages import limits
from problems.packages.archive import IGNORED_PATH_PATTERN, get_path_error
from problems.packages.bundles.manifest import BUNDLE_MANIFEST_NAME
from problems.packages.bundles.reader import STATEMENT_NAME, read_bundle
from problems.packages.content import compute_test_digest
from problems.packages.files import PackageFile, PackageFiles, normalize_path
from problems.packages.init_yml.manifest import INIT_YML_NAME
from problems.packages.reader import Package, read_stored_package
from problems.policies import check_is_local
from problems.selectors.exports import write_bundle
from problems.selectors.files import compute_file_digest, open_editable_files
from problems.selectors.samples import (
    get_sample_errors,
    get_test_numbers_by_digest,
    read_package_samples,
)
from problems.selectors.version_notes import build_change_note

from .packs import stage_bundle, stage_package
from .versions import build_unsaved_version, create_version, lock_current_version

MAX_SAVE_ATTEMPTS = 3


@dataclass(frozen=True)
class FileChange:
    name: str
    base_digest: str | None  # the digest when the edit began, or None if the file did not exist
    content: PackageFile | str | None  # new data, the name of a file to copy, or None to delete


class EditConflictError(Exception):
    """Another editor changed some of the files. `digests` has their current digests by name."""

    def __init__(self, problem: Problem, digests: Mapping[str, str | None]) -> None:
        author = problem.version.author if problem.version else None
        message = _(
            "%(names)s changed while you were editing. %(author)s saved the latest version.",
            names=format_names(sorted(digests)),
            author=author or _("Someone"),
        )
        super().__init__(message)
        self.digests = digests


def save_file_changes(
    problem: Problem, changes: Sequence[FileChange], *, author: User
) -> list[str]:
    """Apply `changes` as one new version, and return warnings.

    Concurrent changes to other files are kept. Raise EditConflictError if a `base_digest` is
    stale, and PackageError if the resulting files are invalid.
    """
    check_is_local(problem)
    for _attempt in range(MAX_SAVE_ATTEMPTS):
        problem.refresh_from_db()
        base = problem.version
        with ExitStack() as stack:
            files = stack.enter_context(open_editable_files(problem))
            _check_conflicts(problem, files, changes)
            files = _apply_changes(problem, files, changes)
            try_save = _try_save_bundle if problem.is_bundle else _try_save_classic
            if (warnings := try_save(problem, base, files, author, stack)) is not None:
                return warnings
    message = _("Other editors are saving this problem. Try again in a moment.")
    raise PackageError.from_message(message)


def _check_conflicts(problem: Problem, files: PackageFiles, changes: Sequence[FileChange]) -> None:
    conflicts = {}
    for change in changes:
        digest = compute_file_digest(files[change.name]) if change.name in files else None
        if digest != change.base_digest:
            conflicts[change.name] = digest
    if conflicts:
        raise EditConflictError(problem, conflicts)


def _apply_changes(
    problem: Problem, files: PackageFiles, changes: Sequence[FileChange]
) -> PackageFiles:
    new_files, errors = dict(files), []
    for change in changes:
        if change.content is None:
            new_files.pop(change.name, None)
        elif message := _get_change_error(problem, change, files):
            file_name = escape_unprintable(change.name[: limits.MAX_NAME_CHARS])
            errors.append(Diagnostic(file_name, "", message))
        else:
            source = files[change.content] if isinstance(change.content, str) else change.content
            new_files[change.name] = replace(source, name=change.name)
    if len(new_files) > limits.MAX_FILES:
        message = _("A problem can have at most %(limit)s files.", limit=f"{limits.MAX_FILES:,}")
        errors.append(Diagnostic("", "", message))
    if errors:
        raise PackageError(*errors)
    return new_files


def _get_change_error(problem: Problem, change: FileChange, files: PackageFiles) -> str:
    """Return an error message, or an empty string if `change` is valid."""
    name, content = change.name, change.content
    if message := get_path_error(name):
        return message
    is_normalized = name and name == normalize_path(name)
    if not is_normalized or not name.isprintable() or IGNORED_PATH_PATTERN.search(name):
        return _("This is not a valid file name.")
    if name == STATEMENT_NAME or (problem.is_bundle and name == BUNDLE_MANIFEST_NAME):
        return _("This is not stored as a file. Edit it on the “Statement and settings” tab.")
    if isinstance(content, str) and content not in files:
        source_name = escape_unprintable(content)
        return _("The source file, %(name)s, no longer exists.", name=source_name)
    if isinstance(content, PackageFile) and content.size > limits.MAX_FILE_BYTES:
        limit = limits.format_size(limits.MAX_FILE_BYTES)
        return _("The file is larger than the limit of %(limit)s.", limit=limit)
    return ""


def _try_save_classic(
    problem: Problem,
    base: ProblemVersion | None,
    files: PackageFiles,
    author: User,
    stack: ExitStack,
) -> list[str] | None:
    """Return warnings, or None without saving if `base` is no longer the current version."""
    if base and INIT_YML_NAME not in files:
        message = _("This file lists the tests, so it cannot be deleted.")
        raise PackageError.from_message(message, file=INIT_YML_NAME)
    package = read_stored_package(files, Path(stack.enter_context(create_temporary_directory())))
    staged_files = stack.enter_context(stage_package(package, base.files if base else None))
    content = build_unsaved_version(staged_files, package.plan)
    sample_numbers, sample_warnings = _remap_samples(base, package) if base else ([], [])
    content.samples = read_package_samples(sample_numbers, package, files)
    note = _describe_edit(base, package, sample_numbers) if base else ""
    with transaction.atomic():
        if lock_current_version(problem) != base:
            return None
        content.file_rows = staged_files.save(problem)
        create_version(problem, content, author=author, note=note)
    return [*package.warnings, *sample_warnings]


def _describe_edit(base: ProblemVersion, package: Package, sample_numbers: list[int]) -> str:
    old_files, new_files = (
        {(name, content.digest) for name, content in contents.items()}
        for contents in (base.contents, package.files)
    )
    field_names = ["samples"] if sample_numbers != base.sample_numbers else []
    return build_change_note(field_names, {name for name, _digest in old_files ^ new_files})


def _remap_samples(base: ProblemVersion, package: Package) -> tuple[list[int], list[str]]:
    """Return the test numbers in `package` of `base`'s samples, and warnings for dropped samples.

    A sample is matched by content, or else by file names. A match by name is rejected if the test
    has the content of a test that was hidden in `base`.
    """
    plan, contents = package.plan, package.files
    old_digests = get_test_numbers_by_digest(base.plan, base.contents).keys()
    hidden_digests = old_digests - base.sample_digests
    numbers_by_digest = get_test_numbers_by_digest(plan, contents)
    numbers_by_names = {
        (case.input, case.answer): number
        for number, case in enumerate(plan.cases, 1)
        if compute_test_digest(contents, case.input, case.answer) not in hidden_digests
    }
    numbers, warnings = set(), []
    for sample in base.samples:
        case = base.plan.cases[sample["number"] - 1]
        names = (case.input, case.answer)
        number = numbers_by_digest.get(sample["digest"]) or numbers_by_names.get(names)
        if number and not get_sample_errors([number], plan, contents):
            numbers.add(number)
        else:
            warnings.append(_("%(input)s is no longer shown as a sample.", input=case.input))
    return sorted(numbers), warnings


def _try_save_bundle(
    problem: Problem,
    base: ProblemVersion | None,
    files: PackageFiles,
    author: User,
    stack: ExitStack,
) -> list[str] | None:
    """Return warnings, or None without saving if `base` is no longer the current version."""
    bundle_zip = stack.enter_context(create_temporary_file())
    package_zip = stack.enter_context(create_temporary_file())
    write_bundle(problem, {name: file.iter_chunks() for name, file in files.items()}, bundle_zip)
    bundle = read_bundle(bundle_zip, package_zip)
    staged_files = stack.enter_context(stage_bundle(package_zip))
    content = build_unsaved_version(staged_files, None)
    with transaction.atomic():
        if lock_current_version(problem) != base:
            return None
        problem.evaluation.template = bundle.template
        problem.evaluation.save(update_fields=["template"])
        content.file_rows = staged_files.save(problem)
        create_version(problem, content, author=author)
    return list(bundle.warnings)
