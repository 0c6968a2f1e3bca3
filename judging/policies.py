"""Filters results and tags for one user. Pages and the API show only what these return."""

from dataclasses import dataclass
from typing import Any

from accounts.models import Viewer
from judging.engine.results import CaseResult
from judging.engine.verdicts import STATUS_BY_VERDICT
from judging.extensions import get_submission_policy
from judging.models import Solve, Submission
from problems.models import Problem, Tag


@dataclass(frozen=True)
class VisibleResult:
    details: dict[str, Any]  # in the API's format, with `cases`, for every kind of problem
    note: str = ""
    compile_log: str = ""
    # Empty unless the user may edit the problem.
    internal_error: str = ""
    evaluator_log: str = ""

    @property
    def cases(self) -> list[dict[str, Any]]:
        return list(self.details["cases"])


def get_visible_result(user: Viewer, submission: Submission) -> VisibleResult:
    """Return the parts of the result of `submission` that `user` may see.

    The caller must have checked that `submission` is `readable_by(user)`.
    """
    judgement = submission.current_judgement
    is_editor = submission.problem.is_editable_by(user)
    details = judgement.details if is_editor else judgement.public_details
    if details is None:
        details = _build_case_details(submission, is_editor=is_editor)
    elif not is_editor:
        visibility = get_submission_policy().get_result_visibility(submission)
        if visibility.is_hidden_from_author and submission.user_id == user.pk:
            details = {"cases": []}  # a compile error, of which the author gets only the log
        elif visibility.is_feedback_limited:
            details = details | {"cases": [case for case in details["cases"] if not case["hidden"]]}
    return VisibleResult(
        details,
        judgement.note,
        judgement.compile_log,
        internal_error=judgement.internal_error if is_editor else "",
        evaluator_log=judgement.evaluator_log if is_editor else "",
    )


def get_visible_tags(user: Viewer, problem: Problem) -> tuple[list[Tag], bool]:
    """Return the tags to show, and whether algorithm tags were hidden as spoilers."""
    tags = list(problem.tags.all())
    topic_tags = [tag for tag in tags if tag.kind == Tag.Kind.PROBLEM]
    if len(topic_tags) == len(tags):
        return tags, False
    has_solved = Solve.objects.filter(user=user.pk, problem=problem).exists()
    return (tags, False) if has_solved or problem.is_editable_by(user) else (topic_tags, True)


def _build_case_details(submission: Submission, *, is_editor: bool) -> dict[str, Any]:
    """Convert a classic problem's case results to the API's `details`."""
    judgement = submission.current_judgement
    visible_numbers = _get_visible_case_numbers(submission)
    cases = [
        _serialize_case(number, case, is_hidden=number not in visible_numbers, is_editor=is_editor)
        for number, case in enumerate(judgement.cases, 1)
    ]
    subtasks = judgement.subtask_rows
    return {"cases": cases} | ({"subtasks": subtasks} if subtasks else {})


def _serialize_case(
    number: int, case: CaseResult, *, is_hidden: bool, is_editor: bool
) -> dict[str, Any]:
    data = {
        "case_id": str(number),
        "status": STATUS_BY_VERDICT[case.verdict],
        "verdict": case.verdict,
        "hidden": is_hidden,
        "visibility": "hidden" if is_hidden else "visible",
        "points": case.points,
        "time_ms": case.time_ms,
        "memory_kb": case.memory_kb,
        "note": case.note,
    }
    if case.subtask:
        data["subtask"] = case.subtask
    if case.share:
        data["share"] = case.share
    if (transcript := case.transcript) and (is_editor or not is_hidden):
        data |= {
            "input": transcript.input,
            "expected_output": transcript.answer,
            "actual_output": transcript.output,
            "stderr": transcript.stderr,
            "exit_code": transcript.exit_code,
        }
        messages = transcript.message, transcript.jury_message if is_editor else ""
        if message := "\n".join(filter(None, messages)):
            data["message"] = message
    return data


def _get_visible_case_numbers(submission: Submission) -> set[int]:
    """Return the tests that were samples when judged and still are, so a sample can be revoked."""
    if submission.custom_input is not None:
        return {1}
    judged_version = submission.current_judgement.version
    current_version = submission.problem.version
    if judged_version is None or current_version is None:
        return set()
    return {
        sample_number if submission.is_sample_run else sample["number"]
        for sample_number, sample in enumerate(judged_version.samples, 1)
        if sample["digest"] in current_version.sample_digests
    }
