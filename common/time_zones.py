from functools import cache
from zoneinfo import available_timezones


@cache
def get_time_zone_names() -> set[str]:
    """Return the IANA names. Cached, because `available_timezones` scans the file system."""
    return available_timezones()
