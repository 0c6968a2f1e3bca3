import django.core.validators
import django.db.models.deletion
from django.db import migrations, models

import remote.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("judging", "0007_labels"),
        ("problems", "0011_labels"),
    ]

    operations = [
        migrations.CreateModel(
            name="Site",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=60, unique=True, verbose_name="name")),
                (
                    "protocol",
                    models.CharField(
                        choices=remote.models.get_protocol_choices,
                        default="Neuro OJ",
                        max_length=30,
                        verbose_name="protocol",
                    ),
                ),
                (
                    "address",
                    models.CharField(
                        help_text="Such as https://judge.example.edu",
                        max_length=500,
                        validators=[
                            django.core.validators.URLValidator(
                                ["http", "https"], regex="(?i)^https?://[^\\s/@?#]+[^\\s?#]*\\Z"
                            )
                        ],
                        verbose_name="address",
                    ),
                ),
                ("username", models.CharField(max_length=150, verbose_name="bot's user name")),
                ("password", models.CharField(editable=False, max_length=1000)),
                ("token", models.TextField(editable=False)),
                ("paused_until", models.DateTimeField(editable=False, null=True)),
                ("failures", models.PositiveIntegerField(default=0, editable=False)),
                ("fault", models.TextField(editable=False)),
            ],
            options={
                "verbose_name": "remote judge",
                "verbose_name_plural": "remote judges",
                "ordering": ("name",),
            },
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                (
                    "problem",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="link",
                        serialize=False,
                        to="problems.problem",
                        verbose_name="problem",
                    ),
                ),
                (
                    "far_id",
                    models.CharField(
                        help_text="Its number, such as P1001.",
                        max_length=100,
                        verbose_name="problem there",
                    ),
                ),
                (
                    "full_score",
                    models.PositiveSmallIntegerField(
                        default=100,
                        help_text="What counts as solved, if that judge gives a score and no verdict.",
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="full score",
                    ),
                ),
                ("languages", models.JSONField(default=dict, editable=False)),
                (
                    "site",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="links",
                        to="remote.site",
                        verbose_name="remote judge",
                    ),
                ),
            ],
            options={
                "verbose_name": "remote problem",
                "verbose_name_plural": "remote problems",
            },
        ),
        migrations.CreateModel(
            name="Dispatch",
            fields=[
                (
                    "judgement",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="judging.judgement",
                    ),
                ),
                ("far_id", models.CharField(db_index=True, max_length=100)),
                (
                    "site",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="remote.site",
                    ),
                ),
            ],
        ),
    ]
