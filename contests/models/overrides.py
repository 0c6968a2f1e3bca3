from django.db import models
from django.utils import timezone

from contests.models.activity_problems import ActivityProblem
from contests.models.participations import Participation

MAX_COMMENT_LENGTH = 2_000


class GradeOverride(models.Model):
    """A teacher's comment and optional grade for one problem. A rejudge does not change it."""

    participation = models.ForeignKey(Participation, models.CASCADE, related_name="grade_overrides")
    activity_problem = models.ForeignKey(
        ActivityProblem, models.CASCADE, related_name="grade_overrides"
    )
    points = models.PositiveIntegerField(null=True)  # in hundredths; None for only a comment
    # The problem's points when the grade was given, at `graded_at`.
    max_points = models.PositiveSmallIntegerField(default=100)
    graded_at = models.DateTimeField(default=timezone.now)
    comment = models.TextField(max_length=MAX_COMMENT_LENGTH)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["participation", "activity_problem"], name="unique_grade_override"
            ),
        )

    def __str__(self) -> str:
        return self.comment

    @property
    def scaled_points(self) -> int | None:
        """`points`, scaled from `max_points` to the problem's current points."""
        return self.points and round(
            self.points * self.activity_problem.points / (self.max_points or 1)
        )
