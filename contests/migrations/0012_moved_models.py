"""Remove the models that are now in the courses and grading apps from this app's state."""

import django.db.models.deletion
from django.db import migrations, models

from common.db.migration_operations import BatchOperations


class Migration(migrations.Migration):
    dependencies = [
        ("contests", "0011_standard_names"),
        ("courses", "0001_initial"),
        ("grading", "0001_initial"),
    ]

    operations = [
        BatchOperations(
            operations=[
                migrations.AlterField(
                    model_name="activity",
                    name="course",
                    field=models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="activities",
                        to="courses.course",
                        verbose_name="class",
                    ),
                ),
                migrations.DeleteModel(
                    name="Enrollment",
                ),
                migrations.DeleteModel(
                    name="Invitation",
                ),
                migrations.DeleteModel(
                    name="ProvisionedAccount",
                ),
                migrations.DeleteModel(
                    name="Course",
                ),
                migrations.DeleteModel(
                    name="ArchiveSources",
                ),
            ],
        ),
    ]
