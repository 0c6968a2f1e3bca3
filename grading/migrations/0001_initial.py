"""Adopt the tables that the contests app created and renamed."""

import django.db.models.deletion
from django.db import migrations, models

from common.db.migration_operations import BatchOperations


class Migration(migrations.Migration):
    dependencies = [
        ("contests", "0011_standard_names"),
    ]

    operations = [
        BatchOperations(
            operations=[
                migrations.CreateModel(
                    name="ArchiveSources",
                    fields=[
                        (
                            "submission",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.CASCADE,
                                primary_key=True,
                                related_name="+",
                                serialize=False,
                                to="judging.submission",
                            ),
                        ),
                        ("files", models.JSONField()),
                        ("skipped_count", models.PositiveIntegerField()),
                    ],
                ),
            ],
        ),
    ]
