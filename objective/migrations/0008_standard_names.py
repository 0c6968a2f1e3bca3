"""Rename models and fields."""

from django.db import migrations

from common.db.migration_operations import BatchOperations


class Migration(migrations.Migration):
    dependencies = [
        ("contests", "0010_rebuild_boolean_indexes"),
        ("objective", "0007_convert_question_html"),
        ("problems", "0016_standard_names"),
    ]

    operations = [
        BatchOperations(
            operations=[
                migrations.RenameModel(
                    old_name="Setup",
                    new_name="PaperSettings",
                ),
                migrations.RenameModel(
                    old_name="Edition",
                    new_name="PaperVersion",
                ),
                migrations.RenameModel(
                    old_name="Override",
                    new_name="ScoreOverride",
                ),
                migrations.RenameModel(
                    old_name="Change",
                    new_name="PaperChange",
                ),
                migrations.RenameField(
                    model_name="papersettings",
                    old_name="reveal",
                    new_name="key_release",
                ),
                migrations.RenameField(
                    model_name="papersettings",
                    old_name="reveal_at",
                    new_name="key_release_at",
                ),
                migrations.RenameField(
                    model_name="paperversion",
                    old_name="wordings",
                    new_name="question_snapshots",
                ),
                migrations.RenameField(
                    model_name="paperversion",
                    old_name="rules",
                    new_name="scoring_rules",
                ),
                migrations.RenameField(
                    model_name="attempt",
                    old_name="edition",
                    new_name="version",
                ),
                migrations.RenameField(
                    model_name="attempt",
                    old_name="strays",
                    new_name="invalid_answers",
                ),
                migrations.RenameField(
                    model_name="attempt",
                    old_name="saw_key",
                    new_name="has_seen_key",
                ),
                migrations.RenameField(
                    model_name="attempt",
                    old_name="was_collected",
                    new_name="is_auto_submitted",
                ),
                migrations.RenameField(
                    model_name="paperchange",
                    old_name="moves",
                    new_name="score_changes",
                ),
            ],
        ),
    ]
