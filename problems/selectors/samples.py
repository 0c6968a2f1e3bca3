"""Sample tests, which students can see. `numbers` are 1-based positions in the test plan."""

from collections.abc import Collection, Mapping
from typing import Any

from django.core.exceptions import ValidationError

from common.i18n import gettext as _
from common.i18n import ngettext
from problems.packages.content import ContentInfo, compute_test_digest
from problems.packages.files import PackageFile, PackageFiles
from problems.packages.plan import TestPlan
from problems.packages.reader import Package

MAX_SAMPLES = 20
MAX_SAMPLE_BYTES = 16_384
ContentsByName = Mapping[str, ContentInfo]


def get_sample_errors(
    numbers: Collection[int], plan: TestPlan, contents: ContentsByName
) -> dict[int, str]:
    """Return an error message for each of `numbers` that cannot be a sample."""
    errors = {}
    for count, number in enumerate(sorted(numbers)[: MAX_SAMPLES + 1], 1):
        if count > MAX_SAMPLES:
            errors[number] = _("A problem can have at most %(limit)s samples.", limit=MAX_SAMPLES)
        elif not 1 <= number <= len(plan.cases):
            errors[number] = ngettext(
                "There is no test %(number)s: the problem has %(count)s test.",
                "There is no test %(number)s: the problem has %(count)s tests.",
                len(plan.cases),
                number=number,
                count=len(plan.cases),
            )
        else:
            case = plan.cases[number - 1]
            sizes = (contents[name].size for name in (case.input, case.answer) if name)
            if max(sizes, default=0) > MAX_SAMPLE_BYTES:
                errors[number] = _(
                    "Test %(number)s is too large to be a sample (over %(limit)s bytes).",
                    number=number,
                    limit=f"{MAX_SAMPLE_BYTES:,}",
                )
    return errors


def check_samples(numbers: Collection[int], plan: TestPlan, contents: ContentsByName) -> None:
    if errors := get_sample_errors(numbers, plan, contents):
        raise ValidationError(list(errors.values()))


def get_test_numbers_by_digest(plan: TestPlan, contents: ContentsByName) -> dict[str, int]:
    """Identical tests map to the lowest of their numbers."""
    return {
        compute_test_digest(contents, case.input, case.answer): number
        for number, case in reversed(list(enumerate(plan.cases, 1)))
    }


def read_package_samples(
    numbers: Collection[int], package: Package, source_files: PackageFiles | None = None
) -> list[dict[str, Any]]:
    """`source_files` supplies the files already in storage, which `package.directory` lacks."""
    check_samples(numbers, package.plan, package.files)
    stored_by_digest = {
        file.stored_content.digest: file
        for file in (source_files or {}).values()
        if file.stored_content
    }
    files = {}
    for case in (package.plan.cases[number - 1] for number in numbers):
        for name in filter(None, (case.input, case.answer)):
            digest = package.files[name].digest
            stored_file = stored_by_digest.get(digest)
            files[name] = stored_file or PackageFile.from_path(name, package.directory / digest)
    return read_samples(numbers, package.plan, package.files, files)


def read_samples(
    numbers: Collection[int], plan: TestPlan, contents: ContentsByName, files: PackageFiles
) -> list[dict[str, Any]]:
    """Return the value of `ProblemVersion.samples` for the tests in `numbers`."""

    def read_sample_text(name: str) -> str:
        data = files[name].read(MAX_SAMPLE_BYTES) if name else b""
        return data.decode(errors="replace").replace("\0", "\N{REPLACEMENT CHARACTER}")

    check_samples(numbers, plan, contents)
    cases_by_number = {number: plan.cases[number - 1] for number in sorted(numbers)}
    return [
        {
            "number": number,
            "digest": compute_test_digest(contents, case.input, case.answer),
            "input": read_sample_text(case.input),
            "answer": read_sample_text(case.answer),
        }
        for number, case in cases_by_number.items()
    ]
