"""Auto-submits overdue work and finalizes activities that have closed."""

import threading

from django.db.models import QuerySet
from django.utils import timezone

from contests.models import Activity, Participation
from contests.selectors.deadlines import has_auto_submit_backlog
from contests.services.auto_submission import auto_submit_overdue_drafts
from contests.services.scheduling import atomic_activity_update, set_finalized
from objective.services.deadlines import auto_submit_overdue_attempts

# Processing deadlines waits for the write lock, so it must not occupy every read-only thread.
_request_semaphore = threading.Semaphore(4)


def auto_submit_participation(participation: Participation) -> None:
    auto_submit_overdue_attempts(participation.activity.contest_id, participation.user_id)
    auto_submit_overdue_drafts(participation.activity, participation.user_id)


def auto_submit_overdue_work(activity: Activity | None = None) -> None:
    """Submit the overdue attempts and drafts of `activity`, or of all activities."""
    auto_submit_overdue_attempts(activity.contest_id if activity else None)
    if activity is None or activity.is_exam:
        auto_submit_overdue_drafts(activity)


def process_deadlines(activity: Activity) -> None:
    """Auto-submit overdue work, and finalize `activity` if it needs no manual release."""
    if activity.is_finalized and activity.kind != Activity.Kind.CONTEST:
        return  # only a contest has virtual participations, which can still be open
    auto_submit_overdue_work(activity)
    if _is_ready_to_finalize(activity):
        with atomic_activity_update(activity):
            if _is_ready_to_finalize(activity):
                set_finalized(activity, True)


def process_deadlines_for_request(
    activity: Activity,
    participation: Participation | None,
    *,
    includes_all_participants: bool = False,
) -> None:
    """Process deadlines before a response, so that it does not depend on a worker's next run.

    `participation` is the requester's own. Without `includes_all_participants`, leave the work to
    a worker if there is much of it or other requests are doing it.
    """
    if participation is not None and participation.is_open:
        return  # nothing of the requester's is due
    if not includes_all_participants and has_auto_submit_backlog(activity):
        return
    if _request_semaphore.acquire(blocking=includes_all_participants):
        try:
            process_deadlines(activity)
        finally:
            _request_semaphore.release()


def process_all_deadlines(activities: QuerySet[Activity] | None = None) -> None:
    """Auto-submit all overdue work, and finalize `activities` (by default, all) where due."""
    auto_submit_overdue_work()
    if activities is None:
        activities = Activity.objects.all()
    closed = activities.filter(
        is_finalized=False,
        is_published=True,
        closes_at__lte=timezone.now(),
        is_released_manually=False,
        freeze_at=None,
    )
    for activity in closed:
        process_deadlines(activity)


def _is_ready_to_finalize(activity: Activity) -> bool:
    return activity.has_closed and not activity.is_finalized and not activity.requires_release
