"""Checks that a test plan can be judged, regardless of the format that it came from."""

from collections.abc import Iterator
from itertools import groupby

from common.diagnostics import Diagnostics, format_names
from common.i18n import gettext as _
from problems.packages import limits
from problems.packages.file_trees import validate_file_tree
from problems.packages.files import PackageFiles
from problems.packages.plan import CallingConvention, TestPlan


def validate_plan(
    plan: TestPlan, files: PackageFiles, diagnostics: Diagnostics, *, location: str
) -> None:
    """Add the errors in `plan` to `diagnostics`. `location` is the manifest's name or a title."""
    if missing_names := sorted(plan.get_file_names() - files.keys()):
        diagnostics.add_error(location, "", describe_missing_files(missing_names))
    if len(plan.cases) > limits.MAX_CASES:
        diagnostics.add_error(location, "", describe_case_limit(len(plan.cases)))
    standalone_points = (case.points for case in plan.cases if not case.subtask)
    if not (any(standalone_points) or any(subtask.points for subtask in plan.subtasks)):
        message = _("All points are 0, so no submission can score.")
        diagnostics.add_error(location, "points", message)
    if not _has_valid_subtasks(plan):
        message = _("A subtask has no tests, or depends on a later subtask.")
        diagnostics.add_error(location, "", message)
    for message in _iter_mode_conflicts(plan):
        diagnostics.add_error(location, "", message)
    _validate_programs(plan, files, diagnostics, location)


def describe_missing_files(names: list[str]) -> str:
    return _("These files are missing from the upload: %(names)s.", names=format_names(names))


def describe_case_limit(case_count: int) -> str:
    return _(
        "There are %(count)s tests, but the limit is %(limit)s.",
        count=f"{case_count:,}",
        limit=f"{limits.MAX_CASES:,}",
    )


def _has_valid_subtasks(plan: TestPlan) -> bool:
    numbers = [number for number, _cases in groupby(case.subtask for case in plan.cases) if number]
    return numbers == list(range(1, len(plan.subtasks) + 1)) and all(
        1 <= dependency < number
        for number, subtask in enumerate(plan.subtasks, 1)
        for dependency in subtask.dependencies
    )


def _iter_mode_conflicts(plan: TestPlan) -> Iterator[str]:
    uses_file_io = bool(plan.input_file or plan.output_file)
    answers = [case.answer.lower() for case in plan.cases]
    if plan.interactor and uses_file_io:
        yield _("An interactive problem cannot use file_io.")
    if plan.is_output_only and (plan.interactor or plan.signature or uses_file_io):
        yield _("An output-only problem cannot use interactive, signature_grader or file_io.")
    if plan.is_output_only and ("" in answers or len(set(answers)) < len(answers)):
        yield _("Each test of an output-only problem needs an answer file with a unique name.")
    if uses_file_io and plan.input_file.lower() == plan.output_file.lower():
        yield _("file_io uses %(name)s for both input and output.", name=plan.input_file)


def _validate_programs(
    plan: TestPlan, files: PackageFiles, diagnostics: Diagnostics, location: str
) -> None:
    programs = {
        (program.files, program.language, program.convention) for program in plan.iter_programs()
    }
    if len(programs) > limits.MAX_PROGRAMS:
        message = _(
            "There are %(count)s checkers, interactors and validators, but the limit is %(limit)s.",
            count=len(programs),
            limit=limits.MAX_PROGRAMS,
        )
        diagnostics.add_error(location, "", message)
    if len(plan.solutions) > limits.MAX_SOLUTIONS:
        message = _(
            "There are %(count)s solutions, but the limit is %(limit)s.",
            count=len(plan.solutions),
            limit=limits.MAX_SOLUTIONS,
        )
        diagnostics.add_error(location, "", message)
    for name in sorted(plan.get_source_names() & files.keys()):
        if files[name].size > limits.MAX_SOURCE_BYTES:
            limit = limits.format_size(limits.MAX_SOURCE_BYTES)
            message = _("The source file is larger than the limit of %(limit)s.", limit=limit)
            diagnostics.add_error(files[name].name, "", message)
    for names, language, convention in sorted(programs):
        if convention == CallingConvention.PYTHON and language != "python3":
            message = _("A checker of type python must be written in Python 3.")
            diagnostics.add_error(names[0], "", message)
        validate_file_tree(
            {name: files[name] for name in names if name in files},
            diagnostics,
            max_files=limits.MAX_PROGRAM_FILES,
            max_bytes=limits.MAX_FILE_BYTES,
        )
    for solution in plan.solutions:
        if plan.signature and solution.language not in plan.signature.languages:
            message = _(
                "The signature grader cannot call a solution in %(language)s.",
                language=solution.language,
            )
            diagnostics.add_error(solution.file, "", message)
