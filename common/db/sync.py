"""Updates tables whose rows are derived from other tables."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet

Row = tuple[Any, ...]
INSERT_BATCH_SIZE = 2000


def sync_rows(
    queryset: QuerySet[Any], field_names: Sequence[str], expected_rows: set[Row]
) -> set[Row]:
    """Insert and delete rows so that `queryset` equals `expected_rows`.

    Each row is a tuple of values in `field_names` order. Return the inserted and deleted rows.
    """
    pk_by_row = {row[1:]: row[0] for row in queryset.values_list("pk", *field_names)}
    stale_rows = pk_by_row.keys() - expected_rows
    missing_rows = expected_rows - pk_by_row.keys()
    manager = queryset.model._default_manager
    if stale_rows:
        manager.filter(pk__in=[pk_by_row[row] for row in stale_rows]).delete()
    instances = (queryset.model(**dict(zip(field_names, row, strict=True))) for row in missing_rows)
    manager.bulk_create(instances, batch_size=INSERT_BATCH_SIZE)
    return stale_rows | missing_rows
