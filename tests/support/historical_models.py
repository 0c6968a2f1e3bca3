"""Runs an old data migration's function against the current schema."""

from django.db import connection
from django.db.migrations.loader import MigrationLoader


def load_historical_apps(migration_key, *, tables=None, columns=None):
    """Return the app registry as of `migration_key`, with its models mapped to renamed storage.

    `tables` maps (app label, model name) to a current table, and `columns` maps (app label, model
    name, field name) to a current column. Queries must not read fields that were since removed.
    """
    state = MigrationLoader(connection).project_state(migration_key)
    for model_key, table in (tables or {}).items():
        state.models[model_key].options["db_table"] = table
    for (app_label, model_name, field_name), column in (columns or {}).items():
        fields = state.models[app_label, model_name].fields
        fields[field_name] = fields[field_name].clone()  # the original belongs to a migration
        fields[field_name].db_column = column
    return state.apps
