from django.db.models.functions import Now

from common.db.batching import resume_pending_jobs
from common.models import PendingJob


def finish_pending_jobs():
    """Run them as a worker would. A test's transaction never commits, so none runs by itself."""
    while PendingJob.objects.update(lease_expires_at=Now()):
        resume_pending_jobs()
