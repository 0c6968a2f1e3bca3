import django.contrib.auth.validators
from django.apps.registry import Apps
from django.db import migrations, models

import accounts.models


def copy_usernames(apps: Apps, schema_editor: object) -> None:
    apps.get_model("accounts", "User").objects.update(public_name=models.F("username"))


class Migration(migrations.Migration):
    dependencies = [("accounts", "0003_search_key")]

    operations = [
        migrations.AddField(
            model_name="user",
            name="has_private_username",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="Only the user's teachers and admins see the username.",
                verbose_name="private username",
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="public_name",
            field=accounts.models.PublicNameField(
                blank=True,
                max_length=150,
                null=True,
                unique=True,
                validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                verbose_name="public name",
            ),
        ),
        migrations.RunPython(copy_usernames, migrations.RunPython.noop),
    ]
