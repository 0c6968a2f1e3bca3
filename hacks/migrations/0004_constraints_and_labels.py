"""Update labels and help texts."""

import django.core.validators
from django.db import migrations, models

from common.db.migration_operations import BatchOperations


class Migration(migrations.Migration):
    dependencies = [
        ("hacks", "0003_standard_names"),
    ]

    operations = [
        BatchOperations(
            operations=[
                migrations.AlterModelOptions(
                    name="contesthacksettings",
                    options={"verbose_name": "contest hack settings"},
                ),
                migrations.AlterModelOptions(
                    name="practicehacksettings",
                    options={"verbose_name": "practice hack settings"},
                ),
                migrations.AlterField(
                    model_name="contesthacksettings",
                    name="hours_after_contest",
                    field=models.PositiveSmallIntegerField(
                        default=0,
                        help_text="Counted from the end time. Hacking opens when results are released. 0 disables it.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(720),
                        ],
                        verbose_name="Allow hacks after the contest for (hours)",
                    ),
                ),
                migrations.AlterField(
                    model_name="contesthacksettings",
                    name="is_enabled_during_contest",
                    field=models.BooleanField(
                        default=False,
                        help_text="A participant must lock a solved problem first, and can no longer submit to it.",
                        verbose_name="Allow hacks during the contest",
                    ),
                ),
                migrations.AlterField(
                    model_name="hack",
                    name="outcome",
                    field=models.CharField(
                        choices=[
                            ("waiting", "Pending"),
                            ("successful", "Successful"),
                            ("unsuccessful", "Unsuccessful"),
                            ("late", "Too late"),
                            ("invalid", "Invalid input"),
                            ("no_input", "Generator failed"),
                            ("fault", "Internal error"),
                            ("annulled", "Annulled"),
                        ],
                        default="waiting",
                        max_length=12,
                    ),
                ),
            ],
        ),
    ]
