import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0007_labels"),
        ("problems", "0011_labels"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        # Left to Django, SQLite would copy the whole table to drop each of these.
        migrations.SeparateDatabaseAndState(
            database_operations=[
                migrations.RunSQL(
                    f"DROP INDEX IF EXISTS judging_submission_{column}_{suffix}",
                    f"CREATE INDEX judging_submission_{column}_{suffix}"
                    f" ON judging_submission ({column})",
                )
                for column, suffix in (("problem_id", "a6cfb9be"), ("user_id", "fc6f3a92"))
            ],
            state_operations=[
                migrations.AlterField(
                    model_name="submission",
                    name="problem",
                    field=models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="submissions",
                        to="problems.problem",
                        verbose_name="problem",
                    ),
                ),
                migrations.AlterField(
                    model_name="submission",
                    name="user",
                    field=models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="submissions",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="user",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                fields=[
                    "user",
                    "id",
                    "is_trial",
                    "problem",
                    "verdict",
                    "errored",
                    "language",
                    "created_at",
                ],
                name="submissions_of_user",
            ),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                fields=["problem", "id", "is_trial", "verdict", "language"],
                name="submissions_of_problem",
            ),
        ),
    ]
