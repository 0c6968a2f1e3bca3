"""Update labels and help texts, and the names or columns of indexes and constraints."""

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

from common.db.migration_operations import BatchOperations


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "__first__"),
        ("contests", "0012_moved_models"),
        ("courses", "0002_constraints_and_labels"),
        ("judging", "0015_constraints_and_labels"),
        ("problems", "0017_constraints_and_labels"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="activityproblem",
            name="set_once",
        ),
        migrations.RemoveConstraint(
            model_name="activitysubmission",
            name="handed_once",
        ),
        migrations.RemoveConstraint(
            model_name="draft",
            name="one_draft",
        ),
        migrations.RemoveConstraint(
            model_name="gradeoverride",
            name="one_own_mark",
        ),
        migrations.RemoveConstraint(
            model_name="participation",
            name="one_entry",
        ),
        migrations.RenameIndex(
            model_name="draft",
            new_name="unprocessed_drafts",
            old_name="uncollected_drafts",
        ),
        migrations.RenameIndex(
            model_name="participation",
            new_name="contests_pa_user_id_330079_idx",
            old_name="contests_en_user_id_88fab7_idx",
        ),
        migrations.RenameIndex(
            model_name="participation",
            new_name="excused_participations",
            old_name="excused",
        ),
        migrations.RenameIndex(
            model_name="problemscore",
            new_name="contests_pr_activit_660187_idx",
            old_name="contests_sc_item_id_dc479e_idx",
        ),
        migrations.RenameIndex(
            model_name="standing",
            new_name="scoreboard_order",
            old_name="board_order",
        ),
        migrations.AddConstraint(
            model_name="activityproblem",
            constraint=models.UniqueConstraint(
                fields=("activity", "problem"), name="unique_activity_problem"
            ),
        ),
        migrations.AddConstraint(
            model_name="activitysubmission",
            constraint=models.UniqueConstraint(
                fields=("activity_problem", "submission"), name="unique_activity_submission"
            ),
        ),
        migrations.AddConstraint(
            model_name="draft",
            constraint=models.UniqueConstraint(
                fields=("participation", "activity_problem"), name="unique_draft"
            ),
        ),
        migrations.AddConstraint(
            model_name="gradeoverride",
            constraint=models.UniqueConstraint(
                fields=("participation", "activity_problem"), name="unique_grade_override"
            ),
        ),
        migrations.AddConstraint(
            model_name="participation",
            constraint=models.UniqueConstraint(
                fields=("activity", "user"), name="unique_participation"
            ),
        ),
        BatchOperations(
            operations=[
                migrations.AlterModelOptions(
                    name="activity",
                    options={
                        "ordering": ("ends_at", "pk"),
                        "verbose_name": "activity",
                        "verbose_name_plural": "activities",
                    },
                ),
                migrations.AlterField(
                    model_name="activity",
                    name="access_code",
                    field=models.CharField(
                        blank=True,
                        help_text="If set, participants must enter it to register.",
                        max_length=60,
                        verbose_name="access code",
                    ),
                ),
                migrations.AlterField(
                    model_name="activity",
                    name="allowed_networks",
                    field=models.TextField(
                        blank=True,
                        help_text="One address or range per line, such as 10.1.2.0/24. Leave empty to allow all.",
                        max_length=5000,
                        verbose_name="allowed IP addresses",
                    ),
                ),
                migrations.AlterField(
                    model_name="activity",
                    name="course",
                    field=models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="activities",
                        to="courses.course",
                        verbose_name="course",
                    ),
                ),
                migrations.AlterField(
                    model_name="activity",
                    name="duration_minutes",
                    field=models.PositiveIntegerField(
                        blank=True,
                        help_text="Each participant's timer runs from their own start, until the end time at the latest.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(43200),
                        ],
                        verbose_name="time limit (minutes)",
                    ),
                ),
                migrations.AlterField(
                    model_name="activity",
                    name="ends_at",
                    field=models.DateTimeField(verbose_name="end time"),
                ),
                migrations.AlterField(
                    model_name="activity",
                    name="freeze_at",
                    field=models.DateTimeField(
                        blank=True,
                        help_text="The scoreboard stays frozen until you unfreeze it.",
                        null=True,
                        verbose_name="scoreboard freeze time",
                    ),
                ),
                migrations.AlterField(
                    model_name="activity",
                    name="instructions",
                    field=models.TextField(
                        blank=True,
                        help_text="Markdown is supported.",
                        max_length=20000,
                        verbose_name="instructions",
                    ),
                ),
                migrations.AlterField(
                    model_name="activity",
                    name="is_released_manually",
                    field=models.BooleanField(
                        default=False,
                        help_text="Otherwise, results are released when the last participant's time ends.",
                        verbose_name="release results manually",
                    ),
                ),
                migrations.AlterField(
                    model_name="activity",
                    name="late_days",
                    field=models.PositiveSmallIntegerField(
                        default=0,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(365),
                        ],
                        verbose_name="late submission period (days)",
                    ),
                ),
                migrations.AlterField(
                    model_name="activity",
                    name="late_penalty_percent",
                    field=models.PositiveSmallIntegerField(
                        default=10,
                        help_text="Deducted from the points earned, for each full or partial day.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="late penalty (% per day)",
                    ),
                ),
                migrations.AlterField(
                    model_name="activity",
                    name="max_paper_attempts",
                    field=models.PositiveSmallIntegerField(
                        default=1,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="allowed attempts per paper",
                    ),
                ),
                migrations.AlterField(
                    model_name="activity",
                    name="scoring_rule",
                    field=models.CharField(
                        choices=[
                            ("best", "Best attempt counts"),
                            ("last", "Last attempt counts"),
                            ("ioi", "IOI: best score for each subtask"),
                            ("icpc", "ICPC: problems solved, then penalty time"),
                        ],
                        default="best",
                        max_length=4,
                        verbose_name="scoring rule",
                    ),
                ),
                migrations.AlterField(
                    model_name="activity",
                    name="shows_verdicts",
                    field=models.BooleanField(
                        default=True, verbose_name="show verdicts immediately"
                    ),
                ),
                migrations.AlterField(
                    model_name="activity",
                    name="starts_at",
                    field=models.DateTimeField(verbose_name="start time"),
                ),
                migrations.AlterField(
                    model_name="activity",
                    name="time_zone",
                    field=models.CharField(
                        default=django.utils.timezone.get_current_timezone_name,
                        help_text="Each late day ends at the due time in this time zone.",
                        max_length=64,
                        verbose_name="time zone for late days",
                    ),
                ),
                migrations.AlterField(
                    model_name="activityproblem",
                    name="activity",
                    field=models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="activity_problems",
                        to="contests.activity",
                    ),
                ),
                migrations.AlterField(
                    model_name="activityproblem",
                    name="problem",
                    field=models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="activity_problems",
                        to="problems.problem",
                    ),
                ),
                migrations.AlterField(
                    model_name="activitysubmission",
                    name="activity_problem",
                    field=models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="activity_submissions",
                        to="contests.activityproblem",
                    ),
                ),
                migrations.AlterField(
                    model_name="activitysubmission",
                    name="participation",
                    field=models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="activity_submissions",
                        to="contests.participation",
                    ),
                ),
                migrations.AlterField(
                    model_name="activitysubmission",
                    name="submission",
                    field=models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="activity_submissions",
                        to="judging.submission",
                    ),
                ),
                migrations.AlterField(
                    model_name="clarification",
                    name="activity",
                    field=models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="clarifications",
                        to="contests.activity",
                    ),
                ),
                migrations.AlterField(
                    model_name="clarification",
                    name="is_public",
                    field=models.BooleanField(
                        default=False, verbose_name="visible to all participants"
                    ),
                ),
                migrations.AlterField(
                    model_name="gradeoverride",
                    name="activity_problem",
                    field=models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="grade_overrides",
                        to="contests.activityproblem",
                    ),
                ),
                migrations.AlterField(
                    model_name="gradeoverride",
                    name="participation",
                    field=models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="grade_overrides",
                        to="contests.participation",
                    ),
                ),
                migrations.AlterField(
                    model_name="participation",
                    name="activity",
                    field=models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="participations",
                        to="contests.activity",
                    ),
                ),
                migrations.AlterField(
                    model_name="participation",
                    name="extended_deadline",
                    field=models.DateTimeField(
                        blank=True, null=True, verbose_name="extended deadline"
                    ),
                ),
                migrations.AlterField(
                    model_name="participation",
                    name="is_excused",
                    field=models.BooleanField(
                        default=False, verbose_name="excused (not counted in the total)"
                    ),
                ),
                migrations.AlterField(
                    model_name="participation",
                    name="user",
                    field=models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="participations",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
    ]
