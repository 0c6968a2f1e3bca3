"""The state for reading one problem of an upload, and the operations that all formats share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import NamedTemporaryFile

from common.diagnostics import Diagnostics, PackageError, format_names
from common.i18n import gettext as _
from problems.packages import limits
from problems.packages.budget import ParsingBudget
from problems.packages.dependencies import add_dependencies
from problems.packages.files import PackageFile, PackageFiles, get_files_under
from problems.packages.languages import detect_language
from problems.packages.parsed_package import ParsedPackage, ProblemMetadata
from problems.packages.plan import CallingConvention, JuryProgram, TestPlan
from problems.packages.plan_validation import describe_missing_files


@dataclass(frozen=True)
class ReaderContext:
    location_prefix: str  # identifies the problem in diagnostics; usually its directory
    files: PackageFiles  # by their paths relative to the problem's directory
    temp_directory: Path
    diagnostics: Diagnostics
    budget: ParsingBudget = field(default_factory=ParsingBudget)

    def build_error(self, name: str, field: str, message: str) -> PackageError:
        return PackageError.from_message(message, file=self._format_location(name), field=field)

    def add_warning(self, name: str, message: str) -> None:
        location = self._format_location(name)
        self.diagnostics.add_warning(f"{location}: {message}" if location else message)

    def warn_of_ignored_keys(self, name: str, keys: Sequence[str]) -> None:
        if keys:
            self.add_warning(name, _("Ignored %(names)s.", names=format_names(keys)))

    def _format_location(self, name: str) -> str:
        return (self.location_prefix + name).rstrip("/: ")

    def get_files_under(self, directory: str) -> PackageFiles:
        return get_files_under(self.files, directory)

    def require_file(self, name: str) -> PackageFile:
        if name not in self.files:
            message = _("The package refers to this file, but it is not in the upload.")
            raise self.build_error(name, "", message)
        return self.files[name]

    def read_source(self, name: str) -> bytes:
        return self.require_file(name).read(limits.MAX_SOURCE_BYTES)

    def create_temp_file(self, name: str, content: bytes) -> PackageFile:
        """Write generated `content` to disk, so that a large upload is not held in memory."""
        with NamedTemporaryFile(dir=self.temp_directory, delete=False) as file:
            file.write(content)
        return PackageFile.from_path(self._format_location(name), Path(file.name))

    def require_program(
        self, name: str, convention: CallingConvention, declared_language: str = ""
    ) -> JuryProgram:
        """Return a checker or an interactor. Raise `PackageError` if it cannot be run."""
        self.require_file(name)
        if language := detect_language(name, declared_language):
            return JuryProgram((name,), language, convention)
        message = (
            _(
                "The language %(language)s is not supported. Rewrite the program in C++.",
                language=declared_language,
            )
            if declared_language
            else _("The file's language is not supported. Rewrite the program in C++.")
        )
        raise self.build_error(name, "", message)

    def detect_language_or_warn(self, name: str, declared_language: str = "") -> str | None:
        """Return the language of a validator or a solution, or None if it must be skipped."""
        language = detect_language(name, declared_language)
        if name not in self.files:
            message = _("Skipped, because the file is not in the upload.")
        elif self.files[name].size > limits.MAX_SOURCE_BYTES:
            limit = limits.format_size(limits.MAX_SOURCE_BYTES)
            message = _("Skipped, because the file is larger than %(limit)s.", limit=limit)
        elif language is None:
            message = _("Skipped, because its language is not supported.")
        else:
            return language
        self.add_warning(name, message)
        return None

    def build_package(self, plan: TestPlan, metadata: ProblemMetadata) -> ParsedPackage:
        """Return the problem, with only the files that `plan` uses."""
        if not plan.cases:
            raise self.build_error("", "", _("The problem has no tests."))
        if missing_names := sorted(plan.get_file_names() - self.files.keys()):
            raise self.build_error("", "", describe_missing_files(missing_names))
        plan = add_dependencies(plan, self.files)
        files = {name: self.files[name] for name in sorted(plan.get_file_names())}
        return ParsedPackage(plan, files, metadata)


def build_problem_count_error() -> PackageError:
    limit = f"{limits.MAX_PROBLEMS:,}"
    return PackageError.from_message(
        _("The upload contains more than %(limit)s problems.", limit=limit)
    )
