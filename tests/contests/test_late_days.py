from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from contests.late_days import add_calendar_days, count_late_days

NEW_YORK = ZoneInfo("America/New_York")


@pytest.mark.parametrize(
    ("due_at", "submitted_at", "expected_count"),
    [
        ("2027-11-06T20:00-04:00", "2027-11-06T19:59-04:00", 0),
        ("2027-11-06T20:00-04:00", "2027-11-06T20:00-04:00", 1),
        ("2027-11-06T20:00-04:00", "2027-11-07T19:30-05:00", 1),  # 24.5 hours
        ("2027-11-06T20:00-04:00", "2027-11-07T20:00-05:00", 2),
        ("2027-03-13T20:00-05:00", "2027-03-14T19:59-04:00", 1),
        ("2027-03-13T20:00-05:00", "2027-03-14T20:30-04:00", 2),  # 23.5 hours
        ("2027-11-06T01:30-04:00", "2027-11-07T01:15-05:00", 1),  # 01:30 is repeated
        ("2027-03-13T02:30-05:00", "2027-03-14T03:15-04:00", 1),  # 02:30 is skipped
    ],
)
def test_count_late_days_uses_local_time(due_at, submitted_at, expected_count):
    due_at, submitted_at = datetime.fromisoformat(due_at), datetime.fromisoformat(submitted_at)
    assert count_late_days(due_at, submitted_at, NEW_YORK) == expected_count


@given(
    st.integers(0, 2 * 365 * 48),
    st.integers(1, 365),
    st.sampled_from(["America/New_York", "Australia/Lord_Howe", "America/Santiago", "UTC"]),
)
def test_last_late_day_ends_exactly_at_closing_time(half_hours, day_count, zone_name):
    due_at = datetime(2027, 1, 1, tzinfo=UTC) + timedelta(minutes=30 * half_hours)
    zone = ZoneInfo(zone_name)
    closes_at = add_calendar_days(due_at, day_count, zone)
    assert count_late_days(due_at, closes_at - timedelta(seconds=1), zone) == day_count
    assert count_late_days(due_at, closes_at, zone) == day_count + 1
