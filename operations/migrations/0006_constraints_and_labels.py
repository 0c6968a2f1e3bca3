"""Update labels and help texts."""

import django.utils.timezone
from django.db import migrations, models

from common.db.migration_operations import BatchOperations


class Migration(migrations.Migration):
    dependencies = [
        ("operations", "0005_rename_permissions"),
    ]

    operations = [
        BatchOperations(
            operations=[
                migrations.AlterModelOptions(
                    name="auditentry",
                    options={
                        "default_permissions": ("view",),
                        "ordering": ("-id",),
                        "verbose_name": "audit entry",
                        "verbose_name_plural": "audit log",
                    },
                ),
                migrations.AlterField(
                    model_name="auditentry",
                    name="created_at",
                    field=models.DateTimeField(
                        db_index=True, default=django.utils.timezone.now, verbose_name="time"
                    ),
                ),
                migrations.AlterField(
                    model_name="auditentry",
                    name="ip_address",
                    field=models.TextField(verbose_name="IP address"),
                ),
                migrations.AlterField(
                    model_name="auditentry",
                    name="username",
                    field=models.CharField(max_length=150, verbose_name="username"),
                ),
            ],
        ),
    ]
