"""Rename models and fields. The database updates its indexes and constraints by itself."""

from django.db import migrations, models

from common.db.migration_operations import BatchOperations


class Migration(migrations.Migration):
    dependencies = [
        ("discussion", "0002_render_markdown_again"),
        ("problems", "0016_standard_names"),
    ]

    operations = [
        BatchOperations(
            operations=[
                migrations.RemoveIndex(
                    model_name="post",
                    name="threads",
                ),
                migrations.RenameModel(
                    old_name="Lock",
                    new_name="DiscussionLock",
                ),
                migrations.RenameField(
                    model_name="post",
                    old_name="active_at",
                    new_name="last_activity_at",
                ),
                migrations.RenameField(
                    model_name="post",
                    old_name="hidden_for",
                    new_name="hidden_reason",
                ),
                migrations.RenameField(
                    model_name="post",
                    old_name="veiled_html",
                    new_name="redacted_html",
                ),
                migrations.RenameField(
                    model_name="mute",
                    old_name="until",
                    new_name="expires_at",
                ),
                migrations.RenameField(
                    model_name="editorial",
                    old_name="has_changes",
                    new_name="has_unpublished_changes",
                ),
                migrations.AddIndex(
                    model_name="post",
                    index=models.Index(
                        fields=["problem", "thread", "-is_pinned", "-last_activity_at"],
                        name="threads",
                    ),
                ),
            ],
        ),
    ]
