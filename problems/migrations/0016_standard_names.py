"""Rename models and fields."""

from django.db import migrations

from common.db.migration_operations import BatchOperations


class Migration(migrations.Migration):
    dependencies = [
        ("contests", "0010_rebuild_boolean_indexes"),
        ("discussion", "0002_render_markdown_again"),
        ("hacks", "0002_canonical_fingerprints"),
        ("judging", "0012_judgement_compiled_at"),
        ("objective", "0007_convert_question_html"),
        ("operations", "0003_erase_plaintext"),
        ("problems", "0015_version_note_as_text"),
        ("remote", "0002_encrypted_credentials"),
    ]

    operations = [
        BatchOperations(
            operations=[
                migrations.RenameModel(
                    old_name="Evaluation",
                    new_name="EvaluationSettings",
                ),
                migrations.RenameModel(
                    old_name="Picture",
                    new_name="StatementImage",
                ),
                migrations.RenameModel(
                    old_name="Pack",
                    new_name="FilePack",
                ),
                migrations.RenameField(
                    model_name="bundlelimits",
                    old_name="student_problems",
                    new_name="max_student_problems",
                ),
                migrations.RenameField(
                    model_name="bundlelimits",
                    old_name="student_storage_mb",
                    new_name="max_student_storage_mb",
                ),
                migrations.RenameField(
                    model_name="problemversion",
                    old_name="outline",
                    new_name="test_summary",
                ),
                migrations.RenameField(
                    model_name="problemversion",
                    old_name="facts",
                    new_name="field_snapshot",
                ),
            ],
        ),
    ]
