from typing import Any

from django.conf import settings
from django.db import migrations, models

import common.db.search


def fill(apps: Any, schema_editor: Any) -> None:
    tags = apps.get_model("problems", "Tag")
    for model, source_field in ((apps.get_model("problems", "Problem"), "title"), (tags, "name")):
        rows = list(model._base_manager.only(source_field))
        for row in rows:
            model._meta.get_field("search_key").pre_save(row, add=False)
        model._base_manager.bulk_update(rows, ["search_key"], batch_size=200)
    for tag in tags.objects.all():
        count = tag.problems.filter(visibility="public").count()
        tags.objects.filter(pk=tag.pk).update(problem_count=count)


class Migration(migrations.Migration):
    dependencies = [
        ("problems", "0009_drop_the_zips_of_versions"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="problem",
            name="search_key",
            field=common.db.search.SearchKeyField("title"),
        ),
        migrations.AddField(
            model_name="tag",
            name="problem_count",
            field=models.PositiveIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="tag",
            name="search_key",
            field=common.db.search.SearchKeyField("name"),
        ),
        migrations.AddIndex(
            model_name="problem",
            index=models.Index(
                fields=[
                    "type",
                    "number",
                    "visibility",
                    "id",
                    "owner",
                    "kind",
                    "difficulty",
                    "search_key",
                ],
                name="catalogue",
            ),
        ),
        migrations.AddIndex(
            model_name="problem",
            index=models.Index(fields=["title", "-id", "kind"], name="by_title"),
        ),
        migrations.RunPython(fill, migrations.RunPython.noop),
    ]
