"""Store each submission's purpose, which was inferred from `is_trial` and other fields."""

from typing import Any

from django.db import migrations, models


def set_purposes(apps: Any, schema_editor: Any) -> None:
    unscored = apps.get_model("judging", "Submission").objects.filter(is_trial=True)
    unscored.update(purpose="test_run")
    unscored.filter(code="", artifact="").update(purpose="hack_step")
    unscored.filter(verification__isnull=False).update(purpose="verification")


class Migration(migrations.Migration):
    dependencies = [("judging", "0013_standard_names")]

    operations = [
        migrations.AddField(
            "submission", "purpose", models.CharField(default="normal", max_length=12)
        ),
        migrations.RunPython(set_purposes),
    ]
