"""The database cache that web processes share, with blocking locks for rate limits.

Allauth locks a rate limit by adding a cache key, and rejects the login if that fails for a second.
Each attempt is a database write, so most concurrent logins from one IP address would be rejected.
This backend waits for an advisory lock instead.
"""

from typing import Any

from django.core.cache.backends.base import DEFAULT_TIMEOUT
from django.core.cache.backends.db import DatabaseCache
from django.db import connection

LOCK_SUFFIX = ":lock"
LOCK_TIMEOUT = "20s"  # then the request fails with status 503


class AdvisoryLockCache(DatabaseCache):
    def add(
        self, key: str, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None
    ) -> bool:
        if not key.endswith(LOCK_SUFFIX):
            return super().add(key, value, timeout, version)
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT set_config('lock_timeout', %s, true), pg_advisory_lock(hashtext(%s))",
                [LOCK_TIMEOUT, key],
            )
        return True

    def delete(self, key: str, version: int | None = None) -> bool:
        if not key.endswith(LOCK_SUFFIX):
            return super().delete(key, version)
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(hashtext(%s))", [key])
        return True
