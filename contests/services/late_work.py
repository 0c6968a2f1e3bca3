"""Work that a browser uploads after the deadline. It counts only if staff accept it."""

from datetime import UTC, datetime, timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from common.audit import log_change
from common.request_time import get_arrival_time
from contests.models import Draft, LateWork, Participation
from contests.selectors.late_work import is_code_received, list_changed_answers, parse_answer_update
from contests.services.auto_submission import build_submission, submit_for_student
from contests.services.scores import recompute_scores
from objective.models import Attempt
from objective.services.answers import AnswerUpdate
from objective.services.attempts import apply_late_answers

MAX_UPLOAD_COUNT = 10  # for one student and one problem


@transaction.atomic
def store_late_code(
    candidate: Draft, *, base_revision: int | None, edited_at: float, ip_address: str
) -> bool:
    """Store the code of the unsaved `candidate`. Return False if it was received in time."""
    participation, activity_problem = candidate.participation, candidate.activity_problem
    draft = participation.drafts.filter(activity_problem=activity_problem).first()
    if is_code_received(candidate, draft):
        return False
    uploads = participation.late_work.filter(activity_problem=activity_problem)
    same_edit = uploads.filter(edit_id=candidate.edit_id)
    if same_edit.filter(sequence__gte=candidate.sequence).exists():
        return True
    same_edit.pending().delete()
    late_work = LateWork(
        participation=participation,
        activity_problem=activity_problem,
        language=candidate.language,
        code=candidate.code,
        edit_id=candidate.edit_id,
        sequence=candidate.sequence,
        is_stale=draft is not None and not draft.is_replaceable_by(candidate, base_revision),
    )
    _save_upload(late_work, edited_at, ip_address)
    return True


@transaction.atomic
def store_late_answers(attempt: Attempt, update: AnswerUpdate, *, ip_address: str) -> bool:
    """Store the answers that would change `attempt`. Return False if there are none."""
    attempt.refresh_from_db()
    update = update.clamp_times(get_arrival_time())
    changes = list_changed_answers(attempt, update)
    if not changes:
        return False
    change_times = {change.question["id"]: change.changed_at for change in changes}
    answers = {question_id: update.answers[question_id] for question_id in change_times}
    stored_update = AnswerUpdate(revision=update.revision, answers=answers, changed_at=change_times)
    participation = Participation.objects.get(
        activity__uuid=attempt.contest_id, user=attempt.user_id
    )
    for upload in participation.late_work.filter(attempt=attempt):
        if upload.answer_update["answers"] == answers:
            return True
    late_work = LateWork(
        participation=participation,
        activity_problem=participation.activity.activity_problems.get(problem=attempt.paper_id),
        attempt=attempt,
        answer_update=stored_update.model_dump(mode="json"),
        is_after_release=attempt.has_seen_key,
    )
    _save_upload(late_work, max(change_times.values()), ip_address)
    return True


def discard_received_answers(attempt: Attempt) -> None:
    """Delete the pending copies of answers that have since been saved in time."""
    for upload in LateWork.objects.pending().filter(attempt=attempt):
        if not list_changed_answers(attempt, parse_answer_update(upload)):
            upload.delete()


@transaction.atomic
def review_late_work(
    uploads: QuerySet[LateWork], late_work_id: int, *, is_accepted: bool, reviewer: User
) -> None:
    """Accept or reject one of `uploads`. A rejected upload can still be accepted later."""
    late_work = uploads.filter(pk=late_work_id).first()
    if late_work is None:
        raise ValidationError(_("This late work has been replaced. Review the current list."))
    if late_work.status == LateWork.Status.ACCEPTED:
        raise ValidationError(_("This late work has already been accepted."))
    if is_accepted:
        _apply_late_work(late_work)
    late_work.status = LateWork.Status.ACCEPTED if is_accepted else LateWork.Status.REJECTED
    late_work.reviewer = reviewer
    late_work.save(update_fields=["status", "reviewer"])
    participation, verb = late_work.participation, "Accepted" if is_accepted else "Rejected"
    received = f"received {late_work.received_at:%Y-%m-%d %H:%M:%S %Z}"
    subject = f"late work of {participation.user} for {late_work.activity_problem.label}"
    log_change(reviewer, participation.activity, f"{verb} {subject}, {received}.")


def _apply_late_work(late_work: LateWork) -> None:
    participation, activity_problem = late_work.participation, late_work.activity_problem
    if late_work.attempt:
        apply_late_answers(late_work.attempt, parse_answer_update(late_work))
        return
    # Scoring ignores a submission that is not dated before the deadline.
    created_at = min(late_work.received_at, participation.closes_at - timedelta.resolution)
    submission = build_submission(
        participation,
        activity_problem,
        language=late_work.language,
        code=late_work.code,
        created_at=created_at,
    )
    submit_for_student(participation, activity_problem, submission)
    recompute_scores(participation.activity_id, [participation.user_id])


def _save_upload(late_work: LateWork, edited_at: float, ip_address: str) -> None:
    uploads = late_work.participation.late_work.filter(activity_problem=late_work.activity_problem)
    if uploads.count() >= MAX_UPLOAD_COUNT:
        message = _("The limit of %(limit)s late uploads for this problem has been reached.")
        raise ValidationError(message % {"limit": MAX_UPLOAD_COUNT})
    late_work.received_at = get_arrival_time()
    late_work.edited_at = datetime.fromtimestamp(
        min(edited_at, late_work.received_at.timestamp()), UTC
    )
    late_work.ip_address = ip_address
    late_work.is_after_release |= late_work.participation.activity.is_finalized
    late_work.save()
