"""Rename models and fields."""

from django.db import migrations

from common.db.migration_operations import BatchOperations


class Migration(migrations.Migration):
    dependencies = [
        ("operations", "0003_erase_plaintext"),
        ("problems", "0015_version_note_as_text"),
        ("remote", "0002_encrypted_credentials"),
    ]

    operations = [
        BatchOperations(
            operations=[
                migrations.RenameField(
                    model_name="installation",
                    old_name="tidied_at",
                    new_name="last_cleanup_at",
                ),
                migrations.RenameField(
                    model_name="auditentry",
                    old_name="address",
                    new_name="ip_address",
                ),
                migrations.RenameField(
                    model_name="auditentry",
                    old_name="status",
                    new_name="status_code",
                ),
            ],
        ),
    ]
