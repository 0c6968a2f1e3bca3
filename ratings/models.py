"""Admins set `RatedContest`. `services.ratings` derives the other models from scoreboards."""

from typing import Self

from django.conf import settings
from django.db import models

from contests.models import Activity


class RatedContestQuerySet(models.QuerySet["RatedContest"]):
    def public(self) -> Self:
        """Keep the contests with a public scoreboard, since a rating change reveals a rank."""
        return self.filter(activity__is_published=True, activity__has_scoreboard=True)

    def released(self) -> Self:
        return self.public().filter(activity__is_finalized=True)


class RatedContest(models.Model):
    activity = models.OneToOneField(Activity, models.CASCADE, primary_key=True, related_name="+")

    objects = RatedContestQuerySet.as_manager()

    class Meta:
        ordering = ("activity__ends_at", "activity_id")

    def __str__(self) -> str:
        return str(self.activity)


class RatingChangeQuerySet(models.QuerySet["RatingChange"]):
    def public(self) -> Self:
        """Exclude withdrawn results immediately, before a worker recomputes the ratings."""
        return self.filter(activity__in=RatedContest.objects.released().values("pk"))


class RatingChange(models.Model):
    """The effect of one contest on one user's rating."""

    activity = models.ForeignKey(Activity, models.CASCADE, db_index=False, related_name="+")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    rank = models.PositiveIntegerField()
    old_rating = models.IntegerField()
    new_rating = models.IntegerField()

    objects = RatingChangeQuerySet.as_manager()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["activity", "user"], name="unique_rating_change"),
        )

    def __str__(self) -> str:
        return f"{self.old_rating} → {self.new_rating}"

    @property
    def delta(self) -> int:
        return self.new_rating - self.old_rating


class RatingQuerySet(models.QuerySet["Rating"]):
    def listed(self) -> Self:
        return self.filter(user__is_active=True, user__public_name__isnull=False)

    def compute_rank(self, value: int) -> int:
        return self.filter(value__gt=value).count() + 1


class Rating(models.Model):
    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+"
    )
    value = models.IntegerField()
    peak = models.IntegerField()
    contest_count = models.PositiveIntegerField()

    objects = RatingQuerySet.as_manager()

    class Meta:
        ordering = ("-value", "user_id")
        indexes = (models.Index(fields=["-value", "user"], name="by_rating"),)

    def __str__(self) -> str:
        return str(self.value)


class RatingUpdateState(models.Model):
    """A single row: the fingerprint of the stored ratings' inputs, and the lease to write them."""

    fingerprint = models.CharField(max_length=64)  # empty during a recomputation
    attempt = models.PositiveBigIntegerField(default=0)  # the lease's fencing token
    leased_until = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.fingerprint
