"""Exceptions that a teacher makes for one participant: extensions and disqualification."""

from datetime import datetime

from django.core.exceptions import ValidationError
from django.db.models import F
from django.utils.translation import gettext as _

from accounts.models import User
from common.audit import log_change
from contests.models import Participation
from contests.services.scheduling import atomic_activity_update, reschedule_participants


def set_extension(
    participation: Participation,
    *,
    extended_deadline: datetime | None = None,
    extra_minutes: int = 0,
    is_excused: bool = False,
    author: User,
) -> None:
    """Set one participant's `extended_deadline`, `extra_minutes` and `is_excused`.

    If the participant has time left afterwards, released results are hidden again.
    """
    activity = participation.activity
    times = {"extended_deadline": extended_deadline, "extra_minutes": extra_minutes}
    with atomic_activity_update(activity):
        queryset = Participation.objects.filter(pk=participation.pk)
        if queryset.exclude(**times).exists():
            convert_virtual_participation(participation)
            if extended_deadline and queryset.filter(is_virtual=True).exists():
                raise ValidationError(
                    _("A virtual participation has no deadline. Add extra minutes instead.")
                )
            # A change of times also reopens a participation that was finished by mistake.
            queryset.update(finished_at=None, was_stopped=False)
        queryset.update(**times, is_excused=is_excused)
        reschedule_participants(activity, [participation.user_id])
        deadline = f"{extended_deadline:%Y-%m-%d %H:%M %Z}" if extended_deadline else "default"
        summary = f"deadline {deadline}, {extra_minutes} extra minutes"
        if is_excused:
            summary += ", excused"
        log_change(author, activity, f"Set the extension of {participation.user}: {summary}.")


def convert_virtual_participation(participation: Participation) -> None:
    """Make a student's virtual participation in a course's contest official, so it is graded.

    The caller must then call `reschedule_participants`.
    """
    activity = participation.activity
    if activity.course_id:
        Participation.objects.filter(pk=participation.pk, is_virtual=True).update(
            is_virtual=False,
            started_at=F("started_at") if activity.requires_start else None,
            finished_at=activity.stopped_at,
            was_stopped=activity.stopped_at is not None,
        )


def set_withdrawn(participation: Participation, is_withdrawn: bool, *, author: User) -> None:
    """Disqualify or reinstate a participant of a public contest."""
    activity = participation.activity
    if activity.course_id:
        raise ValidationError(
            _("Remove the student from the course, or override their grades instead.")
        )
    with atomic_activity_update(activity):
        if not is_withdrawn and activity.get_access_level(participation.user):
            raise ValidationError(_("Jury members cannot participate."))
        Participation.objects.filter(pk=participation.pk).update(is_withdrawn=is_withdrawn)
        reschedule_participants(activity, [participation.user_id])
        verb = "Disqualified" if is_withdrawn else "Reinstated"
        log_change(author, activity, f"{verb} {participation.user}.")
