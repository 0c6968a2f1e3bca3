import hashlib
from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef

from contests.models.activity_problems import ActivityProblem
from contests.models.participations import Participation
from judging.models import Judgement, Submission


def compute_code_hash(code: str) -> str:
    """Return "" for a zip submission, which has no `code` and is too slow to hash in a request."""
    return hashlib.sha256(code.replace("\r\n", "\n").strip().encode()).hexdigest() if code else ""


class ActivitySubmissionQuerySet(models.QuerySet["ActivitySubmission"]):
    def for_lists(self) -> Self:
        """Newest first. `is_repeat` is true if the participation has the same code earlier."""
        same_code = {name: OuterRef(name) for name in ("participation", "code_hash")}
        earlier = self.model.objects.filter(submission__lt=OuterRef("submission"), **same_code)
        rows = self.select_related(
            "activity_problem", "submission__user", "submission__judgement"
        ).defer(
            *("activity_problem__starter_code", "submission__code"),
            *(f"submission__judgement__{name}" for name in Judgement.LARGE_FIELDS),
        )
        return rows.annotate(is_repeat=Exists(earlier.exclude(code_hash=""))).order_by(
            "-submission_id"
        )


class ActivitySubmission(models.Model):
    """Links a submission to a participation. Only homework gives one submission several links."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="activity_submissions")
    participation = models.ForeignKey(
        Participation, models.CASCADE, related_name="activity_submissions"
    )
    activity_problem = models.ForeignKey(
        ActivityProblem, models.CASCADE, db_index=False, related_name="activity_submissions"
    )
    code_hash = models.CharField(max_length=64, blank=True)  # see `compute_code_hash`
    # True if the server created it from a draft, a language retry or accepted late work.
    is_auto_submitted = models.BooleanField(default=False)

    objects = ActivitySubmissionQuerySet.as_manager()

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["activity_problem", "submission"], name="unique_activity_submission"
            ),
        )

    def __str__(self) -> str:
        return f"Submission {self.submission_id}"
