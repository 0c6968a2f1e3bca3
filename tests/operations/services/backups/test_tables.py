"""A backup discovers its tables. These tests check that it can handle those of every app."""

from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from uuid import UUID

import pytest
from django.db import connection, models
from django.test.utils import isolate_apps

from operations.selectors.schema import get_applied_migrations, list_historical_models
from operations.services.backups.tables import dump_table, load_table, truncate_tables

EDGE_CASE_VALUES = {
    models.BigIntegerField(): -(2**62) - 1,
    models.BinaryField(): b"\0\xff\n",
    models.BooleanField(): False,
    models.CharField(max_length=9): " 求和\n\u2028",
    models.DateField(): date(2024, 2, 29),
    models.DateTimeField(): datetime(2026, 1, 2, 3, 4, 5, 678901, UTC),
    models.DecimalField(max_digits=9, decimal_places=4): Decimal("-0.0001"),
    models.DurationField(): timedelta(days=-2, microseconds=1),
    models.FileField(): "hacks/a b",
    models.FloatField(): 0.1 + 0.2,
    models.GenericIPAddressField(): "2001:db8::1",
    models.IntegerField(null=True): None,
    models.JSONField(): {"a": [None, 1.5, "null"]},
    models.TextField(): "",
    models.UUIDField(): UUID(int=7),
}


def test_backup_includes_every_table(db):
    backup_models = list_historical_models(get_applied_migrations())
    omitted_tables = set(connection.introspection.table_names()) - {
        model._meta.db_table for model in backup_models
    }
    assert omitted_tables <= {"django_migrations", "cache", "sqlite_stat1", "sqlite_stat4"}


def test_round_trip_test_covers_every_field_type(db):
    backup_models = list_historical_models(get_applied_migrations())
    tested_types = (*map(type, EDGE_CASE_VALUES), models.ForeignKey, models.GeneratedField)
    fields = [field for model in backup_models for field in model._meta.local_concrete_fields]
    assert [field for field in fields if not isinstance(field, tested_types)] == []


@pytest.mark.django_db(transaction=True, serialized_rollback=True)
@isolate_apps("operations")
def test_load_table_inverts_dump_table_for_every_field_type():
    fields = {f"column{number}": field.clone() for number, field in enumerate(EDGE_CASE_VALUES)}
    values = dict(zip(fields, EDGE_CASE_VALUES.values(), strict=True))
    model = type("EdgeCases", (models.Model,), {"__module__": "operations.models", **fields})
    with connection.schema_editor() as editor:
        editor.create_model(model)
    try:
        model.objects.create(pk=41, **values)
        expected_row, lines = model.objects.values().get(), list(dump_table(model))
        truncate_tables([model])
        assert load_table(model, lines) == 1
        assert model.objects.values().get() == expected_row
        assert model.objects.create(**values).pk == 42
    finally:
        with connection.schema_editor() as editor:
            editor.delete_model(model)
