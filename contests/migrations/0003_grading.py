from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


def mark_overridden_entries_stale(apps: Any, schema_editor: object) -> None:
    """A worker then fills in `Score.better_points`."""
    overrides = apps.get_model("contests", "Override").objects.filter(points__isnull=False)
    entries = apps.get_model("contests", "Entry").objects
    entries.filter(pk__in=overrides.values("entry")).update(is_stale=True)


class Migration(migrations.Migration):
    dependencies = [
        ("contests", "0002_activity_languages"),
        ("judging", "0008_covering_indexes"),
        ("objective", "0004_marked_names"),
    ]

    operations = [
        # Days in UTC are 24 hours long, so existing grades and closing times stay as they are.
        migrations.AddField(
            model_name="activity",
            name="time_zone",
            field=models.CharField(default="UTC", max_length=64),
        ),
        migrations.AlterField(
            model_name="activity",
            name="time_zone",
            field=models.CharField(
                default=django.utils.timezone.get_current_timezone_name,
                help_text="Each late day ends at the deadline's time of day in this zone.",
                max_length=64,
                verbose_name="time zone of late days",
            ),
        ),
        migrations.AddField(
            model_name="score",
            name="better_points",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddIndex(
            model_name="score",
            index=models.Index(
                condition=models.Q(("better_points__isnull", False)),
                fields=["item"],
                name="scores_with_better_work",
            ),
        ),
        migrations.CreateModel(
            name="ArchiveSources",
            fields=[
                (
                    "submission",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="judging.submission",
                    ),
                ),
                ("files", models.JSONField()),
                ("skipped_count", models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="SharedAttempt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "attempt",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="objective.attempt",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="contests.item",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("item", "attempt"), name="unique_shared_attempt"
                    )
                ],
            },
        ),
        migrations.RunPython(mark_overridden_entries_stale, migrations.RunPython.noop),
    ]
