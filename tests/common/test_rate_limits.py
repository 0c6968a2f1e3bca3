from datetime import UTC, datetime, timedelta

import pytest

from common.rate_limits import compute_retry_after_s
from operations.models import AuditEntry

NOW = datetime(2030, 1, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    ("limit", "window_s", "expected_s"),
    [(0, 60, 0), (1, 60, 50), (2, 60, 20), (3, 60, 0), (3, 3600, 3510)],
)
def test_compute_retry_after_s_waits_for_oldest_counted_row(db, limit, window_s, expected_s):
    AuditEntry.objects.bulk_create(
        AuditEntry(created_at=NOW - timedelta(seconds=age_s)) for age_s in (10, 40, 90)
    )
    retry_after_s = compute_retry_after_s(
        AuditEntry.objects.all(),
        time_field="created_at",
        limit=limit,
        now=NOW,
        window=timedelta(seconds=window_s),
    )
    assert retry_after_s == expected_s
