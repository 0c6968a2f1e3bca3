"""Writes fixed query planner statistics for the submissions table on SQLite.

Without them, SQLite may search for one user's submissions through the verdict index. They replace
ANALYZE, which holds the write lock for seconds on a large site and changes plans as the data grows.
Only their ratios matter. PostgreSQL collects its own statistics.
"""

from django.db import connections

from judging.models import Submission

TABLE_ROW_COUNT = 1_000_000
ROW_COUNT_BY_INDEX = {"submissions_unscored": 1000}
# The number of distinct values. Any other column is assumed to be unique.
CARDINALITY_BY_COLUMN = {
    "user_id": 10_000,
    "problem_id": 10_000,
    "verdict": 8,
    "language": 4,
    "has_error": 2,
    "purpose": 1,
}


def write_planner_statistics(database_alias: str) -> None:
    connection, table = connections[database_alias], Submission._meta.db_table
    if connection.vendor != "sqlite":
        return
    with connection.cursor() as cursor:
        if table not in connection.introspection.table_names(cursor):
            return
        cursor.execute("ANALYZE sqlite_master")  # creates sqlite_stat1
        cursor.execute("DELETE FROM sqlite_stat1 WHERE tbl = %s", [table])
        for name, constraint in connection.introspection.get_constraints(cursor, table).items():
            if constraint["index"]:
                row = [table, name, _format_index_statistics(name, constraint["columns"])]
                cursor.execute("INSERT INTO sqlite_stat1 VALUES (%s, %s, %s)", row)
        cursor.execute("ANALYZE sqlite_master")  # reloads sqlite_stat1


def _format_index_statistics(index_name: str, columns: list[str]) -> str:
    """Return the index's row count, then the rows per distinct value of each column prefix."""
    row_counts = [ROW_COUNT_BY_INDEX.get(index_name, TABLE_ROW_COUNT)]
    for column in columns:
        cardinality = CARDINALITY_BY_COLUMN.get(column, TABLE_ROW_COUNT)
        row_counts.append(max(1, row_counts[-1] // cardinality))
    return " ".join(map(str, row_counts))
