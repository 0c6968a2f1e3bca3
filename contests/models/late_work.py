from collections.abc import Iterable
from typing import Any, Self

from django.conf import settings
from django.db import models
from django.utils.translation import pgettext_lazy

from contests.models.activity_problems import ActivityProblem
from contests.models.participations import Participation
from objective.models import Attempt


class LateWorkQuerySet(models.QuerySet["LateWork"]):
    def pending(self) -> Self:
        return self.filter(status=LateWork.Status.PENDING)

    def count_pending_by_activity(self) -> Iterable[Any]:
        """Return dictionaries with `activity_uuid`, `title` and `upload_count`."""
        rows = self.pending().values(
            activity_uuid=models.F("participation__activity__uuid"),
            title=models.F("participation__activity__title"),
        )
        return rows.annotate(upload_count=models.Count("pk")).order_by(
            "participation__activity__title"
        )


class LateWork(models.Model):
    """Code or paper answers that a browser uploaded after the deadline.

    They count only once accepted. The content never changes, so staff accept what they have read.
    """

    class Status(models.TextChoices):
        PENDING = "pending", pgettext_lazy("late work", "Awaiting review")
        ACCEPTED = "accepted", pgettext_lazy("late work", "Accepted")
        REJECTED = "rejected", pgettext_lazy("late work", "Rejected")

    participation = models.ForeignKey(Participation, models.CASCADE, related_name="late_work")
    activity_problem = models.ForeignKey(ActivityProblem, models.CASCADE, related_name="+")
    status = models.CharField(max_length=8, choices=Status, default=Status.PENDING, db_index=True)
    received_at = models.DateTimeField()
    edited_at = models.DateTimeField()  # reported by the browser, so unverified
    ip_address = models.CharField(max_length=45, blank=True)
    is_after_release = models.BooleanField(default=False)  # of the results or the answer key
    reviewer = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )

    # For code.
    language = models.CharField(max_length=20, blank=True)
    code = models.TextField(blank=True)
    edit_id = models.CharField(max_length=32, blank=True)
    sequence = models.PositiveIntegerField(default=0)
    is_stale = models.BooleanField(default=False)  # not based on the last saved revision

    # For a paper. The fields of `AnswerUpdate`.
    attempt = models.ForeignKey(Attempt, models.CASCADE, null=True, related_name="+")
    answer_update = models.JSONField(default=dict)

    objects = LateWorkQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Late work for {self.activity_problem}"
