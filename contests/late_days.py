"""Calendar-day arithmetic for late submissions. This module does not import Django."""

from datetime import UTC, datetime, timedelta, tzinfo


def add_calendar_days(start: datetime, day_count: int, time_zone: tzinfo) -> datetime:
    """Return the local time of `start` in `time_zone`, `day_count` days later, in UTC.

    A local time that a daylight saving change skips or repeats resolves to the later instant.
    """
    if not day_count:
        return start
    local_time = start.astimezone(time_zone) + timedelta(days=day_count)
    return max(local_time.replace(fold=fold).astimezone(UTC) for fold in (0, 1))


def count_late_days(due_at: datetime, submitted_at: datetime, time_zone: tzinfo) -> int:
    """Return the number of full or partial calendar days from `due_at` to `submitted_at`.

    A submission exactly at `due_at` is one day late.
    """
    if submitted_at < due_at:
        return 0
    day_count = max(1, (submitted_at - due_at).days)  # a lower bound
    while add_calendar_days(due_at, day_count, time_zone) <= submitted_at:
        day_count += 1
    return day_count
