"""Sliding-window rate limits. Does not import Django, so that the judging engine can use it."""

import math
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from django.db.models import QuerySet


class RateLimitError(Exception):
    """The action is allowed again after `retry_after_s`. The API responds with status 429."""

    def __init__(self, message: str, retry_after_s: int = 60) -> None:
        super().__init__(message)
        self.retry_after_s = retry_after_s


def compute_retry_after_s(
    queryset: "QuerySet[Any]",
    *,
    time_field: str,
    limit: int,
    now: datetime,
    window: timedelta = timedelta(minutes=1),
) -> int:
    """Return the seconds until fewer than `limit` rows of `queryset` are within `window`.

    A result of 0 means that another row may be added now. A `limit` of 0 disables the limit.
    """
    if not limit:
        return 0
    window_start = now - window
    recent_rows = queryset.filter(**{f"{time_field}__gt": window_start}).order_by(f"-{time_field}")
    oldest_times = recent_rows.values_list(time_field, flat=True)[limit - 1 : limit]
    if not oldest_times:
        return 0
    remaining_time: timedelta = oldest_times[0] - window_start
    return math.ceil(remaining_time.total_seconds())
