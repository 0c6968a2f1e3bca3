"""Dumps and loads tables as database-independent JSON Lines. The first line names the columns.

Django's fixtures would truncate times to milliseconds, send signals, and save one row at a time.
"""

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import batched
from typing import Any

from django.core.management.color import no_style
from django.db import connection
from django.db.models import JSONField

BATCH_SIZE = 200


@contextmanager
def read_snapshot() -> Iterator[None]:
    """Begin a read-only transaction. Unlike `atomic`, it does not take the write lock."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("BEGIN DEFERRED")
        else:
            cursor.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def dump_table(model: type[Any]) -> Iterator[bytes]:
    columns = list(_get_stored_fields(model))
    rows = model._base_manager.order_by("pk").values_list(*columns)
    yield _encode_line(columns)
    yield from map(_encode_line, rows.iterator(BATCH_SIZE))


def truncate_tables(models: list[type[Any]]) -> None:
    table_names = [model._meta.db_table for model in models]
    _execute_statements(connection.ops.sql_flush(no_style(), table_names))


def load_table(model: type[Any], lines: Iterable[bytes]) -> int:
    """Return the row count. Call it in a transaction, which defers the foreign key checks."""
    rows = map(json.loads, lines)
    fields = [_get_stored_fields(model)[name] for name in next(rows)]
    quote = connection.ops.quote_name
    columns = ", ".join(quote(field.column) for field in fields)
    placeholders = ", ".join(["%s"] * len(fields))
    sql = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({placeholders})"
    row_count = 0
    with connection.cursor() as cursor:
        for batch in batched(rows, BATCH_SIZE):  # noqa: B911, RUF100 - `strict` needs Python 3.13
            cursor.executemany(sql, [list(map(_prepare_value, fields, row)) for row in batch])
            row_count += len(batch)
    _execute_statements(connection.ops.sequence_reset_sql(no_style(), [model]))
    return row_count


def _get_stored_fields(model: type[Any]) -> dict[str, Any]:
    fields = model._meta.local_concrete_fields
    return {field.attname: field for field in fields if not field.generated}


def _encode_line(values: Iterable[Any]) -> bytes:
    return json.dumps(values, default=_encode_value, separators=(",", ":")).encode() + b"\n"


def _encode_value(value: Any) -> str:
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _prepare_value(field: Any, value: Any) -> Any:
    if isinstance(field, JSONField) and not field.null:  # None is JSON's null here, not SQL's
        return connection.ops.adapt_json_value(value, field.encoder)
    return field.get_db_prep_save(None if value is None else field.to_python(value), connection)


def _execute_statements(statements: Iterable[str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
