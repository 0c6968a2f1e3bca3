"""Stored JSON keeps its schema. See "Stored data" in docs/developers/architecture.md."""

from pathlib import Path

from django.apps import apps
from django.db.models import JSONField

from common.environment import ASSETS_DIR
from tests.compatibility import stored_schema

RECORDED_LINES = set(Path(__file__).with_name("stored_schema.txt").read_text().splitlines())


def test_code_reads_every_recorded_key():
    missing_lines = RECORDED_LINES - set(stored_schema.iter_schema_lines())
    assert not missing_lines, (
        "Stored rows depend on these lines. Convert the rows in a data migration, then remove the "
        "lines from stored_schema.txt:\n" + "\n".join(sorted(missing_lines))
    )


def test_schema_records_every_key_in_code():
    new_lines = set(stored_schema.iter_schema_lines()) - RECORDED_LINES
    assert not new_lines, (
        "Stored rows lack these keys, so each needs a default or a data migration. Add the lines "
        "to stored_schema.txt:\n" + "\n".join(sorted(new_lines))
    )


def test_schema_classifies_every_json_column():
    json_columns = {
        str(field)
        for model in apps.get_models()
        if Path(model._meta.app_config.path).parent == ASSETS_DIR
        for field in model._meta.local_fields
        if isinstance(field, JSONField)
    }
    classified_columns = {
        *stored_schema.OBJECT_COLUMNS,
        *stored_schema.ARRAY_COLUMNS,
        *stored_schema.COMPUTED_COLUMNS,
        *stored_schema.UNTYPED_COLUMNS,
    }
    assert json_columns - stored_schema.OTHER_TYPES.keys() == classified_columns
