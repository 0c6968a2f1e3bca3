"""Primary key sequences. A restore keeps them, or new rows would get deleted rows' ids."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.db import connection
from django.db.models import AutoField

POSTGRESQL_SEQUENCE = "pg_get_serial_sequence(%s, %s)"


def read_sequences(models: Iterable[type[Any]]) -> dict[str, int]:
    """Return the last primary key that each table has issued, by table name."""
    values = {
        model._meta.db_table: _read_sequence(model) for model in _filter_auto_field_models(models)
    }
    return {table: value for table, value in values.items() if value}


def advance_sequences(models: Iterable[type[Any]], last_values: Mapping[str, int]) -> None:
    """Raise each sequence to its entry in `last_values`. Never lower one."""
    for model in _filter_auto_field_models(models):
        if (value := last_values.get(model._meta.db_table, 0)) > _read_sequence(model):
            _write_sequence(model, value)


def _filter_auto_field_models(models: Iterable[type[Any]]) -> list[type[Any]]:
    return [model for model in models if isinstance(model._meta.pk, AutoField)]


def _read_sequence(model: type[Any]) -> int:
    table, column = model._meta.db_table, model._meta.pk.column
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        else:
            cursor.execute(f"SELECT pg_sequence_last_value({POSTGRESQL_SEQUENCE})", [table, column])
        return int(cursor.fetchone()[0] or 0)


def _write_sequence(model: type[Any], value: int) -> None:
    table, column = model._meta.db_table, model._meta.pk.column
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, value])
        else:
            cursor.execute(f"SELECT setval({POSTGRESQL_SEQUENCE}, %s)", [table, column, value])
