from typing import Any

from django.db import migrations


def move_pictures(apps: Any, schema_editor: Any) -> None:
    moved = apps.get_model("problems", "Picture")
    moved.objects.bulk_create(
        moved(problem_id=old.paper_id, uuid=old.uuid, file=old.file, content_type=old.content_type)
        for old in apps.get_model("objective", "Picture").objects.all()
    )


class Migration(migrations.Migration):
    dependencies = [("objective", "0001_initial"), ("problems", "0006_editors_and_pictures")]

    operations = [migrations.RunPython(move_pictures), migrations.DeleteModel("Picture")]
