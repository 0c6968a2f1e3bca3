"""Serializes transactions, and replaces the characters that PostgreSQL rejects.

On SQLite, `transaction.atomic()` takes the database's write lock, so code can read, decide and
write without a race. This backend takes an advisory lock with the same effect. Queries outside a
transaction never wait for it. Keep transactions short, and free of storage and network calls.
"""

from typing import Any

from django.db.backends.postgresql import base, operations
from psycopg import Connection
from psycopg.types.string import StrDumperUnknown

from common.text import sanitize_text

WRITE_LOCK_ID = int.from_bytes(b"neuro_oj")
# Releases the write lock of a client that froze or lost its network during a transaction.
IDLE_TRANSACTION_TIMEOUT = "60s"


def sanitize_json(value: Any) -> Any:
    match value:
        case str():
            return sanitize_text(value)
        case dict():
            return {sanitize_json(key): sanitize_json(item) for key, item in value.items()}
        case list() | tuple():
            return [sanitize_json(item) for item in value]
    return value


class SanitizingTextDumper(StrDumperUnknown):
    def dump(self, obj: str) -> Any:
        return super().dump(sanitize_text(obj))


class DatabaseOperations(operations.DatabaseOperations):
    def adapt_json_value(self, value: Any, encoder: Any) -> Any:
        return super().adapt_json_value(sanitize_json(value), encoder)


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = DatabaseOperations

    def get_new_connection(self, conn_params: dict[str, Any]) -> Connection[Any]:
        connection: Connection[Any] = super().get_new_connection(conn_params)
        connection.adapters.register_dumper(str, SanitizingTextDumper)
        return connection

    def init_connection_state(self) -> None:
        super().init_connection_state()
        # PgBouncer rejects the startup parameter `options`, so the timeout is set by a query.
        # A value that DATABASE_URL passes in `options` has the source "client", and is kept.
        with self.wrap_database_errors:
            self.connection.execute(
                "SELECT set_config(name, %s, false) FROM pg_settings"
                " WHERE name = 'idle_in_transaction_session_timeout' AND source <> 'client'",
                [IDLE_TRANSACTION_TIMEOUT],
            )

    def _set_autocommit(self, autocommit: bool) -> None:
        super()._set_autocommit(autocommit)  # type: ignore[misc]
        if not autocommit:
            try:
                with self.wrap_database_errors:
                    self.connection.execute(f"SELECT pg_advisory_xact_lock({WRITE_LOCK_ID})")
            except BaseException:
                self.close()  # Django has not recorded this transaction yet, so cannot roll it back
                raise
