"""A transaction for work that must not be lost to a timeout on the site-wide write lock."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.db import OperationalError, transaction

MAX_ATTEMPT_COUNT = 10


@contextmanager
def atomic_with_lock_retry() -> Iterator[None]:
    """`transaction.atomic` that retries SQLite's busy timeout. PostgreSQL has no such timeout.

    A client's own retry would have a later arrival time, and could miss its deadline.
    """
    with ExitStack() as stack:
        for attempt_number in range(1, MAX_ATTEMPT_COUNT + 1):
            try:
                stack.enter_context(transaction.atomic())
                break
            except OperationalError as error:
                is_busy = getattr(error.__cause__, "sqlite_errorcode", 0) == sqlite3.SQLITE_BUSY
                if not is_busy or attempt_number == MAX_ATTEMPT_COUNT:
                    raise
        yield
