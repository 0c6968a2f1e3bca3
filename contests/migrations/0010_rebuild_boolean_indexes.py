from typing import Any

from django.db import migrations

INDEX_NAMES_BY_MODEL = {
    "contests.Entry": ["excused"],
    "judging.Submission": [
        "trials",
        "submissions_of_verdict",
        "submissions_of_language",
        "submissions_of_both",
        "submissions_by_time",
    ],
}


def rebuild_indexes(apps: Any, schema_editor: Any) -> None:
    """SQLite uses a partial index only if a query spells its condition the same way.

    Django 5.2 wrote `NOT is_trial`, and Django 6.1 writes `is_trial = 0`.
    """
    if schema_editor.connection.vendor != "sqlite":
        return
    for label, index_names in INDEX_NAMES_BY_MODEL.items():
        model = apps.get_model(label)
        for index in model._meta.indexes:
            if index.name in index_names:
                schema_editor.remove_index(model, index)
                schema_editor.add_index(model, index)


class Migration(migrations.Migration):
    dependencies = [
        ("contests", "0009_update_existing_homework"),
        ("judging", "0012_judgement_compiled_at"),
    ]

    operations = [migrations.RunPython(rebuild_indexes)]
