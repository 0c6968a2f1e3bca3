from typing import Any

from django.db import migrations

STOCK_IMAGES = (
    ("noj-evaluator-python", "evaluator", "Python's standard library"),
    ("noj-solution-python", "solution", "Python's standard library"),
    ("noj-solution-ai", "solution", "With torch, numpy, scikit-learn and others; needs Docker"),
)


def allow_stock_images(apps: Any, schema_editor: Any) -> None:
    for image, kind, description in STOCK_IMAGES:
        allowed = apps.get_model("problems", "AllowedImage").objects
        allowed.get_or_create(image=image, kind=kind, defaults={"description": description})


class Migration(migrations.Migration):
    dependencies = (("problems", "0004_bundles"),)
    operations = (migrations.RunPython(allow_stock_images, migrations.RunPython.noop),)
