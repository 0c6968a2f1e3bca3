"""Rename models and fields."""

from django.db import migrations

from common.db.migration_operations import BatchOperations


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0013_standard_names"),
        ("operations", "0003_erase_plaintext"),
        ("problems", "0016_standard_names"),
        ("remote", "0002_encrypted_credentials"),
    ]

    operations = [
        BatchOperations(
            operations=[
                migrations.RenameModel(
                    old_name="Site",
                    new_name="RemoteSite",
                ),
                migrations.RenameModel(
                    old_name="Link",
                    new_name="RemoteProblem",
                ),
                migrations.RenameModel(
                    old_name="Dispatch",
                    new_name="RemoteSubmission",
                ),
                migrations.RenameField(
                    model_name="remotesite",
                    old_name="address",
                    new_name="base_url",
                ),
                migrations.RenameField(
                    model_name="remotesite",
                    old_name="failures",
                    new_name="failure_count",
                ),
                migrations.RenameField(
                    model_name="remotesite",
                    old_name="fault",
                    new_name="last_error",
                ),
                migrations.RenameField(
                    model_name="remoteproblem",
                    old_name="far_id",
                    new_name="remote_id",
                ),
                migrations.RenameField(
                    model_name="remotesubmission",
                    old_name="far_id",
                    new_name="remote_id",
                ),
            ],
        ),
    ]
