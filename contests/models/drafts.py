from django.db import models
from django.utils import timezone

from contests.models.activity_problems import ActivityProblem
from contests.models.participations import Participation
from judging.models import Submission


class Draft(models.Model):
    """The autosaved content of a student's editor for one exam problem."""

    participation = models.ForeignKey(Participation, models.CASCADE, related_name="drafts")
    activity_problem = models.ForeignKey(ActivityProblem, models.CASCADE, related_name="+")
    language = models.CharField(max_length=20)
    code = models.TextField()
    saved_at = models.DateTimeField(default=timezone.now)  # the arrival time of its request
    revision = models.PositiveIntegerField(default=1)
    # The browser's ID for a series of changes, and the index of this text in that series.
    edit_id = models.CharField(max_length=32, blank=True)
    sequence = models.PositiveIntegerField(default=0)
    processed_at = models.DateTimeField(null=True)  # when auto-submission handled it
    submission = models.ForeignKey(Submission, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["participation", "activity_problem"], name="unique_draft"
            ),
        )
        indexes = (
            models.Index(
                fields=["participation"],
                condition=models.Q(processed_at=None),
                name="unprocessed_drafts",
            ),
        )

    def __str__(self) -> str:
        return f"Draft of {self.activity_problem}"

    def is_replaceable_by(self, candidate: "Draft", base_revision: int | None) -> bool:
        """Whether `candidate`, an edit of `base_revision`, is a successor of this revision."""
        if candidate.edit_id and candidate.edit_id == self.edit_id:
            return candidate.sequence > self.sequence
        if base_revision is None:
            return candidate.saved_at >= self.saved_at
        return base_revision >= self.revision  # greater only after a backup was restored


class DraftRevision(models.Model):
    """An earlier text of a draft, or a stale text that was not allowed to replace it."""

    draft = models.ForeignKey(Draft, models.CASCADE, related_name="revisions")
    number = models.PositiveIntegerField(null=True)  # None for a stale text
    language = models.CharField(max_length=20)
    code = models.TextField()
    saved_at = models.DateTimeField()
    edit_id = models.CharField(max_length=32, blank=True)
    sequence = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"Revision {self.number}" if self.number else "Stale revision"
