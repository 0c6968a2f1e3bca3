import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("contests", "0001_initial"),
        ("judging", "0008_covering_indexes"),
        ("problems", "0011_labels"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="ContestHacking",
            fields=[
                (
                    "activity",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="contests.activity",
                    ),
                ),
                (
                    "is_during",
                    models.BooleanField(
                        default=False,
                        help_text="A solver locks a problem first, and can then no longer submit to it.",
                        verbose_name="Allow hacks during the contest",
                    ),
                ),
                (
                    "hours_after",
                    models.PositiveSmallIntegerField(
                        default=0,
                        help_text="Counted from the end, but open only once the results are out. 0 is never.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(720),
                        ],
                        verbose_name="Allow hacks after the contest for (hours)",
                    ),
                ),
            ],
            options={
                "verbose_name": "hacking in a contest",
            },
        ),
        migrations.CreateModel(
            name="PracticeHacking",
            fields=[
                (
                    "problem",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="problems.problem",
                    ),
                ),
            ],
            options={
                "verbose_name": "hacking in practice",
            },
        ),
        migrations.CreateModel(
            name="Hack",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("digest", models.CharField(max_length=64)),
                ("generator_language", models.CharField(blank=True, max_length=20)),
                ("generator", models.TextField(blank=True)),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("waiting", "Being judged"),
                            ("successful", "Successful"),
                            ("unsuccessful", "Unsuccessful"),
                            ("late", "Too late"),
                            ("invalid", "Invalid input"),
                            ("no_input", "Generator failed"),
                            ("fault", "Not judged"),
                            ("annulled", "Annulled"),
                        ],
                        default="waiting",
                        max_length=12,
                    ),
                ),
                ("steps", models.JSONField(default=list)),
                ("fingerprint", models.CharField(max_length=64)),
                ("input", models.FileField(blank=True, upload_to="")),
                ("answer", models.FileField(blank=True, upload_to="")),
                ("input_digest", models.CharField(blank=True, max_length=64)),
                ("input_excerpt", models.TextField(blank=True)),
                ("subtasks", models.JSONField(default=list)),
                ("case_row", models.JSONField(null=True)),
                ("reason", models.TextField(blank=True)),
                ("fault", models.TextField(blank=True)),
                (
                    "activity",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="hacks",
                        to="contests.activity",
                    ),
                ),
                (
                    "judgement",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="judging.judgement",
                    ),
                ),
                (
                    "problem",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="hacks",
                        to="problems.problem",
                    ),
                ),
                (
                    "run",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="judging.submission",
                    ),
                ),
                (
                    "target",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="hacks",
                        to="judging.submission",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="hacks",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "hack",
                "verbose_name_plural": "hacks",
                "ordering": ("-id",),
                "indexes": [
                    models.Index(
                        fields=["user", "created_at"], name="hacks_hack_user_id_9b913b_idx"
                    ),
                    models.Index(
                        condition=models.Q(("outcome", "waiting")),
                        fields=["id"],
                        name="waiting_hacks",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Lock",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="contests.entry",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="contests.item",
                    ),
                ),
            ],
            options={
                "verbose_name": "lock",
                "constraints": [
                    models.UniqueConstraint(fields=("entry", "item"), name="locked_once")
                ],
            },
        ),
    ]
