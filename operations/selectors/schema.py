"""The migrations that a database has applied, and the models that they define."""

from collections.abc import Collection
from typing import Any

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from operations.exceptions import OperationError

type MigrationKey = tuple[str, str]  # app label and migration name


def get_applied_migrations() -> set[MigrationKey]:
    """Raise `OperationError` if a newer version has migrated the database."""
    migrations = set(MigrationLoader(connection).applied_migrations)
    require_known_migrations(migrations, source="The database")
    return migrations


def require_known_migrations(migrations: Collection[MigrationKey], *, source: str) -> None:
    if unknown_migrations := set(migrations) - MigrationLoader(None).graph.nodes.keys():
        raise OperationError(
            f"{source} is from a newer neuro_oj: it has the migration"
            f" {'.'.join(min(unknown_migrations))}. Upgrade this installation."
        )


def is_schema_current() -> bool:
    return get_applied_migrations() == set(MigrationLoader(None).graph.nodes)


def require_current_schema() -> None:
    if not is_schema_current():
        raise OperationError(
            "The database has unapplied migrations. Run `noj serve` or `noj web` first."
        )


def list_historical_models(migrations: Collection[MigrationKey]) -> list[type[Any]]:
    """Return one model for each table, in its state after `migrations`."""
    state = MigrationLoader(None).project_state(list(migrations))
    models: list[type[Model]] = state.apps.get_models(include_auto_created=True)
    return [model for model in models if model._meta.managed and not model._meta.proxy]
