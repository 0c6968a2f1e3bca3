"""Replaces the tests of a classic problem with an uploaded package.

`stage_tests` does the slow work before the transaction, and `replace_tests` saves its result.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import TemporaryUploadedFile, UploadedFile
from django.db import transaction
from django.utils.translation import gettext_lazy

from accounts.models import User
from common.diagnostics import PackageError, escape_unprintable, format_names
from common.i18n import gettext as _
from common.markdown.cache import get_prerendered_html, prerender_markdown
from common.markdown.limits import MarkdownLimitError
from common.temporary_files import create_temporary_directory
from problems.judging_options import MEMORY_LIMIT_RANGE_MB, TIME_LIMIT_RANGE_MS
from problems.messages import catalog
from problems.models import Problem, ProblemVersion, StatementImage, Tag
from problems.packages.files import PackageFile, PackageFiles
from problems.packages.jury_overrides import get_override_role
from problems.packages.limits import MAX_SOURCE_BYTES
from problems.packages.reader import Package, read_packages
from problems.policies import check_is_local
from problems.selectors.files import open_version_files
from problems.selectors.samples import (
    MAX_SAMPLES,
    get_sample_errors,
    get_test_numbers_by_digest,
    read_package_samples,
)

from .images import (
    check_image_count,
    remove_image_references,
    replace_image_url,
    save_images,
    stage_image,
)
from .packs import StagedFiles, stage_package
from .versions import (
    build_unsaved_version,
    create_version,
    load_current_version,
    lock_current_version,
    refresh_problem,
)

PackageSource = IO[bytes] | Path
SamplesAndWarnings = tuple[list[dict[str, Any]], list[str]]
LIMIT_RANGES_AND_WARNINGS = {
    "time_limit_ms": (
        TIME_LIMIT_RANGE_MS,
        gettext_lazy("The time limit was set to %(value)s ms, since %(stated)s is out of range."),
    ),
    "memory_limit_mb": (
        MEMORY_LIMIT_RANGE_MB,
        gettext_lazy("The memory limit was set to %(value)s MB, since %(stated)s is out of range."),
    ),
}


@dataclass(frozen=True)
class StagedUpload:
    """A validated package whose files and images are in storage, but not in the database."""

    package: Package
    files: StagedFiles
    statement: str
    images: list[StatementImage]
    warnings: list[str]
    unsaved_version: ProblemVersion
    base_version: ProblemVersion | None = None  # the source of the package's jury overrides
    _sample_cache: dict[object, SamplesAndWarnings] = field(default_factory=dict)

    def read_samples(
        self, numbers: Collection[int] | None, old_version: ProblemVersion | None
    ) -> SamplesAndWarnings:
        """Read the tests in `numbers`, or the default samples if `numbers` is None.

        The result is cached, so a call before the transaction keeps file reads out of it.
        """
        old_digests = frozenset(old_version.sample_digests if old_version else ())
        key = (None if numbers is None else frozenset(numbers), old_digests)
        if key not in self._sample_cache:
            warnings: list[str] = []
            if numbers is None:
                numbers, warnings = _get_default_samples(self.package, old_digests)
            self._sample_cache[key] = read_package_samples(numbers, self.package), warnings
        return self._sample_cache[key]


def wrap_uploaded_file(name: str, file: "UploadedFile[bytes]") -> PackageFile:
    if isinstance(file, TemporaryUploadedFile):
        return PackageFile.from_path(name, Path(file.temporary_file_path()))
    return PackageFile.from_bytes(name, b"".join(file.chunks()))


@contextmanager
def read_upload(
    source: PackageSource, jury_overrides: PackageFiles | None = None
) -> Iterator[list[Package]]:
    with create_temporary_directory() as directory:
        yield read_packages(source, Path(directory), jury_overrides)


@contextmanager
def stage_upload(
    package: Package, base_version: ProblemVersion | None = None
) -> Iterator[StagedUpload]:
    """Store the files and images of `package`. An invalid image or statement becomes a warning."""
    statement, warnings = package.metadata.statement, []
    images: list[StatementImage] = []
    with ExitStack() as stack:
        for url, image_file in package.metadata.images.items():
            try:
                check_image_count(len(images) + 1)
                with image_file.open() as stream:
                    image = stack.enter_context(stage_image(stream, image_file.size))
            except ValidationError as error:
                name = escape_unprintable(image_file.name)
                warnings.append(
                    _("Skipped the image %(name)s. %(reason)s", name=name, reason=error.message)
                )
                statement = remove_image_references(statement, url)
            else:
                images.append(image)
                statement = replace_image_url(statement, url, image)
        stack.enter_context(prerender_markdown(statement))
        try:
            get_prerendered_html(statement)
        except MarkdownLimitError as error:
            title = escape_unprintable(package.metadata.title) or _("the package")
            warnings.append(
                _("Skipped the statement of %(title)s. %(reason)s", title=title, reason=error)
            )
            statement = ""
        files = stack.enter_context(stage_package(package))
        version = build_unsaved_version(files, package.plan)
        yield StagedUpload(package, files, statement, images, warnings, version, base_version)


@contextmanager
def stage_tests(source: PackageSource, target: Problem | None = None) -> Iterator[StagedUpload]:
    """Validate and store a package of one problem. `target` keeps its checker and interactor."""
    if target:
        check_is_local(target)
        if target.kind != Problem.Kind.CLASSIC:
            message = _(
                "%(problem)s requires a bundle, not a zip of tests.", problem=target.display_id
            )
            raise PackageError.from_message(message)
        load_current_version(target)
    base_version = target.version if target else None
    with read_upload(source, _read_jury_overrides(base_version)) as packages:
        if len(packages) > 1:
            message = _(
                "The upload contains %(count)s problems. Use “Import a package” instead.",
                count=len(packages),
            )
            raise PackageError.from_message(message)
        with stage_upload(packages[0], base_version) as upload:
            yield upload


def _read_jury_overrides(version: ProblemVersion | None) -> PackageFiles:
    if version is None:
        return {}
    names = {
        name
        for program in version.plan.iter_programs()
        if get_override_role(program.files[0])
        for name in program.files
    }
    with open_version_files(version) as files:
        return {
            name: PackageFile.from_bytes(name, files[name].read(MAX_SOURCE_BYTES)) for name in names
        }


def replace_tests(
    problem: Problem,
    upload: StagedUpload,
    *,
    author: User,
    samples: Collection[int] | None = None,
    explicit_fields: Collection[str] = (),
) -> list[str]:
    """Save `problem` with `upload` as its new version, and return warnings.

    The package's limits override the problem's, except for `explicit_fields`, which the user has
    just set. `samples` defaults to the package's samples, or else to the unchanged old samples.
    """
    package, content = upload.package, upload.unsaved_version
    upload.read_samples(samples, upload.base_version)
    with transaction.atomic():
        old_version = lock_current_version(problem) if problem.pk else None
        _check_jury_unchanged(old_version, upload.base_version)
        if problem.pk and not explicit_fields:
            refresh_problem(problem)  # a stale instance would overwrite a concurrent edit
        field_warnings = _save_metadata(problem, upload, explicit_fields)
        content.samples, sample_warnings = upload.read_samples(samples, old_version)
        content.file_rows = upload.files.save(problem)
        has_time_limit = "time_limit_ms" in explicit_fields
        create_version(
            problem,
            content,
            author=author,
            note=catalog.TESTS_UPLOADED.with_parameters(count=f"{len(package.plan.cases):,}"),
            calibration=None if has_time_limit else package.metadata.calibration,
        )
    return [*package.warnings, *upload.warnings, *field_warnings, *sample_warnings]


def _check_jury_unchanged(current: ProblemVersion | None, base: ProblemVersion | None) -> None:
    if current != base and _get_jury_digests(current) != _get_jury_digests(base):
        message = _(
            "Another editor changed the checker or interactor during your upload. Upload again."
        )
        raise PackageError.from_message(message)


def _get_jury_digests(version: ProblemVersion | None) -> dict[str, str]:
    files = version.files if version else {}
    return {name: file.digest for name, file in files.items() if get_override_role(name)}


def _save_metadata(
    problem: Problem, upload: StagedUpload, explicit_fields: Collection[str]
) -> list[str]:
    """Save `problem` with the package's limits, statement and tags, and return warnings."""
    metadata, warnings, is_new = upload.package.metadata, [], problem.pk is None
    for name, ((minimum, maximum), warning) in LIMIT_RANGES_AND_WARNINGS.items():
        if (package_value := getattr(metadata, name)) and name not in explicit_fields:
            setattr(problem, name, value := min(max(package_value, minimum), maximum))
            if value != package_value:
                warnings.append(warning % {"value": value, "stated": package_value})
    if metadata.calibration and "time_limit_ms" not in explicit_fields:
        message = _("The package has no time limit. Its solutions are being timed to set one.")
        warnings.append(message)
    if metadata.comparison and "comparison" not in explicit_fields:
        problem.comparison = metadata.comparison
    uses_package_statement = not problem.statement.strip()
    if uses_package_statement:
        problem.statement = upload.statement
    elif metadata.statement:
        message = _("The problem keeps its statement. To use the package's, clear it first.")
        warnings.append(message)
    problem.save()
    if uses_package_statement:
        save_images(problem, upload.images)
    if is_new and metadata.tags:
        warnings += _add_tags(problem, metadata.tags)
    return warnings


def _add_tags(problem: Problem, names: Sequence[str]) -> list[str]:
    """Add the existing tags among `names`, ignoring case, and return warnings."""
    tags = {tag.name.casefold(): tag for tag in Tag.objects.all()}
    problem.tags.add(*(tags[name.casefold()] for name in names if name.casefold() in tags))
    unknown_names = [name for name in names if name.casefold() not in tags]
    return [format_unknown_tags_warning(unknown_names)] if unknown_names else []


def format_unknown_tags_warning(names: Sequence[str]) -> str:
    listed_names = escape_unprintable(format_names(names))
    return _("Skipped tags that do not exist: %(names)s.", names=listed_names)


def _get_default_samples(
    package: Package, old_digests: frozenset[str]
) -> tuple[list[int], list[str]]:
    """Return the test numbers of the default samples, and warnings.

    The default is the samples that `package` declares, or else its tests whose digest is in
    `old_digests`.
    """
    if numbers := sorted(package.metadata.sample_numbers):
        errors = get_sample_errors(numbers, package.plan, package.files)
        valid_numbers = [number for number in numbers[:MAX_SAMPLES] if number not in errors]
        return valid_numbers, list(errors.values())
    if not old_digests:
        return [], []
    numbers_by_digest = get_test_numbers_by_digest(package.plan, package.files)
    warnings = []
    if old_digests - numbers_by_digest.keys():
        warnings.append(_("Samples that are not among the new tests are no longer shown."))
    return [numbers_by_digest[digest] for digest in old_digests & set(numbers_by_digest)], warnings
