from typing import Any

from django.db import migrations
from django.db.models.functions import Now


def create_rescoring_jobs(apps: Any, schema_editor: Any) -> None:
    stale_entries = apps.get_model("contests", "Entry").objects.filter(is_stale=True)
    for activity_id in set(stale_entries.values_list("activity", flat=True)):
        apps.get_model("common", "PendingJob").objects.create(
            name="contests.reschedule_entries",
            arguments={"activity_id": activity_id},
            lease_expires_at=Now(),
        )


class Migration(migrations.Migration):
    dependencies = [("common", "0001_initial"), ("contests", "0004_private_roster_usernames")]

    operations = [
        migrations.RunPython(create_rescoring_jobs),
        migrations.RemoveIndex(model_name="entry", name="stale"),
        migrations.RemoveField(model_name="entry", name="is_stale"),
    ]
