"""Update labels and help texts, and the names or columns of indexes and constraints."""

import django.db.models.deletion
from django.db import migrations, models

from common.db.migration_operations import BatchOperations


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "__first__"),
        ("judging", "0014_submission_purpose"),
        ("problems", "0017_constraints_and_labels"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="judgehost",
            name="one_per_process",
        ),
        migrations.RemoveIndex(
            model_name="submission",
            name="trials",
        ),
        migrations.RemoveIndex(
            model_name="submission",
            name="submissions_of_verdict",
        ),
        migrations.RemoveIndex(
            model_name="submission",
            name="submissions_of_language",
        ),
        migrations.RemoveIndex(
            model_name="submission",
            name="submissions_of_both",
        ),
        migrations.RemoveIndex(
            model_name="submission",
            name="submissions_by_time",
        ),
        migrations.RemoveIndex(
            model_name="submission",
            name="submissions_of_problem",
        ),
        migrations.RemoveIndex(
            model_name="submission",
            name="submissions_of_user",
        ),
        migrations.RenameIndex(
            model_name="judgement",
            new_name="internal_errors",
            old_name="faults",
        ),
        migrations.RenameIndex(
            model_name="userstats",
            new_name="judging_use_solved__810655_idx",
            old_name="judging_ran_solved_25f33b_idx",
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                condition=models.Q(("purpose", "normal"), _negated=True),
                fields=["created_at"],
                name="submissions_unscored",
            ),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                fields=[
                    "user",
                    "id",
                    "purpose",
                    "problem",
                    "verdict",
                    "has_error",
                    "language",
                    "created_at",
                ],
                name="submissions_of_user",
            ),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                fields=["problem", "id", "purpose", "verdict", "language"],
                name="submissions_of_problem",
            ),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                condition=models.Q(("purpose", "normal")),
                fields=["verdict", "id"],
                name="submissions_of_verdict",
            ),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                condition=models.Q(("purpose", "normal")),
                fields=["language", "id"],
                name="submissions_of_language",
            ),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                condition=models.Q(("purpose", "normal")),
                fields=["verdict", "language", "id"],
                name="submissions_of_both",
            ),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                condition=models.Q(("purpose", "normal")),
                fields=["created_at", "id"],
                name="submissions_by_time",
            ),
        ),
        migrations.AddConstraint(
            model_name="judgehost",
            constraint=models.UniqueConstraint(
                fields=("name", "pid"), name="unique_worker_process"
            ),
        ),
        migrations.RemoveField(
            model_name="submission",
            name="is_trial",
        ),
        BatchOperations(
            operations=[
                migrations.AlterModelOptions(
                    name="userstats",
                    options={"ordering": ("-solved_count", "last_solved_at", "user_id")},
                ),
                migrations.AlterField(
                    model_name="judgehost",
                    name="health_error",
                    field=models.TextField(blank=True, verbose_name="health error"),
                ),
                migrations.AlterField(
                    model_name="judgehost",
                    name="last_seen_at",
                    field=models.DateTimeField(verbose_name="last seen"),
                ),
                migrations.AlterField(
                    model_name="judgehost",
                    name="name",
                    field=models.CharField(max_length=255, verbose_name="host"),
                ),
                migrations.AlterField(
                    model_name="judgehost",
                    name="pid",
                    field=models.PositiveIntegerField(default=0, verbose_name="process ID"),
                ),
                migrations.AlterField(
                    model_name="judgement",
                    name="priority",
                    field=models.PositiveSmallIntegerField(
                        choices=[(0, "Live"), (1, "Verification"), (2, "Rejudge")], default=0
                    ),
                ),
                migrations.AlterField(
                    model_name="judgement",
                    name="verdict",
                    field=models.CharField(
                        blank=True,
                        choices=[
                            ("AC", "Accepted"),
                            ("PAC", "Partially accepted"),
                            ("WA", "Wrong answer"),
                            ("PE", "Presentation error"),
                            ("TLE", "Time limit exceeded"),
                            ("MLE", "Memory limit exceeded"),
                            ("OLE", "Output limit exceeded"),
                            ("RE", "Runtime error"),
                            ("CE", "Compile error"),
                            ("IE", "Internal error"),
                        ],
                        max_length=3,
                    ),
                ),
                migrations.AlterField(
                    model_name="problemstats",
                    name="problem",
                    field=models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="stats",
                        serialize=False,
                        to="problems.problem",
                    ),
                ),
                migrations.AlterField(
                    model_name="rejudge",
                    name="state",
                    field=models.CharField(
                        choices=[
                            ("starting", "Starting"),
                            ("open", "Not applied"),
                            ("applying", "Applying"),
                            ("applied", "Applied"),
                            ("cancelled", "Canceled"),
                        ],
                        default="open",
                        max_length=10,
                        verbose_name="state",
                    ),
                ),
                migrations.AlterField(
                    model_name="submission",
                    name="purpose",
                    field=models.CharField(
                        choices=[
                            ("normal", "Normal"),
                            ("test_run", "Test Run"),
                            ("verification", "Verification"),
                            ("hack_step", "Hack Step"),
                        ],
                        default="normal",
                        max_length=12,
                    ),
                ),
                migrations.AlterField(
                    model_name="verification",
                    name="problem",
                    field=models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="verification",
                        to="problems.problem",
                    ),
                ),
                migrations.AlterField(
                    model_name="verification",
                    name="state",
                    field=models.CharField(
                        choices=[
                            ("running", "Verification in progress"),
                            ("passed", "Verified"),
                            ("failed", "Verification failed"),
                        ],
                        default="running",
                        max_length=10,
                    ),
                ),
            ],
        ),
    ]
