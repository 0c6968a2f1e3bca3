from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import User
from accounts.policies import is_setter
from common.rate_limits import compute_retry_after_s


def get_retry_after_s(
    user: User, queryset: QuerySet[Any], *, time_field: str, per_minute: int
) -> int:
    """Return the seconds until `user` may add a row to `queryset`. Setters have no limit."""
    retry_after_s = compute_retry_after_s(
        queryset, time_field=time_field, limit=per_minute, now=timezone.now()
    )
    return retry_after_s if retry_after_s and not is_setter(user) else 0
