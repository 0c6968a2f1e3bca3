from datetime import datetime, timedelta

from django.db.models import Max, QuerySet
from django.utils import timezone

from common.db.batching import MAX_INLINE_ITEM_COUNT
from common.request_time import get_arrival_time
from contests.models import Activity, ActivitySubmission, Draft, Participation
from judging.models import Submission
from objective.models import Attempt
from objective.selectors.attempts import get_overdue_attempts


def compute_cutoff_time(activity: Activity, participations: QuerySet[Participation]) -> datetime:
    """Return the time at which “Finish” or “End now” takes effect. Call this in a transaction.

    It is the request's arrival time, moved past any work that was committed while the request was
    queued. That work has been acknowledged to its author, so it must count.
    """
    arrived_at = get_arrival_time()
    attempts = Attempt.objects.filter(
        contest_id=activity.contest_id, user__in=participations.values("user")
    )
    # Fetch these few IDs first. A subquery would scan every submission of the activity.
    recent = Submission.objects.filter(created_at__gt=arrived_at).order_by()
    recent_ids = list(recent.values_list("pk", flat=True))
    submissions = ActivitySubmission.objects.filter(
        submission__in=recent_ids, participation__in=participations
    )
    latest_times = [
        *attempts.aggregate(Max("saved_at"), Max("submitted_at")).values(),
        *submissions.aggregate(Max("submission__created_at")).values(),
        *Draft.objects.filter(participation__in=participations).aggregate(Max("saved_at")).values(),
    ]
    later_times = [time for time in latest_times if time and time > arrived_at]
    return max(later_times) + timedelta.resolution if later_times else arrived_at


def list_overdue_drafts(activity: Activity | None = None) -> QuerySet[Draft]:
    overdue = Draft.objects.filter(processed_at=None, participation__closes_at__lte=timezone.now())
    return overdue.filter(participation__activity=activity) if activity else overdue


def has_auto_submit_backlog(activity: Activity) -> bool:
    """Whether too many drafts or attempts are overdue to auto-submit in a student's request."""
    overdue = (get_overdue_attempts(activity.contest_id), list_overdue_drafts(activity))
    return any(rows[MAX_INLINE_ITEM_COUNT:].exists() for rows in overdue)
