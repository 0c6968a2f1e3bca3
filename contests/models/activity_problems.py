from collections.abc import Iterable
from typing import Self

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy

from common.validators import build_range_validators
from contests.models.activities import Activity
from problems.models import Problem

MAX_POINTS = 10_000


class ActivityProblemQuerySet(models.QuerySet["ActivityProblem"]):
    def with_exclusive_access(self) -> Self:
        """Rows whose problem only participants may access now, even if it is public.

        Otherwise a second account could read an answer key or test a solution. Third-party coding
        problems are excluded, so that a teacher cannot hide another setter's public problem.
        """
        now, kinds = timezone.now(), Activity.Kind
        is_paper = Q(problem__kind=Problem.Kind.PAPER)
        return self.filter(
            Q(is_paper, activity__kind__in=[kinds.EXAM, kinds.CONTEST])
            | Q(activity__kind=kinds.EXAM, activity__closes_at__gt=now, is_third_party=False),
            activity__is_finalized=False,
            activity__is_published=True,
            activity__starts_at__lte=now,
        )

    def revoked(self) -> Self:
        """Third-party rows whose problem has become private or exclusive to an activity."""
        return self.filter(self._build_revoked_filter())

    def available(self, running_activity_ids: Iterable[int] = ()) -> Self:
        """Exclude revoked rows, except coding problems (no answer key) in running activities."""
        is_exempt = Q(activity__in=running_activity_ids) & ~Q(problem__kind=Problem.Kind.PAPER)
        return self.filter(~self._build_revoked_filter() | is_exempt)

    def _build_revoked_filter(self) -> Q:
        exclusive_ids = self.model.objects.with_exclusive_access().values("problem")
        is_restricted = Q(problem__visibility=Problem.Visibility.PRIVATE) | Q(
            problem__in=exclusive_ids
        )
        return Q(is_restricted, is_third_party=True)


class ActivityProblem(models.Model):
    """A problem or paper in an activity, with its label and points."""

    activity = models.ForeignKey(Activity, models.CASCADE, related_name="activity_problems")
    problem = models.ForeignKey(Problem, models.PROTECT, related_name="activity_problems")
    label = models.CharField(max_length=2)  # A to Z, then AA
    position = models.PositiveSmallIntegerField()
    points = models.PositiveSmallIntegerField(
        gettext_lazy("points"), default=100, validators=build_range_validators(0, MAX_POINTS)
    )
    starter_code = models.TextField(blank=True)  # ignored by the similarity check
    # True if it was added as a public problem, by a user who cannot edit it.
    is_third_party = models.BooleanField(default=False)
    added_at = models.DateTimeField(default=timezone.now)

    objects = ActivityProblemQuerySet.as_manager()

    class Meta:
        ordering = ("position",)
        constraints = (
            models.UniqueConstraint(fields=["activity", "problem"], name="unique_activity_problem"),
        )

    def __str__(self) -> str:
        return f"{self.label}. {self.problem.title}"

    def get_absolute_url(self) -> str:
        return reverse("activity-problem", args=[self.activity.uuid, self.label])
