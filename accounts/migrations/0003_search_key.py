from typing import Any

from django.db import migrations, models

import common.db.search


def fill(apps: Any, schema_editor: Any) -> None:
    model = apps.get_model("accounts", "User")
    users = list(model._base_manager.all())
    for user in users:
        model._meta.get_field("search_key").pre_save(user, add=False)
    model._base_manager.bulk_update(users, ["search_key"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_token_names"),
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="search_key",
            field=common.db.search.SearchKeyField("username", "first_name", "last_name", "email"),
        ),
        migrations.AddIndex(
            model_name="user",
            index=models.Index(fields=["username", "id", "search_key"], name="directory"),
        ),
        migrations.RunPython(fill, migrations.RunPython.noop),
    ]
