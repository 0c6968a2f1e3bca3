from django.apps.registry import Apps
from django.db import migrations
from django.db.models import F


def invalidate_current_editions(apps: Apps, schema_editor: object) -> None:
    """New attempts get a newly rendered edition. Submitted attempts keep theirs."""
    apps.get_model("objective", "Setup").objects.update(revision=F("revision") + 1)


class Migration(migrations.Migration):
    dependencies = [("objective", "0005_answer_times")]

    operations = [migrations.RunPython(invalidate_current_editions, migrations.RunPython.noop)]
