import uuid
from datetime import datetime
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from accounts.models import Viewer
from common.validators import build_range_validators
from objective.extensions import PRACTICE_CONTEST_ID, get_attempt_policy
from problems.models import Problem

from .papers import PaperVersion

MAX_COMMENT_CHARS = 2_000


class AttemptQuerySet(models.QuerySet["Attempt"]):
    def submitted(self) -> Self:
        return self.filter(submitted_at__isnull=False)

    def readable_by(self, user: Viewer) -> Self:
        if not user.is_authenticated:
            return self.none()
        is_readable = get_attempt_policy().get_readable_filter(user)
        if user.is_staff:
            is_readable |= Q(paper__in=Problem.objects.editable_by(user))
        return self.filter(is_readable)

    def in_practice(self) -> Self:
        return self.filter(contest_id=PRACTICE_CONTEST_ID)


class Attempt(models.Model):
    """A user's answers to a paper. `score` is always derived from `version` and `overrides`."""

    uuid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    paper = models.ForeignKey(Problem, models.CASCADE, related_name="attempts")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="attempts")
    version = models.ForeignKey(PaperVersion, models.RESTRICT, related_name="attempts")
    choices = models.JSONField()  # a bit mask for each question of `version`
    invalid_answers = models.JSONField(default=dict)  # API answers that match no option
    started_at = models.DateTimeField(auto_now_add=True)
    submitted_at = models.DateTimeField(null=True)  # None while the attempt is open
    score = models.PositiveSmallIntegerField(default=0)  # hundredths of a point
    is_counted = models.BooleanField(default=False)  # whether it counts toward the grade
    has_seen_key = models.BooleanField(default=False)
    # For an attempt in an activity.
    contest_id = models.CharField(max_length=36, blank=True)
    closes_at = models.DateTimeField(null=True)
    saved_at = models.DateTimeField(null=True)  # when an answer last changed
    answer_times = models.JSONField(default=dict)  # Unix time of each choice, by question ID
    is_auto_submitted = models.BooleanField(default=False)  # submitted because `closes_at` passed

    objects = AttemptQuerySet.as_manager()

    class Meta:
        ordering = ("-submitted_at", "-pk")
        indexes = (
            models.Index(fields=["user", "paper"]),
            models.Index(
                fields=["closes_at"], condition=Q(submitted_at=None), name="timed_attempts"
            ),
        )
        constraints = (
            models.UniqueConstraint(
                fields=["paper", "user", "contest_id"],
                condition=Q(submitted_at=None),
                name="unique_open_attempt",
            ),
        )

    def __str__(self) -> str:
        return f"Attempt {self.uuid}"

    def get_absolute_url(self) -> str:
        return reverse("attempt-detail", args=[self.uuid])

    @property
    def is_overdue(self) -> bool:
        has_closed = self.closes_at is not None and self.closes_at <= timezone.now()
        return has_closed and self.submitted_at is None

    def accepts_answers(self, arrived_at: datetime) -> bool:
        """Return whether `arrived_at` met the deadline, even if the attempt has since closed."""
        is_submitted_by_student = self.submitted_at is not None and not self.is_auto_submitted
        deadline = self.submitted_at if is_submitted_by_student else self.closes_at
        return deadline is None or arrived_at < deadline


class ScoreOverride(models.Model):
    """The credit that a teacher gives one answer. Regrades keep it."""

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="overrides")
    question_id = models.CharField(max_length=36)
    percent = models.PositiveSmallIntegerField(validators=build_range_validators(0, 100))
    comment = models.TextField(max_length=MAX_COMMENT_CHARS)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["attempt", "question_id"], name="unique_score_override"
            ),
        )

    def __str__(self) -> str:
        return f"{self.percent}%"
