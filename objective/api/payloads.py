"""Builds the data of attempt responses, limited to one `AttemptVisibility` level."""

from collections.abc import Mapping, Sequence
from typing import Any

from objective.extensions import AttemptVisibility
from objective.models import Attempt
from objective.selectors.attempts import get_answers
from objective.selectors.visible_questions import VisibleQuestion, list_visible_questions
from problems.packages.questions import serialize_answer


def build_attempt_summary(attempt: Attempt, visibility: AttemptVisibility) -> dict[str, Any]:
    return {
        "id": attempt.uuid,
        "paper_id": attempt.paper.uuid,
        "user_id": attempt.user_id,
        "contest_id": attempt.contest_id or None,
        "submission_type": "contest" if attempt.contest_id else "practice",
        "status": "finished",
        "score": attempt.score if visibility >= AttemptVisibility.SCORE else None,
        "created_at": attempt.submitted_at,
    }


def build_attempt_detail(attempt: Attempt, visibility: AttemptVisibility) -> dict[str, Any]:
    answers = _serialize_answers(attempt)
    details = _build_details(list_visible_questions(attempt, visibility), answers)
    return build_attempt_summary(attempt, visibility) | {"answers": answers, "details": details}


def build_attempt_result(attempt: Attempt, visibility: AttemptVisibility) -> dict[str, Any]:
    questions = list_visible_questions(attempt, visibility)
    shows_score = visibility >= AttemptVisibility.SCORE
    correct_count = sum(question.is_correct for question in questions)
    return {
        "submission_id": attempt.uuid,
        "paper_id": attempt.paper.uuid,
        "score": attempt.score / 100 if shows_score else None,
        "score_db": attempt.score if shows_score else None,
        "correct_count": correct_count if visibility >= AttemptVisibility.CORRECTNESS else None,
        "total_count": sum(not question.is_void for question in questions),
        "details": _build_details(questions, _serialize_answers(attempt)),
        "contest_mode": bool(attempt.contest_id),
    }


def _serialize_answers(attempt: Attempt) -> dict[str, list[str | bool]]:
    types = {question["id"]: question["type"] for question in attempt.version.question_snapshots}
    answers = {
        question_id: serialize_answer(types[question_id], keys)
        for question_id, keys in get_answers(attempt).items()
    }
    return answers | dict(attempt.invalid_answers)


def _build_details(
    questions: Sequence[VisibleQuestion], answers: Mapping[str, list[str | bool]]
) -> dict[str, dict[str, Any]]:
    return {
        question.snapshot["id"]: _build_question_detail(question, answers) for question in questions
    }


def _build_question_detail(
    question: VisibleQuestion, answers: Mapping[str, list[str | bool]]
) -> dict[str, Any]:
    detail: dict[str, Any] = {"given": answers.get(question.snapshot["id"], [])}
    if question.credit is not None:
        detail["correct"] = question.is_correct
    if question.outcome == "partial":
        detail["percent"] = question.credit_percent
    if question.is_void:
        detail["void"] = True
    if question.override:
        detail["comment"] = question.override.comment
    if question.accepted_answers:
        detail["expected"], *alternatives = (
            serialize_answer(question.snapshot["type"], keys) for keys in question.accepted_answers
        )
        if alternatives:
            detail["also_accept"] = alternatives
    if question.explanation and question.explanation["text"]:
        detail["explanation"] = question.explanation["text"]
    return detail
