from django.db import models
from django.db.models import Q

from contests.models.activities import Activity
from contests.models.activity_problems import ActivityProblem
from objective.models import Attempt, AttemptQuerySet


class SharedAttempt(models.Model):
    """An attempt made for one homework that also counts for `activity_problem` in another."""

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="+")
    activity_problem = models.ForeignKey(
        ActivityProblem, models.CASCADE, db_index=False, related_name="+"
    )
    # True if `attempt` is a copy made when the original was reopened. A copy is not shared again.
    is_copy = models.BooleanField(default=False)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["activity_problem", "attempt"], name="unique_shared_attempt"
            ),
        )

    def __str__(self) -> str:
        return f"Attempt {self.attempt_id} for activity problem {self.activity_problem_id}"


def get_activity_attempts(activity: Activity) -> AttemptQuerySet:
    """Return the attempts made for `activity`, and the submitted ones shared with it."""
    is_own = Q(contest_id=activity.contest_id)
    if not activity.is_homework:
        return Attempt.objects.filter(is_own)
    shared_ids = SharedAttempt.objects.filter(activity_problem__activity=activity).values("attempt")
    return Attempt.objects.filter(is_own | Q(pk__in=shared_ids, submitted_at__isnull=False))
