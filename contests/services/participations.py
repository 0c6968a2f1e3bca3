from django.core.cache import cache
from django.core.exceptions import PermissionDenied
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from accounts.models import User
from contests.models import Activity, Participation
from contests.policies.access import can_register, can_start_virtual
from contests.selectors.deadlines import compute_cutoff_time
from contests.services.deadlines import auto_submit_participation
from contests.services.scheduling import (
    atomic_activity_update,
    create_participations,
    reschedule_participants,
)
from courses.models import AccessLevel

MAX_ACCESS_CODE_FAILURE_COUNT = 10
ACCESS_CODE_LOCKOUT_S = 60


def register_participant(activity: Activity, user: User, access_code: str = "") -> None:
    """Register `user` for a public contest. This is idempotent."""
    if activity.participations.filter(user=user).exists():
        return
    _validate_access_code(activity, user, access_code)
    with atomic_activity_update(activity):
        if not can_register(activity):
            raise PermissionDenied(_("Registration is closed."))
        if activity.get_access_level(user) > AccessLevel.PARTICIPANT:
            raise PermissionDenied(_("Jury members cannot participate."))
        create_participations(activity, [user.pk])
        reschedule_participants(activity, [user.pk])


def start_participation(activity: Activity, user: User, *, ip_address: str) -> None:
    """Start an exam or a time limit for `user`. This is idempotent."""
    with atomic_activity_update(activity):
        participation = activity.participations.filter(user=user).first()
        if participation and participation.has_opened:
            return
        if participation is None or not participation.can_start:
            raise PermissionDenied(_("This activity is not open to you now."))
        if not activity.allows_ip_address(ip_address):
            raise PermissionDenied(
                _("You cannot take this exam from your IP address, %(ip_address)s.")
                % {"ip_address": ip_address}
            )
        if Participation.objects.get_active_exam(user):
            raise PermissionDenied(_("Finish your current exam first."))
        participation.started_at = timezone.now()
        participation.save(update_fields=["started_at"])
        reschedule_participants(activity, [user.pk])


def start_virtual_participation(activity: Activity, user: User) -> None:
    """Start a timed replay of a finalized contest, which does not affect its standings."""
    with atomic_activity_update(activity):
        participation = activity.participations.filter(user=user).first()
        if activity.get_access_level(user) or not can_start_virtual(activity, participation):
            raise PermissionDenied(_("You cannot start a virtual participation in this activity."))
        create_participations(activity, [user.pk])
        activity.participations.filter(user=user).update(
            is_virtual=True,
            started_at=timezone.now(),
            finished_at=None,
            was_stopped=False,
            extended_deadline=None,
        )
        reschedule_participants(activity, [user.pk])


def finish_participation(participation: Participation) -> None:
    """End the participation early, and submit its saved drafts and answers."""
    with atomic_activity_update(participation.activity):
        queryset = Participation.objects.filter(pk=participation.pk)
        queryset.open().update(finished_at=compute_cutoff_time(participation.activity, queryset))
        reschedule_participants(participation.activity, [participation.user_id])
    auto_submit_participation(participation)


def _validate_access_code(activity: Activity, user: User, access_code: str) -> None:
    if not activity.access_code:
        return
    cache_key = f"access-code-failures:{user.pk}"
    if (failure_count := cache.get(cache_key, 0)) >= MAX_ACCESS_CODE_FAILURE_COUNT:
        raise PermissionDenied(_("Too many incorrect access codes. Try again in a minute."))
    if not constant_time_compare(access_code.strip(), activity.access_code):
        cache.set(cache_key, failure_count + 1, timeout=ACCESS_CODE_LOCKOUT_S)
        raise PermissionDenied(_("The access code is incorrect."))
