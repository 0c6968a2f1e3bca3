"""Update labels and help texts, and the names or columns of indexes and constraints."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_public_name"),
    ]

    operations = [
        migrations.RenameIndex(
            model_name="user",
            new_name="user_search",
            old_name="directory",
        ),
    ]
