import sqlite3
from contextlib import closing, contextmanager

import pytest
from django.db import OperationalError

from common.db import write_lock
from common.db.write_lock import MAX_ATTEMPT_COUNT, atomic_with_lock_retry


@pytest.fixture
def simulate_timeouts(tmp_path, monkeypatch):
    """Make the first `count` transactions hit a real SQLite busy timeout."""
    path = tmp_path / "db.sqlite3"
    with (
        closing(sqlite3.connect(path)) as holder,
        closing(sqlite3.connect(path, timeout=0)) as writer,
    ):

        def set_timeout_count(count):
            holder.execute("BEGIN IMMEDIATE")
            attempts = []

            @contextmanager
            def begin_transaction():
                attempts.append(None)
                if len(attempts) > count:
                    holder.rollback()
                try:
                    writer.execute("BEGIN IMMEDIATE")
                except sqlite3.OperationalError as error:
                    raise OperationalError from error
                yield

            monkeypatch.setattr(write_lock.transaction, "atomic", begin_transaction)
            return writer

        yield set_timeout_count


def test_atomic_with_lock_retry_begins_transaction_after_timeouts(simulate_timeouts):
    connection = simulate_timeouts(2)
    with atomic_with_lock_retry():
        assert connection.in_transaction


def test_atomic_with_lock_retry_raises_when_lock_is_never_released(simulate_timeouts):
    simulate_timeouts(MAX_ATTEMPT_COUNT)
    with pytest.raises(OperationalError), atomic_with_lock_retry():
        pass
