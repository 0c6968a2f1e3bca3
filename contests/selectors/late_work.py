from contests.models import Draft, LateWork
from contests.models.activity_submissions import compute_code_hash
from objective.models import Attempt
from objective.services.answers import AnswerChange, AnswerUpdate, list_answer_changes


def parse_answer_update(late_work: LateWork) -> AnswerUpdate:
    return AnswerUpdate.model_validate(late_work.answer_update)


def list_changed_answers(attempt: Attempt, update: AnswerUpdate) -> list[AnswerChange]:
    return [change for change in list_answer_changes(attempt, update) if change.is_different]


def is_code_received(candidate: Draft, draft: Draft | None) -> bool:
    """Whether the code of `candidate` is blank, saved in `draft`, or the latest submission."""
    if not candidate.code.strip():
        return True
    if draft and draft.edit_id == candidate.edit_id and draft.sequence >= candidate.sequence:
        return True
    submissions = candidate.participation.activity_submissions.filter(
        activity_problem=candidate.activity_problem
    )
    latest = submissions.order_by("submission__created_at").values_list(
        "code_hash", "submission__language"
    )
    return latest.last() == (compute_code_hash(candidate.code), candidate.language)
