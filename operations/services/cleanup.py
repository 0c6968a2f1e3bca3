"""Deletes unreferenced files and expired rows, for `noj tidy` and the workers' daily cleanup."""

import logging
from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.files.storage import default_storage
from django.utils import timezone
from knox.models import AuthToken

from common.db.deletion import delete_rows
from common.spreadsheets.uploads import delete_expired_uploads
from operations.exceptions import OperationError
from operations.models import Installation
from operations.selectors.schema import require_current_schema
from operations.selectors.storage import GRACE_PERIOD, list_unused_files

logger = logging.getLogger(__name__)

CLEANUP_INTERVAL = timedelta(days=1)


def run_cleanup() -> list[str]:
    """Return the names of the deleted files."""
    require_current_schema()
    delete_rows(Session.objects.filter(expire_date__lt=timezone.now()))
    delete_rows(AuthToken.objects.filter(expiry__lt=timezone.now()))
    delete_expired_uploads()
    names = list_unused_files()
    for name in names:
        default_storage.delete(name)
    return names


def run_cleanup_if_due() -> None:
    """Run the cleanup once per `CLEANUP_INTERVAL`.

    Every worker calls this function, and a conditional update selects one worker.
    """
    _delete_stale_temporary_files()
    now = timezone.now()
    due_installation = Installation.objects.filter(last_cleanup_at__lt=now - CLEANUP_INTERVAL)
    if due_installation.update(last_cleanup_at=now):
        try:
            for name in run_cleanup():
                logger.info("Deleted the unused file %s.", name)
        except OperationError as error:
            logger.warning("%s", error)


def _delete_stale_temporary_files() -> None:
    """Delete the old temporary files that killed processes left on this machine."""
    cutoff = (timezone.now() - GRACE_PERIOD).timestamp()
    for path in settings.FILE_UPLOAD_TEMP_DIR.iterdir():
        if path.is_file() and path.stat().st_mtime < cutoff:
            path.unlink(missing_ok=True)
