"""Derived rows, written only by `services.scores.recompute_scores`.

An activity with a scoreboard stores each row twice: the real result, and the result that others
may see before the release (`is_public`).
"""

from django.db import models

from contests.models.activities import Activity
from contests.models.activity_problems import ActivityProblem
from contests.models.participations import Participation


class ProblemScore(models.Model):
    """One participant's result on one problem."""

    participation = models.ForeignKey(Participation, models.CASCADE, related_name="scores")
    activity_problem = models.ForeignKey(
        ActivityProblem, models.CASCADE, db_index=False, related_name="scores"
    )
    is_public = models.BooleanField()
    is_official = models.BooleanField()
    points = models.PositiveIntegerField()  # in hundredths
    attempt_count = models.PositiveIntegerField()
    pending_count = models.PositiveIntegerField()
    solved_ms = models.PositiveBigIntegerField(null=True)  # since the participant's start
    is_late = models.BooleanField()
    is_overridden = models.BooleanField()
    better_points = models.PositiveIntegerField(null=True)  # see `scoring.compute_better_points`

    class Meta:
        indexes = (
            models.Index(fields=["activity_problem", "is_public", "is_official", "solved_ms"]),
            models.Index(
                fields=["activity_problem"],
                condition=models.Q(better_points__isnull=False),
                name="scores_with_better_work",
            ),
        )

    def __str__(self) -> str:
        return f"{self.points / 100:g} points"


class Standing(models.Model):
    """One participant's totals, ranked by `ranking_score`, `penalty` and `last_solve_minute`."""

    participation = models.ForeignKey(Participation, models.CASCADE, related_name="standings")
    activity = models.ForeignKey(Activity, models.CASCADE, db_index=False, related_name="+")
    user_id = models.BigIntegerField(default=0)  # denormalized, so the gradebook needs no join
    is_public = models.BooleanField()
    is_official = models.BooleanField()
    ranking_score = models.PositiveIntegerField()  # the solve count for ICPC, otherwise `points`
    penalty = models.PositiveBigIntegerField()
    last_solve_minute = models.PositiveBigIntegerField()
    points = models.PositiveIntegerField()
    internal_error_count = models.PositiveIntegerField(default=0)
    has_scores = models.BooleanField()
    is_late = models.BooleanField()

    class Meta:
        indexes = (
            models.Index(
                fields=[
                    *("activity", "is_public", "is_official"),
                    *("-ranking_score", "penalty", "last_solve_minute", "participation"),
                ],
                name="scoreboard_order",
            ),
            models.Index(
                fields=[
                    "activity",
                    "is_public",
                    "is_official",
                    "has_scores",
                    "is_late",
                    "user_id",
                    "points",
                ],
                name="gradebook",
            ),
        )

    def __str__(self) -> str:
        return f"{self.points / 100:g} points"
