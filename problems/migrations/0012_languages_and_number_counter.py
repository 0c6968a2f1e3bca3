import re
from typing import Any

from django.db import migrations, models

DISPLAY_ID = re.compile(r"([PU])([0-9]{1,9}) ")


def seed_number_counters(apps: Any, schema_editor: Any) -> None:
    """The admin's log also names problems that were deleted before there was a counter."""
    numbers = list(apps.get_model("problems", "Problem").objects.values_list("type", "number"))
    log_entries = apps.get_model("admin", "LogEntry").objects.filter(
        content_type__app_label__in=["problems", "objective"],
        content_type__model__in=["problem", "paper"],
    )
    matches = map(DISPLAY_ID.match, log_entries.values_list("object_repr", flat=True))
    numbers += [(match[1], int(match[2])) for match in matches if match]
    for problem_type, last_number in dict(sorted(numbers)).items():
        apps.get_model("problems", "NumberCounter").objects.create(
            type=problem_type, last_number=last_number
        )


class Migration(migrations.Migration):
    dependencies = [
        ("problems", "0011_labels"),
        ("admin", "0003_logentry_add_action_flag_choices"),
        ("contenttypes", "0002_remove_content_type_name"),
    ]

    operations = [
        migrations.AddField(
            model_name="problem",
            name="allowed_languages",
            field=models.JSONField(blank=True, default=list, verbose_name="allowed languages"),
        ),
        migrations.AddField(
            model_name="problem",
            name="default_language",
            field=models.CharField(
                blank=True, default="", max_length=20, verbose_name="default language"
            ),
        ),
        migrations.CreateModel(
            name="NumberCounter",
            fields=[
                ("type", models.CharField(max_length=1, primary_key=True, serialize=False)),
                ("last_number", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.RunPython(seed_number_counters, migrations.RunPython.noop),
    ]
