import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("judging", "0008_covering_indexes"),
        ("problems", "0011_labels"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Classroom",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("name", models.CharField(max_length=120, verbose_name="name")),
                ("join_code", models.CharField(blank=True, max_length=12, null=True, unique=True)),
                (
                    "is_archived",
                    models.BooleanField(
                        default=False,
                        help_text="The marks are kept, but nobody can join.",
                        verbose_name="archived",
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="created at")),
            ],
            options={
                "verbose_name": "class",
                "verbose_name_plural": "classes",
                "ordering": ("is_archived", "-pk"),
            },
        ),
        migrations.CreateModel(
            name="Activity",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("homework", "Homework"),
                            ("exam", "Exam"),
                            ("contest", "Contest"),
                        ],
                        editable=False,
                        max_length=10,
                        verbose_name="kind",
                    ),
                ),
                ("title", models.CharField(max_length=120, verbose_name="title")),
                (
                    "instructions",
                    models.TextField(
                        blank=True,
                        help_text="Markdown.",
                        max_length=20000,
                        verbose_name="instructions",
                    ),
                ),
                ("instructions_html", models.TextField(blank=True, editable=False)),
                (
                    "is_published",
                    models.BooleanField(default=False, editable=False, verbose_name="published"),
                ),
                ("starts_at", models.DateTimeField(verbose_name="starts")),
                ("ends_at", models.DateTimeField(verbose_name="ends")),
                (
                    "duration_minutes",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="Runs from when each person starts, but never past the end.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(43200),
                        ],
                        verbose_name="personal timer (minutes)",
                    ),
                ),
                (
                    "late_days",
                    models.PositiveSmallIntegerField(
                        default=0,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(365),
                        ],
                        verbose_name="late work is taken for (days)",
                    ),
                ),
                (
                    "late_percent",
                    models.PositiveSmallIntegerField(
                        default=10,
                        help_text="Of the mark earned, for each day begun.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="late penalty (% a day)",
                    ),
                ),
                (
                    "rule",
                    models.CharField(
                        choices=[
                            ("best", "The best attempt counts"),
                            ("last", "The last attempt counts"),
                            ("ioi", "IOI: the best result on each subtask"),
                            ("icpc", "ICPC: problems solved, then penalty time"),
                        ],
                        default="best",
                        max_length=4,
                        verbose_name="scoring",
                    ),
                ),
                (
                    "penalty_minutes",
                    models.PositiveSmallIntegerField(
                        default=20,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="ICPC penalty (minutes)",
                    ),
                ),
                (
                    "paper_attempts",
                    models.PositiveSmallIntegerField(
                        default=1,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="attempts at each paper",
                    ),
                ),
                (
                    "weight",
                    models.DecimalField(
                        decimal_places=2,
                        default=1,
                        max_digits=6,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="weight in the gradebook",
                    ),
                ),
                (
                    "shows_verdicts",
                    models.BooleanField(default=True, verbose_name="show verdicts at once"),
                ),
                (
                    "is_released_by_hand",
                    models.BooleanField(
                        default=False,
                        help_text="Otherwise they come out when the last person's time is over.",
                        verbose_name="hold the results until I release them",
                    ),
                ),
                ("has_board", models.BooleanField(default=False, verbose_name="show a scoreboard")),
                (
                    "freeze_at",
                    models.DateTimeField(
                        blank=True,
                        help_text="It stays frozen until you unfreeze it.",
                        null=True,
                        verbose_name="freeze the scoreboard",
                    ),
                ),
                (
                    "entry_code",
                    models.CharField(
                        blank=True,
                        help_text="If set, it is needed to register.",
                        max_length=60,
                        verbose_name="entry code",
                    ),
                ),
                (
                    "addresses",
                    models.TextField(
                        blank=True,
                        help_text="Such as 10.1.2.0/24, one to a line. Leave empty to allow any.",
                        max_length=5000,
                        verbose_name="allowed addresses",
                    ),
                ),
                ("closes_at", models.DateTimeField(editable=False)),
                ("stopped_at", models.DateTimeField(editable=False, null=True)),
                ("is_settled", models.BooleanField(db_index=True, default=False, editable=False)),
                (
                    "creator",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "jury",
                    models.ManyToManyField(
                        blank=True, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "classroom",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="activities",
                        to="contests.classroom",
                        verbose_name="class",
                    ),
                ),
            ],
            options={
                "verbose_name": "homework, exam or contest",
                "verbose_name_plural": "homework, exams and contests",
                "ordering": ("ends_at", "pk"),
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("is_virtual", models.BooleanField(default=False)),
                ("is_withdrawn", models.BooleanField(default=False)),
                (
                    "is_excused",
                    models.BooleanField(
                        default=False, verbose_name="excused: leave it out of the total"
                    ),
                ),
                ("started_at", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(null=True)),
                ("was_stopped", models.BooleanField(default=False)),
                (
                    "extended_to",
                    models.DateTimeField(blank=True, null=True, verbose_name="own deadline"),
                ),
                (
                    "extra_minutes",
                    models.PositiveIntegerField(
                        default=0,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(43200),
                        ],
                        verbose_name="extra time (minutes)",
                    ),
                ),
                ("opens_at", models.DateTimeField(null=True)),
                ("due_at", models.DateTimeField()),
                ("closes_at", models.DateTimeField()),
                ("scheduled_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_stale", models.BooleanField(default=False)),
                (
                    "activity",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="contests.activity",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("teacher", "Teacher"),
                            ("assistant", "Assistant"),
                            ("student", "Student"),
                        ],
                        default="student",
                        max_length=10,
                    ),
                ),
                ("number", models.CharField(blank=True, max_length=60)),
                ("name", models.CharField(blank=True, max_length=150)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "classroom",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="contests.classroom",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ("number", "name", "pk"),
            },
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("label", models.CharField(max_length=2)),
                ("position", models.PositiveSmallIntegerField()),
                (
                    "points",
                    models.PositiveSmallIntegerField(
                        default=100,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="points",
                    ),
                ),
                ("handout", models.TextField(blank=True)),
                ("is_borrowed", models.BooleanField(default=False)),
                ("added_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "activity",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="contests.activity",
                    ),
                ),
                (
                    "problem",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="items",
                        to="problems.problem",
                    ),
                ),
            ],
            options={
                "ordering": ("position",),
            },
        ),
        migrations.CreateModel(
            name="Handin",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(blank=True, max_length=64)),
                ("was_collected", models.BooleanField(default=False)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="handins",
                        to="contests.entry",
                    ),
                ),
                (
                    "submission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="judging.submission"
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="handins",
                        to="contests.item",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("language", models.CharField(max_length=20)),
                ("code", models.TextField()),
                ("saved_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="drafts",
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
        ),
        migrations.CreateModel(
            name="MadeAccount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "teacher",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("teacher", "Teacher"),
                            ("assistant", "Assistant"),
                            ("student", "Student"),
                        ],
                        default="student",
                        max_length=10,
                    ),
                ),
                (
                    "number",
                    models.CharField(blank=True, max_length=60, verbose_name="student number"),
                ),
                ("name", models.CharField(blank=True, max_length=150)),
                ("is_trusting", models.BooleanField(default=False)),
                (
                    "classroom",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="contests.classroom",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ("number", "name", "pk"),
            },
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("question", models.TextField(max_length=4000)),
                ("answer", models.TextField(max_length=4000)),
                (
                    "is_public",
                    models.BooleanField(default=False, verbose_name="show it to everyone"),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("answered_at", models.DateTimeField(null=True)),
                (
                    "activity",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="messages",
                        to="contests.activity",
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="contests.item",
                    ),
                ),
            ],
            options={
                "ordering": (
                    models.OrderBy(models.F("answered_at"), descending=True, nulls_first=True),
                    "pk",
                ),
            },
        ),
        migrations.CreateModel(
            name="Override",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("points", models.PositiveIntegerField(null=True)),
                ("out_of", models.PositiveSmallIntegerField(default=100)),
                ("given_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("comment", models.TextField(max_length=2000)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="overrides",
                        to="contests.entry",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="overrides",
                        to="contests.item",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Score",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("is_public", models.BooleanField()),
                ("is_official", models.BooleanField()),
                ("points", models.PositiveIntegerField()),
                ("tries", models.PositiveIntegerField()),
                ("pending", models.PositiveIntegerField()),
                ("solved_ms", models.PositiveBigIntegerField(null=True)),
                ("is_late", models.BooleanField()),
                ("is_overridden", models.BooleanField()),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scores",
                        to="contests.entry",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scores",
                        to="contests.item",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Standing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("user_id", models.BigIntegerField(default=0)),
                ("is_public", models.BooleanField()),
                ("is_official", models.BooleanField()),
                ("merit", models.PositiveIntegerField()),
                ("penalty", models.PositiveBigIntegerField()),
                ("last_minute", models.PositiveBigIntegerField()),
                ("points", models.PositiveIntegerField()),
                ("faults", models.PositiveIntegerField(default=0)),
                ("has_work", models.BooleanField()),
                ("is_late", models.BooleanField()),
                (
                    "activity",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="contests.activity",
                    ),
                ),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="standings",
                        to="contests.entry",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(fields=["user", "closes_at"], name="contests_en_user_id_88fab7_idx"),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("is_excused", True)), fields=["activity"], name="excused"
            ),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("is_stale", True)), fields=["activity"], name="stale"
            ),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(fields=("activity", "user"), name="one_entry"),
        ),
        migrations.AddConstraint(
            model_name="invitation",
            constraint=models.UniqueConstraint(fields=("user", "classroom"), name="invited_once"),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(fields=("activity", "problem"), name="set_once"),
        ),
        migrations.AddConstraint(
            model_name="handin",
            constraint=models.UniqueConstraint(fields=("item", "submission"), name="handed_once"),
        ),
        migrations.AddConstraint(
            model_name="draft",
            constraint=models.UniqueConstraint(fields=("entry", "item"), name="one_draft"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("user", "classroom"), name="one_member"),
        ),
        migrations.AddConstraint(
            model_name="override",
            constraint=models.UniqueConstraint(fields=("entry", "item"), name="one_own_mark"),
        ),
        migrations.AddIndex(
            model_name="score",
            index=models.Index(
                fields=["item", "is_public", "is_official", "solved_ms"],
                name="contests_sc_item_id_dc479e_idx",
            ),
        ),
        migrations.AddIndex(
            model_name="standing",
            index=models.Index(
                fields=[
                    "activity",
                    "is_public",
                    "is_official",
                    "-merit",
                    "penalty",
                    "last_minute",
                    "entry",
                ],
                name="board_order",
            ),
        ),
        migrations.AddIndex(
            model_name="standing",
            index=models.Index(
                fields=[
                    "activity",
                    "is_public",
                    "is_official",
                    "has_work",
                    "is_late",
                    "user_id",
                    "points",
                ],
                name="gradebook",
            ),
        ),
    ]
