import logging

from django.http import HttpRequest
from django.utils.text import Truncator

from accounts.models import User
from operations.models import AuditEntry

logger = logging.getLogger(__name__)

MAX_TEXT_CHARS = 2000


def create_audit_entry(
    request: HttpRequest,
    user: User,
    action: str,
    *,
    status_code: int | None = None,
    details: str = "",
) -> None:
    entry = AuditEntry(
        user=User.objects.filter(pk=user.pk).first(),  # the request may have deleted this user
        username=user.username,
        ip_address=request.META.get("REMOTE_ADDR", ""),
        action=Truncator(action).chars(MAX_TEXT_CHARS),
        status_code=status_code,
        details=Truncator(details).chars(MAX_TEXT_CHARS),
    )
    logger.info("%s", entry)
    entry.save()
