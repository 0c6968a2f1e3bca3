from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from contests.models.activities import Activity
from contests.models.activity_problems import ActivityProblem

MAX_CLARIFICATION_LENGTH = 4_000


class Clarification(models.Model):
    """A question and its answer, or an announcement, which has an empty `question`."""

    activity = models.ForeignKey(Activity, models.CASCADE, related_name="clarifications")
    activity_problem = models.ForeignKey(
        ActivityProblem, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    question = models.TextField(max_length=MAX_CLARIFICATION_LENGTH)
    answer = models.TextField(max_length=MAX_CLARIFICATION_LENGTH)
    is_public = models.BooleanField(_("visible to all participants"), default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    answered_at = models.DateTimeField(null=True)

    class Meta:
        ordering = (models.F("answered_at").desc(nulls_first=True), "pk")

    def __str__(self) -> str:
        return (self.question or self.answer)[:60]
