"""Creates, edits, publishes, ends and deletes activities."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from common.audit import log_change
from common.db.batching import batch_job
from common.db.deletion import delete_with_dependents
from contests.models import Activity, ActivityProblem
from contests.scoring import ScoringRule
from contests.selectors.activities import has_student_work
from contests.selectors.deadlines import compute_cutoff_time
from contests.services.deadlines import auto_submit_overdue_work
from contests.services.scheduling import (
    atomic_activity_update,
    recompute_solves,
    reschedule_activity,
    reschedule_participations,
    set_finalized,
)
from contests.services.shared_attempts import share_revealed_attempts
from courses.models import Course
from objective.services.deadlines import update_attempt_deadlines

Kind = Activity.Kind
DEFAULT_SETTINGS: dict[Kind, dict[str, object]] = {
    Kind.HOMEWORK: {},
    Kind.EXAM: {"shows_verdicts": False, "is_released_manually": True},
    Kind.CONTEST: {"scoring_rule": ScoringRule.ICPC.value, "has_scoreboard": True},
}


def build_activity(kind: Kind, course: Course | None) -> Activity:
    """Return an unsaved activity with the default settings for `kind`."""
    return Activity(kind=kind, course=course, **DEFAULT_SETTINGS[kind])


def save_activity(
    activity: Activity,
    *,
    author: User,
    summary: str = "Saved the settings.",
    jury_members: Sequence[User] | None = None,
) -> None:
    """Save and reschedule `activity`.

    `jury_members` replaces the jury, except for the creator and `author`; None leaves it unchanged.
    `summary` is the audit log message.
    """
    with transaction.atomic():
        stored = Activity.objects.filter(pk=activity.pk).first()
        if stored:
            activity.refresh_from_db(
                fields=["is_finalized", "is_published", "closes_at", "stopped_at"]
            )
            if activity.ends_at > stored.ends_at:  # a later end time undoes `end_activity`
                activity.stopped_at = None
                activity.participations.filter(was_stopped=True).update(
                    finished_at=None, was_stopped=False
                )
        else:
            activity.creator = author
        activity.save()
        if not activity.course_id and (stored is None or jury_members is not None):
            _set_jury(activity, jury_members or (), author)
        reschedule_activity(activity)
        if stored and stored.counts_as_practice != activity.counts_as_practice:
            recompute_solves.start(activity_id=activity.pk)
            share_revealed_attempts.start(activity_id=activity.pk)
        log_change(author, activity, summary)


def _set_jury(activity: Activity, jury_members: Sequence[User], author: User) -> None:
    """Replace the jury of `activity`.

    A participant who joins the jury is withdrawn from the standings.
    """
    retained = [*activity.jury.filter(pk=author.pk), *filter(None, [activity.creator])]
    activity.jury.set([*retained, *jury_members])
    activity.participations.filter(user__in=activity.jury.all()).update(is_withdrawn=True)


def set_published(activity: Activity, is_published: bool, *, author: User) -> None:
    with atomic_activity_update(activity):
        if is_published and not activity.activity_problems.exists():
            raise ValidationError(_("Add a problem or a paper before publishing."))
        if is_published and (revoked := activity.activity_problems.revoked().first()):
            message = _("%(problem)s is no longer public. Remove it before publishing.")
            raise ValidationError(message % {"problem": revoked})
        activity.is_published = is_published
        activity.save(update_fields=["is_published"])
        reschedule_activity(activity)
        log_change(author, activity, "Published." if is_published else "Unpublished.")


def end_activity(activity: Activity, *, author: User) -> None:
    """End every participation now, including those with extensions."""
    with atomic_activity_update(activity):
        cutoff = compute_cutoff_time(activity, activity.participations.all())
        if not activity.has_started or activity.has_closed:
            raise ValidationError(_("This activity is not running."))
        activity.ends_at = min(activity.ends_at, cutoff)
        activity.freeze_at = activity.freeze_at and min(activity.freeze_at, cutoff)
        activity.stopped_at = cutoff
        activity.save(update_fields=["ends_at", "freeze_at", "stopped_at"])
        running = activity.participations.filter(closes_at__gt=cutoff)
        update_attempt_deadlines(
            activity.contest_id, running.values_list("user", flat=True), cutoff
        )
        running.update(finished_at=cutoff, closes_at=cutoff, was_stopped=True)
        reschedule_activity(activity)
        log_change(author, activity, "Ended early.")


def release_results(activity: Activity, *, author: User) -> None:
    """Show grades and answer keys, and unfreeze the scoreboard."""
    auto_submit_overdue_work(activity)
    with atomic_activity_update(activity):
        if not activity.has_closed:
            raise ValidationError(
                _("Results can be released only after every participant's time has ended.")
            )
        set_finalized(activity, True)
        log_change(author, activity, "Released the results.")


def delete_activity(activity: Activity, *, author: User) -> None:
    with atomic_activity_update(activity):
        if has_student_work(activity.activity_problems.all()):
            raise ValidationError(
                _("An activity with student work cannot be deleted. Unpublish it instead.")
            )
        log_change(author, activity, "Deleted.")
        Activity.objects.filter(pk=activity.pk).update(is_published=False)
        delete_activity_rows.start(activity_id=activity.pk)


@batch_job("contests.delete_activity_rows")
def delete_activity_rows(activity_id: int) -> None:
    delete_unused_activities(Activity.objects.filter(pk=activity_id))


def delete_unused_activities(activities: QuerySet[Activity]) -> bool:
    """Delete all of `activities`, or return False if one was republished or received work."""
    is_republished = activities.filter(is_published=True).exists()
    if is_republished or has_student_work(ActivityProblem.objects.filter(activity__in=activities)):
        # The deletion is canceled. Reschedule the activities, which closes the participations of
        # each one that is still unpublished.
        for activity_id in activities.values_list("pk", flat=True):
            reschedule_participations.start(activity_id=activity_id)
        return False
    delete_with_dependents(activities)
    return True
