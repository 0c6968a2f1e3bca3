"""Handles a browser's retry of a homework or contest submission that failed while offline."""

from contests.models import Draft
from contests.selectors.late_work import is_code_received
from contests.services.late_work import store_late_code
from judging.services.submissions import create_submission


def retry_submission(candidate: Draft, *, edited_at: float, ip_address: str) -> bool:
    """Submit the code of the unsaved `candidate`, or return True if it is stored as late work.

    `edited_at` is the Unix time of the failed request. A later submission supersedes it.
    """
    participation, activity_problem = candidate.participation, candidate.activity_problem
    submissions = participation.activity_submissions.filter(
        activity_problem=activity_problem
    ).order_by("submission__created_at")
    latest_time = submissions.values_list("submission__created_at", flat=True).last()
    if (latest_time and latest_time.timestamp() > edited_at) or is_code_received(candidate, None):
        return False
    if candidate.saved_at >= participation.closes_at:
        return store_late_code(
            candidate, base_revision=None, edited_at=edited_at, ip_address=ip_address
        )
    create_submission(
        participation.user,
        activity_problem.problem,
        contest_id=participation.activity.contest_id,
        language=candidate.language,
        code=candidate.code,
    )
    return False
