"""The change log of objects, stored as the admin's `LogEntry` rows.

Services and admin pages both write here. The audit middleware in `operations` copies each
request's changes into the audit trail.
"""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.contrib.admin.models import ADDITION, CHANGE, DELETION, LogEntry
from django.contrib.auth.base_user import AbstractBaseUser
from django.db.models import Model

MAX_DESCRIPTION_COUNT = 50
VERBS_BY_ACTION = {ADDITION: "Added", CHANGE: "Changed", DELETION: "Deleted"}


def log_change(author: AbstractBaseUser, subject: Model, message: str) -> None:
    subjects: Any = [subject]
    LogEntry.objects.log_actions(author.pk, subjects, CHANGE, message)


def iter_change_descriptions(author: AbstractBaseUser, since: datetime) -> Iterator[str]:
    """Yield one line for each change that `author` made at or after `since`, oldest first."""
    entries = LogEntry.objects.filter(user=author.pk, action_time__gte=since).order_by("pk")
    for entry in entries[:MAX_DESCRIPTION_COUNT]:
        verb = VERBS_BY_ACTION[entry.action_flag]
        model_name = entry.content_type.name if entry.content_type else ""
        message = entry.get_change_message() if entry.is_change() else ""
        yield f"{verb} {model_name} “{entry.object_repr}”. {message}".strip()
