from django.db import models


class PendingJob(models.Model):
    """A batch job that has not finished. See `common.db.batching`."""

    name = models.CharField(max_length=100)
    arguments = models.JSONField()
    lease_expires_at = models.DateTimeField()  # by the database's clock

    def __str__(self) -> str:
        return self.name
