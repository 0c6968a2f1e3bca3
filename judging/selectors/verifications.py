"""Reads a verification's runs.

A run's `file_name` identifies its program: a `ProgramRef` for a classic problem, and
"<solution name> <expected score>" for a bundle.
"""

from django.utils.translation import gettext as _

from judging.engine import verification as engine_verification
from judging.engine.results import TaskResult
from judging.engine.verdicts import Verdict
from judging.engine.verification import ProgramRef, ProgramRole
from judging.models import Submission, Verification
from problems.packages.bundles.solutions import matches_expectation


def list_verification_runs(verification: Verification) -> list[Submission]:
    runs = Submission.all_objects.filter(verification=verification).select_related("judgement")
    return list(runs.defer("code").order_by("pk"))


def describe_verification_run(verification: Verification, run: Submission) -> tuple[str, str]:
    """Return the name of the run's program and its expected result."""
    if not verification.is_classic:
        name, _separator, expected_score = run.file_name.rpartition(" ")
        return name, f"score {expected_score}"
    plan, program = verification.version.plan, ProgramRef.parse(run.file_name)
    name, _language_key = program.get_file_and_language(plan)
    if program.role == ProgramRole.SOLUTION:
        return name, " or ".join(plan.solutions[program.position].expected)
    is_validator = program.role == ProgramRole.VALIDATOR
    return name, _("All inputs are valid") if is_validator else _("Compiles")


def get_verification_error(verification: Verification, run: Submission) -> str:
    """Describe how `run` differs from its expected result. Empty if it matches or is unfinished."""
    judgement = run.current_judgement
    if not judgement.is_done:
        return ""
    name, expected = describe_verification_run(verification, run)
    if judgement.verdict == Verdict.IE:
        cause = (judgement.internal_error or judgement.note).partition("\n")[0]
        return cause if cause.startswith(name) else f"{name} could not be judged. {cause}"
    if not verification.is_classic:
        score = (judgement.score or 0) / 100
        is_expected = matches_expectation(expected.removeprefix("score "), score)
        return "" if is_expected else f"{name} scored {score:g}, but should {expected}."
    program, result = ProgramRef.parse(run.file_name), build_run_result(verification, run)
    return engine_verification.get_verification_error(verification.version.plan, program, result)


def build_run_result(verification: Verification, run: Submission) -> TaskResult:
    judgement = run.current_judgement
    is_compiled = judgement.verdict != Verdict.CE
    return TaskResult(judgement.cases, "", is_compiled, verification.version.plan.subtasks)
