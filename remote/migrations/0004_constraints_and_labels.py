"""Update labels and help texts."""

import django.core.validators
import django.db.models.deletion
from django.db import migrations, models

from common.db.migration_operations import BatchOperations


class Migration(migrations.Migration):
    dependencies = [
        ("problems", "0017_constraints_and_labels"),
        ("remote", "0003_standard_names"),
    ]

    operations = [
        BatchOperations(
            operations=[
                migrations.AlterField(
                    model_name="remoteproblem",
                    name="full_score",
                    field=models.PositiveSmallIntegerField(
                        default=100,
                        help_text="The score that counts as accepted, if the remote judge returns no verdict.",
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="full score",
                    ),
                ),
                migrations.AlterField(
                    model_name="remoteproblem",
                    name="problem",
                    field=models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="remote_problem",
                        serialize=False,
                        to="problems.problem",
                        verbose_name="problem",
                    ),
                ),
                migrations.AlterField(
                    model_name="remoteproblem",
                    name="remote_id",
                    field=models.CharField(
                        help_text="For example, P1001.",
                        max_length=100,
                        verbose_name="remote problem ID",
                    ),
                ),
                migrations.AlterField(
                    model_name="remoteproblem",
                    name="site",
                    field=models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="remote_problems",
                        to="remote.remotesite",
                        verbose_name="remote judge",
                    ),
                ),
                migrations.AlterField(
                    model_name="remotesite",
                    name="base_url",
                    field=models.CharField(
                        help_text="For example, https://judge.example.edu",
                        max_length=500,
                        validators=[
                            django.core.validators.URLValidator(
                                ["http", "https"], regex="(?i)^https?://[^\\s/@?#]+[^\\s?#]*\\Z"
                            )
                        ],
                        verbose_name="URL",
                    ),
                ),
                migrations.AlterField(
                    model_name="remotesite",
                    name="username",
                    field=models.CharField(max_length=150, verbose_name="bot username"),
                ),
            ],
        ),
    ]
