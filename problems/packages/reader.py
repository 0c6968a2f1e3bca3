"""Reads classic problems: detects an upload's format, then validates and unpacks its problems."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from common.diagnostics import Diagnostics, PackageError
from common.encoding import report_encoding_guesses
from common.i18n import gettext as _
from problems.packages import data_encoding, limits
from problems.packages.archive import is_zip, open_upload
from problems.packages.content import ContentInfo
from problems.packages.dependencies import add_dependencies
from problems.packages.files import PackageFile, PackageFiles
from problems.packages.formats.detection import parse_external_packages, parse_unzipped_upload
from problems.packages.init_yml.manifest import INIT_YML_NAME
from problems.packages.init_yml.reader import extract_statement, parse_package
from problems.packages.init_yml.writer import serialize_init_yml
from problems.packages.jury_overrides import ROLE_LABELS, apply_jury_overrides, get_override_role
from problems.packages.parsed_package import ParsedPackage, ProblemMetadata
from problems.packages.plan import BuiltinChecker, TestPlan
from problems.packages.plan_validation import validate_plan
from problems.packages.unpacker import Unpacker


@dataclass(frozen=True)
class Package:
    """One validated, unpacked problem. `files` always has an `init.yml` that parses to `plan`."""

    plan: TestPlan
    files: Mapping[str, ContentInfo]
    directory: Path  # has the files that were not already stored, named by digest
    metadata: ProblemMetadata
    warnings: tuple[str, ...]

    def get_paths(self) -> dict[str, Path]:
        return {name: self.directory / content.digest for name, content in self.files.items()}


def read_packages(
    source: IO[bytes] | Path, destination: Path, jury_overrides: PackageFiles | None = None
) -> list[Package]:
    """Unpack each problem in a zip, a directory or an FPS file into `destination`.

    `jury_overrides` has the checker and the interactor from the problem's settings, if any.
    Raise `PackageError` with all the errors that were found.
    """
    diagnostics, jury_overrides = Diagnostics(), jury_overrides or {}
    with _raise_collected_errors(diagnostics), ExitStack() as stack:
        temp_directory = Path(stack.enter_context(TemporaryDirectory(dir=destination)))
        parsed_packages = _parse_unzipped_source(source, temp_directory, diagnostics, stack)
        if parsed_packages is None:
            files = stack.enter_context(open_upload(source, diagnostics))
            parsed_packages = parse_external_packages(files, temp_directory, diagnostics)
        if parsed_packages is None:
            parsed = parse_package(
                files, temp_directory, diagnostics, stack, has_jury_override=bool(jury_overrides)
            )
            parsed_packages = [extract_statement(parsed)]
        if not parsed_packages and not diagnostics.has_errors:
            diagnostics.add_error("", "", _("The upload contains no problems."))
        if len(parsed_packages) > limits.MAX_PROBLEMS:
            message = _(
                "The upload contains %(count)s problems, but the limit is %(limit)s.",
                count=f"{len(parsed_packages):,}",
                limit=f"{limits.MAX_PROBLEMS:,}",
            )
            raise PackageError.from_message(message)
        unpacker = Unpacker(destination, diagnostics)
        packages = [
            _build_package(parsed, jury_overrides, unpacker, diagnostics)
            for parsed in parsed_packages
        ]
    return [replace(package, warnings=diagnostics.warnings) for package in packages]


def read_stored_package(files: PackageFiles, destination: Path) -> Package:
    """Read the edited `files` of a stored problem, with the same validation as an upload."""
    diagnostics = Diagnostics()
    with _raise_collected_errors(diagnostics), ExitStack() as stack:
        has_jury_override = any(map(get_override_role, files))
        parsed = parse_package(
            files, destination, diagnostics, stack, has_jury_override=has_jury_override
        )
        package = _build_package(parsed, {}, Unpacker(destination, diagnostics), diagnostics)
    return replace(package, warnings=diagnostics.warnings)


def convert_package_encoding(package: Package, encoding: str) -> Package:
    """Return `package` with UTF-8 test data, and a warning that names the converted files."""
    if not (encodings := data_encoding.get_convertible_encodings(package.files)):
        return package
    paths = package.get_paths()
    files = {name: PackageFile.from_path(name, paths[name]) for name in encodings}
    converted = data_encoding.convert_files(files, encodings, encoding, package.directory)
    unpacker = Unpacker(package.directory, Diagnostics())
    contents = {name: unpacker.unpack_file(file, is_text=True) for name, file in converted.items()}
    obsolete_warning = data_encoding.get_encoding_warning(package.files)
    warnings = [warning for warning in package.warnings if warning != obsolete_warning]
    warnings.append(data_encoding.describe_conversion(encodings, encoding))
    return replace(package, files={**package.files, **contents}, warnings=tuple(warnings))


@contextmanager
def _raise_collected_errors(diagnostics: Diagnostics) -> Iterator[None]:
    with diagnostics.collect_errors(), report_encoding_guesses(diagnostics.add_warning):
        yield
    diagnostics.raise_if_errors()


def _parse_unzipped_source(
    source: IO[bytes] | Path, temp_directory: Path, diagnostics: Diagnostics, stack: ExitStack
) -> list[ParsedPackage] | None:
    """Return None unless `source` is an FPS file."""
    if isinstance(source, Path):
        if not source.is_file():
            return None
        source = stack.enter_context(source.open("rb"))
    if is_zip(source):
        return None
    source.seek(0)
    return parse_unzipped_upload(source, temp_directory, diagnostics)


def _build_package(
    parsed: ParsedPackage,
    jury_overrides: PackageFiles,
    unpacker: Unpacker,
    diagnostics: Diagnostics,
) -> Package:
    files = _merge_jury_overrides(parsed.files, jury_overrides, diagnostics)
    plan = apply_jury_overrides(parsed.plan, files, diagnostics)
    if not diagnostics.has_errors:
        validate_plan(plan, files, diagnostics, location=parsed.metadata.title or INIT_YML_NAME)
    if not diagnostics.has_errors:
        plan = add_dependencies(plan, files)
        if INIT_YML_NAME not in files:
            content = serialize_init_yml(parsed.plan).encode()
            files[INIT_YML_NAME] = PackageFile.from_bytes(INIT_YML_NAME, content)
    contents = unpacker.unpack(plan, files)
    directory = unpacker.destination
    images = {
        url: PackageFile.from_path(image.name, directory / unpacker.unpack_file(image).digest)
        for url, image in parsed.metadata.images.items()
    }
    if not diagnostics.has_errors:
        _warn_if_answers_empty(plan, contents, diagnostics)
        data_encoding.add_encoding_warnings(contents, diagnostics)
    return Package(plan, contents, directory, replace(parsed.metadata, images=images), ())


def _merge_jury_overrides(
    files: PackageFiles, jury_overrides: PackageFiles, diagnostics: Diagnostics
) -> PackageFiles:
    """Return `files` with each of `jury_overrides` that the upload does not replace."""
    uploaded_roles = {get_override_role(name) for name in files} - {None}
    for role in sorted(filter(None, uploaded_roles & set(map(get_override_role, jury_overrides)))):
        message = _(
            "The upload replaces the %(role)s in the problem's settings.",
            role=_(ROLE_LABELS[role]),
        )
        diagnostics.add_warning(message)
    return {
        name: file
        for name, file in jury_overrides.items()
        if get_override_role(name) not in uploaded_roles
    } | files


def _warn_if_answers_empty(
    plan: TestPlan, contents: Mapping[str, ContentInfo], diagnostics: Diagnostics
) -> None:
    compares_output = not plan.interactor and isinstance(plan.checker, BuiltinChecker)
    if compares_output and not any(
        case.checker or (case.answer and contents[case.answer].size) for case in plan.cases
    ):
        message = _("Every answer file is empty, so only a program that prints nothing passes.")
        diagnostics.add_warning(message)
