"""Derives each participation's times from its activity, and updates what depends on them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import Exists, Max, OuterRef
from django.utils import timezone

from common.db.batching import batch_job, run_in_batches
from contests.late_days import add_calendar_days
from contests.models import Activity, ActivityProblem, ActivitySubmission, Participation
from contests.services.practice import link_practice_submissions
from contests.services.scores import recompute_scores
from contests.services.shared_attempts import preserve_shared_grades, share_revealed_attempts
from courses.models import Enrollment
from judging.services import statistics
from objective.services.deadlines import update_attempt_deadlines


class ParticipationTimes(NamedTuple):
    opens_at: datetime | None
    due_at: datetime
    closes_at: datetime


def compute_participation_times(
    participation: Participation, activity: Activity
) -> ParticipationTimes:
    opens_at = (
        participation.started_at
        if activity.requires_start or participation.is_virtual
        else activity.starts_at
    )
    due_at = max(activity.ends_at, participation.extended_deadline or activity.ends_at)
    if participation.started_at and participation.is_virtual:
        due_at = participation.started_at + activity.duration
    elif participation.started_at and activity.duration_minutes:
        due_at = min(due_at, participation.started_at + activity.duration)
    due_at += timedelta(minutes=participation.extra_minutes)
    closes_at = add_calendar_days(due_at, activity.late_days, ZoneInfo(activity.time_zone))
    if participation.finished_at:
        closes_at = min(closes_at, participation.finished_at)
    if participation.was_stopped:
        due_at = min(due_at, closes_at)
    is_excluded = participation.is_withdrawn or not activity.is_published
    return ParticipationTimes(None if is_excluded else opens_at, due_at, closes_at)


@contextmanager
def atomic_activity_update(activity: Activity) -> Iterator[None]:
    """Open a transaction for changing `activity` or its participations, and reload `activity`."""
    with transaction.atomic():
        activity.refresh_from_db()
        yield


def create_participations(activity: Activity, user_ids: Iterable[int]) -> None:
    """Create the missing participations of `user_ids`. Call `reschedule_participants` next."""
    default = _build_default_participation(activity)
    fields = compute_participation_times(default, activity)._asdict()
    fields |= {"finished_at": default.finished_at, "was_stopped": default.was_stopped}
    participations = (
        Participation(activity=activity, user_id=user_id, **fields) for user_id in user_ids
    )
    Participation.objects.bulk_create(participations, ignore_conflicts=True)


def _build_default_participation(activity: Activity) -> Participation:
    return Participation(
        finished_at=activity.stopped_at, was_stopped=activity.stopped_at is not None
    )


def reschedule_participants(activity: Activity, user_ids: Collection[int]) -> None:
    """Recompute the times and scores of a few users in the current transaction."""
    _update_times(activity, user_ids)
    _update_results(activity, user_ids)


def reschedule_activity(activity: Activity) -> None:
    """Reschedule all participants. A large activity completes after the transaction commits."""
    reschedule_participations.start(activity_id=activity.pk)
    activity.refresh_from_db(fields=["closes_at", "is_finalized"])
    _update_closing_time(activity)


@batch_job("contests.reschedule_entries", is_urgent=True)
def reschedule_participations(activity_id: int) -> None:
    """Create missing participations, then update all times (the urgent part), then scores."""
    activities = Activity.objects.filter(pk=activity_id)
    user_ids = Participation.objects.filter(activity=activity_id).values_list("user", flat=True)
    students = Enrollment.objects.filter(
        course__activities=activity_id, role=Enrollment.Role.STUDENT
    )
    missing_ids = students.exclude(user__in=user_ids).values_list("user", flat=True)
    run_in_batches(
        missing_ids.all(),
        lambda ids: create_participations(activities.get(), missing_ids.filter(user__in=ids)),
    )
    run_in_batches(user_ids.order_by("closes_at"), lambda ids: _update_times(activities.get(), ids))
    run_in_batches(user_ids.all(), lambda ids: _update_results(activities.get(), ids))


def _update_times(activity: Activity, user_ids: Collection[int]) -> None:
    participations = activity.participations.filter(user__in=user_ids)
    user_ids_by_times: dict[ParticipationTimes, list[int]] = defaultdict(list)
    reopened_ids = []
    for participation in participations:
        times = compute_participation_times(participation, activity)
        if times.opens_at != participation.opens_at:
            reopened_ids.append(participation.pk)
        if times != (participation.opens_at, participation.due_at, participation.closes_at):
            user_ids_by_times[times].append(participation.user_id)
    Participation.objects.filter(pk__in=reopened_ids).update(scheduled_at=timezone.now())
    for times, changed_user_ids in user_ids_by_times.items():
        activity.participations.filter(user__in=changed_user_ids).update(**times._asdict())
        with preserve_shared_grades(activity, changed_user_ids):
            update_attempt_deadlines(activity.contest_id, changed_user_ids, times.closes_at)
    _update_closing_time(activity)


def _update_closing_time(activity: Activity) -> None:
    default_times = compute_participation_times(_build_default_participation(activity), activity)
    latest_time = Max("closes_at", default=default_times.closes_at)
    latest = activity.participations.official().aggregate(latest=latest_time)["latest"]
    activity.closes_at = max(default_times.closes_at, latest)
    activity.save(update_fields=["closes_at"])
    if activity.is_finalized and not activity.has_closed:  # a participant was given more time
        set_finalized(activity, False)


def _update_results(activity: Activity, user_ids: Collection[int]) -> None:
    if activity.is_homework and link_practice_submissions(
        activity, activity.participations.filter(user__in=user_ids)
    ):
        _recompute_user_solves(activity.pk, user_ids)
    recompute_scores(activity.pk, user_ids)


def set_finalized(activity: Activity, is_finalized: bool) -> None:
    activity.is_finalized = is_finalized
    activity.save(update_fields=["is_finalized"])
    if is_finalized and not activity.shows_verdicts:
        share_revealed_attempts.start(activity_id=activity.pk)
    recompute_solves.start(activity_id=activity.pk)


@batch_job("contests.recompute_solves")
def recompute_solves(activity_id: int) -> None:
    """Update site statistics, which include an activity's solves only while they are public."""
    has_submissions = Exists(ActivitySubmission.objects.filter(participation=OuterRef("pk")))
    participations = Participation.objects.filter(has_submissions, activity=activity_id)
    run_in_batches(
        participations.values_list("user", flat=True), partial(_recompute_user_solves, activity_id)
    )


def _recompute_user_solves(activity_id: int, user_ids: Collection[int]) -> None:
    activity_problems = ActivityProblem.objects.filter(activity=activity_id)
    statistics.recompute_solves(user_ids, activity_problems.values_list("problem", flat=True))
