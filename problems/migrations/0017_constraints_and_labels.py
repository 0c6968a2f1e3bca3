"""Update labels and help texts, and the names or columns of indexes and constraints."""

import django.core.validators
import django.db.models.deletion
from django.db import migrations, models

from common.db.migration_operations import BatchOperations


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "__first__"),
        ("problems", "0016_standard_names"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="allowedimage",
            name="one_per_side",
        ),
        migrations.RemoveConstraint(
            model_name="problem",
            name="one_per_number",
        ),
        migrations.RenameIndex(
            model_name="problem",
            new_name="problem_list_filters",
            old_name="catalogue",
        ),
        migrations.AddConstraint(
            model_name="allowedimage",
            constraint=models.UniqueConstraint(
                fields=("image", "kind"), name="unique_allowed_image"
            ),
        ),
        migrations.AddConstraint(
            model_name="problem",
            constraint=models.UniqueConstraint(
                fields=("type", "number"), name="unique_problem_number"
            ),
        ),
        BatchOperations(
            operations=[
                migrations.AlterModelOptions(
                    name="evaluationsettings",
                    options={
                        "verbose_name": "evaluation settings",
                        "verbose_name_plural": "evaluation settings",
                    },
                ),
                migrations.AlterModelOptions(
                    name="statementimage",
                    options={
                        "verbose_name": "statement image",
                        "verbose_name_plural": "statement images",
                    },
                ),
                migrations.AlterField(
                    model_name="allowedimage",
                    name="mode",
                    field=models.CharField(
                        choices=[("exact", "Exact name and tag"), ("all_versions", "Any tag")],
                        default="all_versions",
                        max_length=12,
                        verbose_name="mode",
                    ),
                ),
                migrations.AlterField(
                    model_name="bundlelimits",
                    name="max_call_timeout_ms",
                    field=models.PositiveIntegerField(
                        default=0, verbose_name="time limit per call (ms)"
                    ),
                ),
                migrations.AlterField(
                    model_name="bundlelimits",
                    name="max_memory_mb",
                    field=models.PositiveIntegerField(
                        default=0, verbose_name="evaluator or solution memory (MB)"
                    ),
                ),
                migrations.AlterField(
                    model_name="bundlelimits",
                    name="max_student_problems",
                    field=models.PositiveIntegerField(
                        default=20, verbose_name="problems per student"
                    ),
                ),
                migrations.AlterField(
                    model_name="bundlelimits",
                    name="max_student_storage_mb",
                    field=models.PositiveIntegerField(
                        default=256, verbose_name="storage per student (MB)"
                    ),
                ),
                migrations.AlterField(
                    model_name="bundlelimits",
                    name="max_time_limit_ms",
                    field=models.PositiveIntegerField(
                        default=0, verbose_name="total time limit (ms)"
                    ),
                ),
                migrations.AlterField(
                    model_name="evaluationsettings",
                    name="artifact_max_size_mb",
                    field=models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(999999999),
                        ],
                        verbose_name="maximum zip size (MB)",
                    ),
                ),
                migrations.AlterField(
                    model_name="evaluationsettings",
                    name="call_timeout_ms",
                    field=models.PositiveIntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(999999999),
                        ],
                        verbose_name="time limit per call (ms)",
                    ),
                ),
                migrations.AlterField(
                    model_name="evaluationsettings",
                    name="full_score",
                    field=models.PositiveIntegerField(
                        blank=True,
                        help_text="The score of a perfect solution. Leave empty to infer it from the script.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="full score",
                    ),
                ),
                migrations.AlterField(
                    model_name="evaluationsettings",
                    name="llm_max_calls",
                    field=models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(999999999),
                        ],
                        verbose_name="maximum LLM calls",
                    ),
                ),
                migrations.AlterField(
                    model_name="evaluationsettings",
                    name="llm_max_tokens",
                    field=models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(999999999),
                        ],
                        verbose_name="maximum LLM tokens",
                    ),
                ),
                migrations.AlterField(
                    model_name="evaluationsettings",
                    name="network",
                    field=models.BooleanField(
                        default=False, verbose_name="evaluator network access"
                    ),
                ),
                migrations.AlterField(
                    model_name="evaluationsettings",
                    name="submission_mode",
                    field=models.CharField(
                        choices=[
                            ("code", "Source code"),
                            ("artifact", "Zip file with submission.py"),
                        ],
                        default="code",
                        max_length=10,
                        verbose_name="submission mode",
                    ),
                ),
                migrations.AlterField(
                    model_name="evaluationsettings",
                    name="template",
                    field=models.TextField(
                        blank=True,
                        help_text="Starter code for the student's editor.",
                        max_length=262144,
                        verbose_name="template",
                    ),
                ),
                migrations.AlterField(
                    model_name="evaluationsettings",
                    name="time_limit_ms",
                    field=models.PositiveIntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(999999999),
                        ],
                        verbose_name="total time limit (ms)",
                    ),
                ),
                migrations.AlterField(
                    model_name="llmsettings",
                    name="base_url",
                    field=models.CharField(
                        blank=True,
                        help_text="The URL of an OpenAI-compatible server, up to and including /v1.",
                        max_length=500,
                        validators=[
                            django.core.validators.URLValidator(
                                ["http", "https"], regex="(?i)^https?://[^\\s/@]+(/\\S*)?\\Z"
                            )
                        ],
                        verbose_name="base URL",
                    ),
                ),
                migrations.AlterField(
                    model_name="llmsettings",
                    name="daily_calls",
                    field=models.PositiveIntegerField(default=1000, verbose_name="calls per day"),
                ),
                migrations.AlterField(
                    model_name="llmsettings",
                    name="daily_tokens",
                    field=models.PositiveIntegerField(
                        default=500000, verbose_name="tokens per day"
                    ),
                ),
                migrations.AlterField(
                    model_name="llmsettings",
                    name="max_calls",
                    field=models.PositiveIntegerField(
                        default=100, verbose_name="calls per submission"
                    ),
                ),
                migrations.AlterField(
                    model_name="llmsettings",
                    name="max_tokens",
                    field=models.PositiveIntegerField(
                        default=50000, verbose_name="tokens per submission"
                    ),
                ),
                migrations.AlterField(
                    model_name="llmsettings",
                    name="monthly_calls",
                    field=models.PositiveIntegerField(
                        default=10000, verbose_name="calls per month"
                    ),
                ),
                migrations.AlterField(
                    model_name="llmsettings",
                    name="monthly_tokens",
                    field=models.PositiveIntegerField(
                        default=5000000, verbose_name="tokens per month"
                    ),
                ),
                migrations.AlterField(
                    model_name="problem",
                    name="comparison",
                    field=models.CharField(
                        choices=[
                            ("tokens", "Tokens: ignore spacing and line breaks"),
                            ("lines", "Lines: ignore spacing, but line breaks must match"),
                            ("strict", "Strict: every byte must match"),
                        ],
                        default="tokens",
                        max_length=10,
                        verbose_name="comparison",
                    ),
                ),
                migrations.AlterField(
                    model_name="problem",
                    name="number",
                    field=models.PositiveIntegerField(
                        blank=True,
                        help_text="Leave empty to use the next number.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(999999999),
                        ],
                        verbose_name="number",
                    ),
                ),
                migrations.AlterField(
                    model_name="problem",
                    name="statement",
                    field=models.TextField(
                        blank=True,
                        help_text="Markdown, with tables, fenced code and $math$.",
                        max_length=100000,
                        verbose_name="statement",
                    ),
                ),
                migrations.AlterField(
                    model_name="problem",
                    name="time_limit_ms",
                    field=models.PositiveIntegerField(
                        default=1000,
                        help_text="CPU time per test.",
                        validators=[
                            django.core.validators.MinValueValidator(100),
                            django.core.validators.MaxValueValidator(60000),
                        ],
                        verbose_name="time limit (ms)",
                    ),
                ),
                migrations.AlterField(
                    model_name="problem",
                    name="type",
                    field=models.CharField(
                        choices=[("P", "P (official)"), ("U", "U (user-created)")],
                        default="U",
                        max_length=1,
                        verbose_name="type",
                    ),
                ),
                migrations.AlterField(
                    model_name="statementimage",
                    name="problem",
                    field=models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="statement_images",
                        to="problems.problem",
                    ),
                ),
            ],
        ),
    ]
