"""Autosaves code during an exam. A stale editor never replaces newer code."""

from datetime import timedelta

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from common.db.write_lock import atomic_with_lock_retry
from common.rate_limits import RateLimitError
from common.request_time import get_text_arrival_time
from contests.exceptions import DeadlinePassedError, DraftConflictError
from contests.models import ActivityProblem, Draft, Participation
from contests.policies.drafts import accepts_editor_code
from contests.policies.languages import validate_language
from contests.services.auto_submission import build_submission, repeat_auto_submission
from contests.services.draft_history import archive_current_revision, archive_stale_text
from judging.services.validation import validate_solution

MIN_SAVE_INTERVAL = timedelta(milliseconds=500)
# In this period before the deadline, a throttled save could not be retried in time.
UNTHROTTLED_PERIOD = timedelta(seconds=10)
NOT_IN_EXAM_MESSAGE = gettext_lazy("Drafts are saved only while you are taking an exam.")


def build_candidate_draft(
    participation: Participation,
    activity_problem: ActivityProblem,
    *,
    language: str,
    code: str,
    edit_id: str = "",
    sequence: int = 0,
) -> Draft:
    """Validate `code` and return an unsaved draft whose `saved_at` is the arrival time."""
    if not (participation.has_opened and accepts_editor_code(activity_problem)):
        raise PermissionDenied(NOT_IN_EXAM_MESSAGE)
    candidate = Draft(
        participation=participation,
        activity_problem=activity_problem,
        language=language,
        code=code.replace("\r\n", "\n"),
        edit_id=edit_id,
        sequence=sequence,
        saved_at=get_text_arrival_time(),
    )
    if code.strip():
        submission = build_submission(
            participation,
            activity_problem,
            language=language,
            code=candidate.code,
            created_at=candidate.saved_at,
        )
        validate_solution(submission, None)
        validate_language(participation.activity, activity_problem.problem, language)
    return candidate


def save_draft(candidate: Draft, *, base_revision: int | None = None) -> Draft:
    """Make `candidate` the current revision. Without `base_revision`, the last arrival wins."""
    participation = candidate.participation
    if not participation.activity.is_exam:
        raise PermissionDenied(NOT_IN_EXAM_MESSAGE)
    with atomic_with_lock_retry():
        participation.refresh_from_db(fields=["closes_at"])  # “End now” may have committed first
        if candidate.saved_at >= participation.closes_at:
            raise DeadlinePassedError(NOT_IN_EXAM_MESSAGE)
        defaults = {"revision": 0, "saved_at": candidate.saved_at}
        draft, _is_new = participation.drafts.get_or_create(
            activity_problem=candidate.activity_problem, defaults=defaults
        )
        if draft.is_replaceable_by(candidate, base_revision):
            _replace_text(draft, candidate)
            return draft
        if (draft.code, draft.language) == (candidate.code, candidate.language):
            return draft  # a repeated request
        archive_stale_text(draft, candidate)
    raise DraftConflictError(draft)


def _replace_text(draft: Draft, candidate: Draft) -> None:
    participation, arrived_at = candidate.participation, candidate.saved_at
    if draft.revision:
        is_too_soon = timedelta() <= arrived_at - draft.saved_at < MIN_SAVE_INTERVAL
        if is_too_soon and arrived_at < participation.closes_at - UNTHROTTLED_PERIOD:
            raise RateLimitError(_("You are saving code too quickly."), retry_after_s=1)
        archive_current_revision(draft)
    draft.language, draft.code = candidate.language, candidate.code
    draft.edit_id, draft.sequence = candidate.edit_id, candidate.sequence
    draft.revision += 1
    draft.saved_at = max(draft.saved_at, arrived_at)
    if draft.processed_at and draft.processed_at <= arrived_at:  # the student got extra time
        draft.processed_at = draft.submission = None
    draft.save()
    if draft.processed_at:
        repeat_auto_submission(participation.drafts.filter(pk=draft.pk), arrived_at)
    late_copies = participation.late_work.pending().filter(
        activity_problem=draft.activity_problem_id, edit_id=draft.edit_id
    )
    late_copies.filter(sequence__lte=draft.sequence).delete()
