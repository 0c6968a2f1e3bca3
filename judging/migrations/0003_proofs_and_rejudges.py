from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


def stage_rejudges(apps: Any, schema_editor: Any) -> None:
    """A submission now points to the judgement that counts, which may not be its newest."""
    judgements = apps.get_model("judging", "Judgement").objects
    judgements.filter(is_rejudge=True).update(priority=2)
    if (unfinished := judgements.filter(is_rejudge=True, verdict="")).exists():
        rejudges = apps.get_model("judging", "Rejudge").objects
        unfinished.update(rejudge=rejudges.create(subject="what was waiting at the upgrade"))
    for submission in apps.get_model("judging", "Submission").objects.filter(
        judgement__is_rejudge=True, judgement__verdict__in=["", "IE"]
    ):
        done = judgements.filter(submission=submission).exclude(verdict="").order_by("pk")
        submission.judgement = done.exclude(verdict="IE").last() or done.last()
        submission.save(update_fields=["judgement"])


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0002_bundles"),
        ("problems", "0006_editors_and_pictures"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="judgement",
            name="priority",
            field=models.PositiveSmallIntegerField(
                choices=[(0, "Live"), (1, "Proof"), (2, "Rejudge")], default=0
            ),
        ),
        migrations.AddField(
            model_name="judgement",
            name="replaced",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="judging.judgement",
            ),
        ),
        migrations.CreateModel(
            name="Proof",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("running", "Being verified"),
                            ("passed", "Verified"),
                            ("failed", "Not as expected"),
                        ],
                        default="running",
                        max_length=10,
                    ),
                ),
                ("complaints", models.JSONField(default=list)),
                ("calibration", models.JSONField(null=True)),
                (
                    "problem",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="proof",
                        to="problems.problem",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="problems.problemversion",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="submission",
            name="proof",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="runs",
                to="judging.proof",
            ),
        ),
        migrations.CreateModel(
            name="Rejudge",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("subject", models.CharField(max_length=300)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("applied", "Applied"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ("-id",),
            },
        ),
        migrations.AddField(
            model_name="judgement",
            name="rejudge",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="judgements",
                to="judging.rejudge",
            ),
        ),
        migrations.RunPython(stage_rejudges),
        migrations.RemoveField(model_name="judgement", name="is_rejudge"),
    ]
