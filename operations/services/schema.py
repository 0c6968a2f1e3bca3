from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from operations.selectors.schema import MigrationKey

SCHEMA_LOCK_ID = int.from_bytes(b"noj init")


def apply_migrations(migrations: Collection[MigrationKey]) -> None:
    """Apply only `migrations`, in dependency order."""
    executor = MigrationExecutor(connection)
    full_plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [step for step in full_plan if (step[0].app_label, step[0].name) in migrations]
    executor.migrate(None, plan=plan)


@contextmanager
def lock_schema() -> Iterator[None]:
    """Serialize machines that start at the same time. On SQLite, the data directory's lock does."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET idle_in_transaction_session_timeout = 0")
            cursor.execute(f"SELECT pg_advisory_lock({SCHEMA_LOCK_ID})")
    try:
        yield
    finally:
        connection.close()  # releases the lock and resets the timeout
