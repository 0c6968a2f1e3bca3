from django.db import models

from judging.models import Submission


class ArchiveSources(models.Model):
    """The source files of a zip submission, cached because reading the zip may mean a download."""

    submission = models.OneToOneField(
        Submission, models.CASCADE, primary_key=True, related_name="+"
    )
    files = models.JSONField()  # [name, code] pairs
    skipped_count = models.PositiveIntegerField()  # source files too large or unreadable

    def __str__(self) -> str:
        return f"Sources of submission {self.submission_id}"
