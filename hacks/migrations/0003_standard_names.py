"""Rename models and fields. The database updates its indexes and constraints by itself."""

from django.db import migrations, models

from common.db.migration_operations import BatchOperations


class Migration(migrations.Migration):
    dependencies = [
        ("contests", "0012_moved_models"),
        ("hacks", "0002_canonical_fingerprints"),
        ("judging", "0013_standard_names"),
        ("problems", "0016_standard_names"),
    ]

    operations = [
        BatchOperations(
            operations=[
                migrations.RemoveConstraint(
                    model_name="lock",
                    name="locked_once",
                ),
                migrations.RenameModel(
                    old_name="PracticeHacking",
                    new_name="PracticeHackSettings",
                ),
                migrations.RenameModel(
                    old_name="ContestHacking",
                    new_name="ContestHackSettings",
                ),
                migrations.RenameModel(
                    old_name="Lock",
                    new_name="ProblemLock",
                ),
                migrations.RenameField(
                    model_name="contesthacksettings",
                    old_name="is_during",
                    new_name="is_enabled_during_contest",
                ),
                migrations.RenameField(
                    model_name="contesthacksettings",
                    old_name="hours_after",
                    new_name="hours_after_contest",
                ),
                migrations.RenameField(
                    model_name="problemlock",
                    old_name="entry",
                    new_name="participation",
                ),
                migrations.RenameField(
                    model_name="problemlock",
                    old_name="item",
                    new_name="activity_problem",
                ),
                migrations.RenameField(
                    model_name="hack",
                    old_name="digest",
                    new_name="content_digest",
                ),
                migrations.RenameField(
                    model_name="hack",
                    old_name="generator",
                    new_name="generator_source",
                ),
                migrations.RenameField(
                    model_name="hack",
                    old_name="run",
                    new_name="step_submission",
                ),
                migrations.RenameField(
                    model_name="hack",
                    old_name="reason",
                    new_name="rejection_reason",
                ),
                migrations.RenameField(
                    model_name="hack",
                    old_name="fault",
                    new_name="internal_error",
                ),
                migrations.AddConstraint(
                    model_name="problemlock",
                    constraint=models.UniqueConstraint(
                        fields=("participation", "activity_problem"), name="locked_once"
                    ),
                ),
            ],
        ),
    ]
