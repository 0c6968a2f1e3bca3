from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


def fill(apps: Any, schema_editor: Any) -> None:
    current = apps.get_model("judging", "Judgement").objects.filter(pk=models.OuterRef("judgement"))
    submissions = apps.get_model("judging", "Submission").objects
    submissions.filter(is_trial=False, judgement__isnull=False).update(
        verdict=models.Subquery(current.values("verdict")),
        errored=models.Subquery(current.values("errored")),
    )
    popularity, solves = (apps.get_model("judging", name) for name in ("Popularity", "Solve"))
    counts = solves.objects.values_list("problem").annotate(models.Count("pk"))
    popularity.objects.bulk_create(popularity(problem_id=pk, solvers=count) for pk, count in counts)
    if schema_editor.connection.vendor == "postgresql":  # no index is built while checks are owed
        schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0005_subtasks"),
        ("problems", "0010_quick_lists"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Popularity",
            fields=[
                (
                    "problem",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="problems.problem",
                    ),
                ),
                ("solvers", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.AlterModelOptions(
            name="rank",
            options={"ordering": ("-solved", "last_solved_at", "user_id")},
        ),
        migrations.RemoveIndex(
            model_name="rank",
            name="judging_ran_solved_0a07d7_idx",
        ),
        migrations.RemoveIndex(
            model_name="solve",
            name="judging_sol_problem_b6658e_idx",
        ),
        migrations.AddField(
            model_name="submission",
            name="errored",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="submission",
            name="verdict",
            field=models.CharField(blank=True, default="", editable=False, max_length=3),
        ),
        migrations.RunPython(fill, migrations.RunPython.noop),
        migrations.AddIndex(
            model_name="rank",
            index=models.Index(
                fields=["-solved", "last_solved_at", "user"], name="judging_ran_solved_25f33b_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="solve",
            index=models.Index(
                fields=["problem", "time_ms", "submission", "id"],
                name="judging_sol_problem_5d613d_idx",
            ),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                condition=models.Q(("is_trial", False)),
                fields=["verdict", "id"],
                name="submissions_of_verdict",
            ),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                condition=models.Q(("is_trial", False)),
                fields=["language", "id"],
                name="submissions_of_language",
            ),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                condition=models.Q(("is_trial", False)),
                fields=["verdict", "language", "id"],
                name="submissions_of_both",
            ),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                condition=models.Q(("is_trial", False)),
                fields=["created_at", "id"],
                name="submissions_by_time",
            ),
        ),
    ]
