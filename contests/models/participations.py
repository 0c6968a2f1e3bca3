from datetime import datetime
from typing import Self

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Viewer
from common.request_time import get_arrival_time
from common.validators import build_range_validators
from contests.models.activities import MAX_DURATION_MINUTES, Activity


class ParticipationQuerySet(models.QuerySet["Participation"]):
    def official(self) -> Self:
        return self.filter(is_virtual=False, is_withdrawn=False)

    def started(self) -> Self:
        return self.filter(opens_at__lte=timezone.now())

    def open(self, at: datetime | None = None) -> Self:
        """Keep the participations that are open at `at`.

        Without `at`, `closes_at` is compared with the request's arrival time.
        """
        return self.filter(
            opens_at__lte=at or timezone.now(), closes_at__gt=at or get_arrival_time()
        )

    def in_active_exam(self, user: Viewer) -> Self:
        return self.filter(user=user.pk, activity__kind=Activity.Kind.EXAM).open()

    def get_active_exam(self, user: Viewer) -> "Participation | None":
        """Return the participation of `user` in the exam that they are taking, or None.

        Every request calls this, so the common case (no exam) costs one EXISTS query.
        """
        active = self.in_active_exam(user)
        return active.select_related("activity").first() if active.exists() else None


class Participation(models.Model):
    """A user in an activity. Every student of a course has one for each of its activities."""

    activity = models.ForeignKey(Activity, models.CASCADE, related_name="participations")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="participations"
    )
    is_virtual = models.BooleanField(default=False)
    is_withdrawn = models.BooleanField(default=False)  # left the course, or was disqualified
    is_excused = models.BooleanField(_("excused (not counted in the total)"), default=False)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    was_stopped = models.BooleanField(default=False)  # `finished_at` was set by “End now”
    extended_deadline = models.DateTimeField(_("extended deadline"), null=True, blank=True)
    extra_minutes = models.PositiveIntegerField(
        _("extra time (minutes)"),
        default=0,
        validators=build_range_validators(0, MAX_DURATION_MINUTES),
    )

    # `services.scheduling` derives these from the fields above and the activity.
    opens_at = models.DateTimeField(null=True)  # None if not started, withdrawn or unpublished
    due_at = models.DateTimeField()
    closes_at = models.DateTimeField()  # after `due_at` if late submissions are allowed
    scheduled_at = models.DateTimeField(default=timezone.now)  # when `opens_at` last changed

    objects = ParticipationQuerySet.as_manager()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["activity", "user"], name="unique_participation"),
        )
        indexes = (
            models.Index(fields=["user", "closes_at"]),
            models.Index(
                fields=["activity"],
                condition=models.Q(is_excused=True),
                name="excused_participations",
            ),
        )

    def __str__(self) -> str:
        return f"{self.user} in {self.activity}"

    @property
    def is_official(self) -> bool:
        return not (self.is_virtual or self.is_withdrawn)

    @property
    def is_extended(self) -> bool:
        has_later_end = (
            self.extended_deadline is not None and self.extended_deadline > self.activity.ends_at
        )
        return has_later_end or self.extra_minutes > 0

    @property
    def has_opened(self) -> bool:
        return self.opens_at is not None and self.opens_at <= timezone.now()

    @property
    def has_closed(self) -> bool:
        return self.closes_at <= get_arrival_time()

    @property
    def is_open(self) -> bool:
        return self.has_opened and not self.has_closed

    @property
    def is_late(self) -> bool:
        return self.is_open and self.due_at <= timezone.now()

    @property
    def can_start(self) -> bool:
        is_waiting = self.opens_at is None and not self.is_withdrawn
        return is_waiting and self.activity.has_started and not self.has_closed

    @property
    def remaining_seconds(self) -> float:
        ends_at = self.closes_at if self.is_late else min(self.due_at, self.closes_at)
        return max(0, (ends_at - timezone.now()).total_seconds())
