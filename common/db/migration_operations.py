"""Operations that migrations import. Their behavior must not change."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db.migrations import AlterModelTable, RenameField, RenameModel
from django.db.migrations.operations.base import Operation
from django.db.migrations.state import ProjectState


class BatchOperations(Operation):
    """Apply many `operations` whose only effect on the database is to rename tables and columns.

    Django renders the related models again after each operation, and on SQLite copies the tables
    of a renamed foreign key. This renders nothing and copies no row. Tables must have their default
    names, and no renamed model may have a many-to-many relation.
    """

    def __init__(self, operations: Sequence[Operation]) -> None:
        self.operations = operations

    def describe(self) -> str:
        return f"Apply {len(self.operations)} renames or changes of labels"

    def state_forwards(self, app_label: str, state: ProjectState) -> None:
        vars(state).pop("apps", None)  # a cached property, which each operation would update
        for operation in self.operations:
            operation.state_forwards(app_label, state)

    def database_forwards(
        self, app_label: str, schema_editor: Any, from_state: ProjectState, to_state: ProjectState
    ) -> None:
        for table, old_name, new_name in self._iter_renames(app_label, to_state):
            _rename_table_or_column(schema_editor, table, old_name, new_name)

    def database_backwards(
        self, app_label: str, schema_editor: Any, from_state: ProjectState, to_state: ProjectState
    ) -> None:
        for table, old_name, new_name in reversed(list(self._iter_renames(app_label, from_state))):
            _rename_table_or_column(schema_editor, table, new_name, old_name)

    def _iter_renames(
        self, app_label: str, new_state: ProjectState
    ) -> Iterator[tuple[str | None, str, str]]:
        """Yield (table, old column, new column), or (None, old table, new table)."""
        for operation in self.operations:
            match operation:
                case RenameModel(old_name=old_name, new_name=new_name):
                    yield None, f"{app_label}_{old_name.lower()}", f"{app_label}_{new_name.lower()}"
                case AlterModelTable(name=name, table=str(table)):
                    yield None, f"{app_label}_{name.lower()}", table
                case RenameField(model_name=model_name, old_name=old_name, new_name=new_name):
                    field = new_state.models[app_label, model_name].fields[new_name]
                    suffix = "_id" if field.is_relation else ""
                    yield f"{app_label}_{model_name}", old_name + suffix, new_name + suffix


def _rename_table_or_column(
    schema_editor: Any, table: str | None, old_name: str, new_name: str
) -> None:
    if table is None:
        schema_editor.alter_db_table(None, old_name, new_name)
        return
    table, old_name, new_name = map(schema_editor.quote_name, (table, old_name, new_name))
    schema_editor.execute(f"ALTER TABLE {table} RENAME COLUMN {old_name} TO {new_name}")
