"""Update labels and help texts, and the names or columns of indexes and constraints."""

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

from common.db.migration_operations import BatchOperations


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "__first__"),
        ("courses", "0001_initial"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="enrollment",
            name="one_member",
        ),
        migrations.RemoveConstraint(
            model_name="invitation",
            name="invited_once",
        ),
        migrations.AddConstraint(
            model_name="enrollment",
            constraint=models.UniqueConstraint(fields=("user", "course"), name="unique_enrollment"),
        ),
        migrations.AddConstraint(
            model_name="invitation",
            constraint=models.UniqueConstraint(fields=("user", "course"), name="unique_invitation"),
        ),
        BatchOperations(
            operations=[
                migrations.AlterModelOptions(
                    name="course",
                    options={
                        "ordering": ("is_archived", "-pk"),
                        "verbose_name": "course",
                        "verbose_name_plural": "courses",
                    },
                ),
                migrations.AlterModelOptions(
                    name="enrollment",
                    options={"ordering": ("student_number", "name", "pk")},
                ),
                migrations.AlterModelOptions(
                    name="invitation",
                    options={"ordering": ("student_number", "name", "pk")},
                ),
                migrations.AlterField(
                    model_name="course",
                    name="is_archived",
                    field=models.BooleanField(
                        default=False,
                        help_text="An archived course keeps its grades, but nobody can join it.",
                        verbose_name="archived",
                    ),
                ),
                migrations.AlterField(
                    model_name="enrollment",
                    name="course",
                    field=models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="enrollments",
                        to="courses.course",
                    ),
                ),
                migrations.AlterField(
                    model_name="enrollment",
                    name="user",
                    field=models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="enrollments",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
    ]
