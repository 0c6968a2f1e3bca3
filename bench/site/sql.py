"""Copy one row many times in SQL, which is a hundred times faster than the ORM."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection
from django.db.models import Model

IS_SQLITE = connection.vendor == "sqlite"


def insert_copies(sample: Any, numbers: range, **columns: str) -> None:
    """Insert a copy of `sample` with primary key `n` for each `n` in `numbers`.

    `columns` maps column names to SQL expressions that replace the sample's values.
    """
    fields = sample._meta.concrete_model._meta.local_concrete_fields
    columns = {"id": "n", "uuid": _build_uuid_sql(), **columns}
    constants = [field for field in fields if field.column not in columns]
    names = ", ".join(connection.ops.quote_name(field.column) for field in fields)
    values = ", ".join(columns.get(field.column, "?") for field in fields)
    execute_sql(
        f"WITH RECURSIVE numbers(n) AS (SELECT CAST({numbers.start} AS BIGINT)"
        f" UNION ALL SELECT n + 1 FROM numbers WHERE n + 1 < {numbers.stop})"
        f" INSERT INTO {sample._meta.db_table} ({names}) SELECT {values} FROM numbers",
        *(field.get_db_prep_save(field.pre_save(sample, True), connection) for field in constants),
    )


def execute_sql(statement: str, *values: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(statement.replace("%", "%%").replace("?", "%s"), values)
        return list(cursor.fetchall()) if cursor.description else []


def build_random_sql(salt: int) -> str:
    """Return a deterministic pseudorandom function of `n` and `salt`, from 0 to 1."""
    mixed = f"((n * {48_271 * salt} + {salt}) % 2147483647)"
    return f"(CAST({mixed} * {mixed} % 2147483647 AS DOUBLE PRECISION) / 2147483647)"


def build_random_int_sql(count: int, salt: int) -> str:
    return f"CAST(FLOOR({count} * {build_random_sql(salt)}) AS INTEGER)"


def build_skewed_key_sql(primary_keys: range, salt: int) -> str:
    """Favor the first keys, as a few users and problems account for most submissions."""
    offset = f"20 * POWER({len(primary_keys) / 20 + 1}, {build_random_sql(salt)}) - 20"
    return f"({primary_keys.start} + CAST(FLOOR({offset}) AS INTEGER))"


def build_random_choice_sql(texts: tuple[str, ...], salt: int) -> str:
    cases = " ".join(f"WHEN {index} THEN '{text}'" for index, text in enumerate(texts))
    return f"(CASE {build_random_int_sql(len(texts), salt)} {cases} END)"


def build_timestamp_sql(count: int) -> str:
    seconds_ago = f"(({count} - n) * {365 * 24 * 3600} / {count})"
    if IS_SQLITE:
        return f"datetime('now', -{seconds_ago} || ' seconds')"
    return f"(now() - {seconds_ago} * INTERVAL '1 second')"


@contextmanager
def suspend_indexes(*models: type[Model]) -> Iterator[None]:
    """Building an index at the end is much faster than maintaining it."""
    index_query = (
        "SELECT name, sql FROM sqlite_master WHERE tbl_name = ? AND sql LIKE 'CREATE INDEX%'"
        if IS_SQLITE
        else "SELECT indexname, indexdef FROM pg_indexes"
        " WHERE tablename = ? AND indexdef LIKE 'CREATE INDEX%'"
    )
    indexes = [
        index for model in models for index in execute_sql(index_query, model._meta.db_table)
    ]
    for name, _ in indexes:
        execute_sql(f'DROP INDEX "{name}"')
    yield
    for _, definition in indexes:
        execute_sql(definition)


def _build_uuid_sql() -> str:
    return "printf('%032x', n)" if IS_SQLITE else "CAST(lpad(to_hex(n), 32, '0') AS UUID)"
