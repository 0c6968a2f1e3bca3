"""Bulk writes of questions whose SQL parameters are prepared before the transaction.

`bulk_create` and `bulk_update` would spend most of their time building SQL under the write lock.
"""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from django.db import connection

from objective.models import Question

PreparedInsert = Callable[[int], None]  # takes the paper's ID, which a new paper does not have yet

TABLE = Question._meta.db_table
FIELDS = [field for field in Question._meta.fields if field.name not in ("id", "paper")]
COLUMNS = ", ".join(f'"{field.column}"' for field in FIELDS)
INSERT_PREFIX = f"INSERT INTO {TABLE} (paper_id, {COLUMNS})"


def prepare_insert(questions: Iterable[Question]) -> PreparedInsert:
    records = [
        {field.column: field.pre_save(question, True) for field in FIELDS} for question in questions
    ]
    # One statement per row is slow on PostgreSQL, so all rows are sent as one JSON value.
    if connection.vendor == "postgresql":
        return partial(_insert_json, json.dumps(records, default=str, ensure_ascii=False))
    rows = [
        [field.get_db_prep_save(record[field.column], connection) for field in FIELDS]
        for record in records
    ]
    return partial(_insert_rows, rows)


def _insert_json(records_json: str, paper_id: int) -> None:
    with connection.cursor() as cursor:
        cursor.execute(
            f"{INSERT_PREFIX} SELECT %s, {COLUMNS} FROM json_populate_recordset(NULL::{TABLE}, %s)",
            [paper_id, records_json],
        )


def _insert_rows(rows: list[list[Any]], paper_id: int) -> None:
    with connection.cursor() as cursor:
        cursor.executemany(
            f"{INSERT_PREFIX} VALUES (%s{', %s' * len(FIELDS)})", [(paper_id, *row) for row in rows]
        )


def update_sort_orders(sort_order_by_pk: Mapping[int, int]) -> None:
    if pairs := ", ".join(f"({pk:d}, {order:d})" for pk, order in sort_order_by_pk.items()):
        with connection.cursor() as cursor:
            cursor.execute(
                f"UPDATE {TABLE} SET sort_order = pairs.column2 "
                f"FROM (VALUES {pairs}) AS pairs WHERE id = pairs.column1"
            )
