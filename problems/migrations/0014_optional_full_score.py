from typing import Any

import django.core.validators
from django.db import migrations, models

OLD_DEFAULT = 100


def clear_default_full_scores(apps: Any, schema_editor: Any) -> None:
    """The old default cannot be told from a stated 100, and inference keeps 100 where it is right."""
    evaluations = apps.get_model("problems", "Evaluation").objects
    evaluations.filter(full_score=OLD_DEFAULT).update(full_score=None)
    versions = apps.get_model("problems", "ProblemVersion").objects
    for pk in list(versions.filter(facts__full_score=OLD_DEFAULT).values_list("pk", flat=True)):
        facts = versions.values_list("facts", flat=True).get(pk=pk)
        versions.filter(pk=pk).update(facts=facts | {"full_score": None})


class Migration(migrations.Migration):
    dependencies = [("problems", "0013_encrypted_api_key")]

    operations = [
        migrations.AlterField(
            model_name="evaluation",
            name="full_score",
            field=models.PositiveIntegerField(
                blank=True,
                help_text="What a perfect run scores. If empty, it is inferred from the script.",
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(100),
                ],
                verbose_name="full score",
            ),
        ),
        migrations.RunPython(clear_default_full_scores, migrations.RunPython.noop),
    ]
