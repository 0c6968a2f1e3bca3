"""Update labels and help texts."""

from django.db import migrations, models

from common.db.migration_operations import BatchOperations


class Migration(migrations.Migration):
    dependencies = [
        ("discussion", "0003_standard_names"),
    ]

    operations = [
        BatchOperations(
            operations=[
                migrations.AlterField(
                    model_name="mute",
                    name="expires_at",
                    field=models.DateTimeField(verbose_name="expires"),
                ),
            ],
        ),
    ]
