"""Builds the context of the template `judging/result_panel.html`."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from accounts.models import Viewer
from common.templatetags.stored_text import translate_stored_text
from judging.engine.language_detection import detect_languages
from judging.engine.languages import LANGUAGES
from judging.engine.verdicts import VERDICT_BY_STATUS, Verdict
from judging.evaluation.details import format_value
from judging.evaluation.visible_cases import VISIBLE_ONLY_KEY
from judging.models import Submission
from judging.policies import get_visible_result
from judging.selectors.queue import get_queue_position

Labels = dict[str, StrOrPromise]
LabeledTexts = list[tuple[str, str]]

IO_LABELS: Labels = {
    "input": _("Input"),
    "expected_output": _("Expected output"),
    "actual_output": _("Your output"),
}
DIAGNOSTIC_LABELS: Labels = {"stderr": _("Standard error"), "message": _("Message")}
SUMMARY_LABELS: Labels = {"message": _("Message"), "summary": _("Summary")}


@dataclass(frozen=True)
class CaseRow:
    case: dict[str, Any]
    verdict: Verdict | None  # None for a status that a script defined itself
    io_texts: LabeledTexts
    diagnostic_texts: LabeledTexts


def build_result_context(user: Viewer, submission: Submission) -> dict[str, Any]:
    judgement, result = submission.current_judgement, get_visible_result(user, submission)
    is_bundle = submission.problem.is_bundle
    rows = [_build_case_row(case) for case in result.cases]
    failed_rows = [row for row in rows if row.verdict not in (Verdict.AC, Verdict.SC)]
    failed_rows.sort(key=lambda row: row.verdict == Verdict.PAC)
    return {
        "submission": submission,
        "judgement": judgement,
        "result": result,
        "compile_log": translate_stored_text(result.compile_log),
        "is_bundle": is_bundle,
        "is_sample_run": submission.is_sample_run,
        "is_visible_only": result.details.get(VISIBLE_ONLY_KEY, False),
        "detected_language": _detect_other_language(submission),
        "is_editor": user.is_staff and submission.problem.is_editable_by(user),
        "summary_texts": _get_labeled_texts(result.details, SUMMARY_LABELS),
        "rows": rows,
        "subtask_groups": _group_by_subtask(
            rows, [] if is_bundle else result.details.get("subtasks", [])
        ),
        "passed_count": sum(row.verdict == Verdict.AC for row in rows),
        "first_failed_row": failed_rows[0] if failed_rows else None,
        "expanded_row": next(iter(failed_rows or (() if submission.is_normal else rows)), None),
        "queue_position": get_queue_position(judgement)[0],
    }


def _build_case_row(case: dict[str, Any]) -> CaseRow:
    return CaseRow(
        case,
        VERDICT_BY_STATUS.get(case["status"]),
        _get_labeled_texts(case, IO_LABELS),
        [(label, text) for label, text in _get_labeled_texts(case, DIAGNOSTIC_LABELS) if text],
    )


def _detect_other_language(submission: Submission) -> str:
    """After a compile error, return the label of the language that the code seems to be in."""
    if submission.current_judgement.verdict != Verdict.CE:
        return ""
    keys = detect_languages(submission.code)
    return LANGUAGES[keys[0]].label if keys and submission.language not in keys else ""


def _group_by_subtask(
    rows: list[CaseRow], subtasks: list[dict[str, Any]]
) -> list[tuple[dict[str, Any] | None, list[CaseRow]]]:
    """Pair each run of rows with its subtask. A single subtask gets no heading, so it is None."""
    if not subtasks:
        return [(None, rows)]
    groups = [
        (number, list(group))
        for number, group in groupby(rows, lambda row: row.case.get("subtask"))
    ]
    return [
        (subtasks[number - 1] | {"number": number} if number and len(groups) > 1 else None, group)
        for number, group in groups
    ]


def _get_labeled_texts(values: dict[str, Any], labels: Labels) -> LabeledTexts:
    # A solution's function can return None. Under any other key, None means that there is no text.
    return [
        (str(label), format_value(values[key]))
        for key, label in labels.items()
        if values.get(key) is not None or (key == "actual_output" and key in values)
    ]
