"""Tables that `services.statistics` derives from the submissions."""

from django.conf import settings
from django.db import models

from problems.models import Problem

from .submissions import Submission


class Solve(models.Model):
    """A problem that a user has solved, with their fastest accepted submission."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="solves")
    problem = models.ForeignKey(Problem, models.CASCADE, related_name="solves")
    submission = models.OneToOneField(Submission, models.CASCADE, related_name="+")
    time_ms = models.PositiveIntegerField()
    first_solved_at = models.DateTimeField()
    is_listed = models.BooleanField(db_default=True)  # the user has a public name

    class Meta:
        constraints = (models.UniqueConstraint(fields=["user", "problem"], name="one_solve"),)
        indexes = (
            models.Index(
                fields=["problem", "is_listed", "time_ms", "submission", "id"],
                name="fastest_solves",
            ),
        )

    def __str__(self) -> str:
        return f"{self.user} solved {self.problem}"


class ProblemStats(models.Model):
    problem = models.OneToOneField(Problem, models.CASCADE, primary_key=True, related_name="stats")
    solver_count = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.problem}: {self.solver_count}"


class UserStats(models.Model):
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True)
    # Public problems only. It is 0 for a user without a public name.
    solved_count = models.PositiveIntegerField(default=0)
    last_solved_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ("-solved_count", "last_solved_at", "user_id")
        indexes = (models.Index(fields=["-solved_count", "last_solved_at", "user"]),)

    def __str__(self) -> str:
        return f"{self.user}: {self.solved_count}"
