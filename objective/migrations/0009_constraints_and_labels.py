"""Update labels and help texts, and the names or columns of indexes and constraints."""

import django.db.models.deletion
from django.db import migrations, models

from common.db.migration_operations import BatchOperations


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "__first__"),
        ("objective", "0008_standard_names"),
        ("problems", "0017_constraints_and_labels"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="attempt",
            name="one_open_attempt",
        ),
        migrations.RemoveConstraint(
            model_name="paperversion",
            name="one_edition_per_revision",
        ),
        migrations.RemoveConstraint(
            model_name="scoreoverride",
            name="one_override_each",
        ),
        migrations.AddConstraint(
            model_name="attempt",
            constraint=models.UniqueConstraint(
                condition=models.Q(("submitted_at", None)),
                fields=("paper", "user", "contest_id"),
                name="unique_open_attempt",
            ),
        ),
        migrations.AddConstraint(
            model_name="paperversion",
            constraint=models.UniqueConstraint(
                fields=("paper", "revision"), name="unique_paper_revision"
            ),
        ),
        migrations.AddConstraint(
            model_name="scoreoverride",
            constraint=models.UniqueConstraint(
                fields=("attempt", "question_id"), name="unique_score_override"
            ),
        ),
        BatchOperations(
            operations=[
                migrations.AlterModelOptions(
                    name="papersettings",
                    options={
                        "verbose_name": "attempts and scoring",
                        "verbose_name_plural": "attempts and scoring",
                    },
                ),
                migrations.AlterField(
                    model_name="papersettings",
                    name="key_release",
                    field=models.CharField(
                        choices=[
                            ("at_once", "After each attempt (practice)"),
                            ("at_time", "At a scheduled time"),
                            ("withheld", "Not until I change this setting"),
                        ],
                        default="at_once",
                        max_length=10,
                        verbose_name="show correct answers",
                    ),
                ),
                migrations.AlterField(
                    model_name="papersettings",
                    name="key_release_at",
                    field=models.DateTimeField(
                        blank=True,
                        help_text="In your time zone.",
                        null=True,
                        verbose_name="show correct answers at",
                    ),
                ),
                migrations.AlterField(
                    model_name="papersettings",
                    name="paper",
                    field=models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="paper_settings",
                        to="problems.problem",
                    ),
                ),
                migrations.AlterField(
                    model_name="papersettings",
                    name="partial_credit",
                    field=models.CharField(
                        choices=[
                            ("none", "All or nothing"),
                            ("subset", "Partial credit, but none if an option is incorrect"),
                            ("balance", "Partial credit, correct minus incorrect options"),
                        ],
                        default="none",
                        max_length=10,
                        verbose_name="multiple-choice scoring",
                    ),
                ),
                migrations.AlterField(
                    model_name="papersettings",
                    name="shows_score_early",
                    field=models.BooleanField(
                        default=False,
                        help_text="Also limit the attempts, or students can infer the answers from their scores.",
                        verbose_name="show the score before the correct answers",
                    ),
                ),
                migrations.AlterField(
                    model_name="paperversion",
                    name="paper",
                    field=models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="paper_versions",
                        to="problems.problem",
                    ),
                ),
            ],
        ),
    ]
