"""Rename models and fields."""

from django.db import migrations

from common.db.migration_operations import BatchOperations


class Migration(migrations.Migration):
    dependencies = [
        ("contests", "0012_moved_models"),
        ("ratings", "0001_initial"),
    ]

    operations = [
        BatchOperations(
            operations=[
                migrations.RenameModel(
                    old_name="Change",
                    new_name="RatingChange",
                ),
                migrations.RenameModel(
                    old_name="Ledger",
                    new_name="RatingUpdateState",
                ),
                migrations.RenameField(
                    model_name="ratingchange",
                    old_name="place",
                    new_name="rank",
                ),
                migrations.RenameField(
                    model_name="ratingchange",
                    old_name="before",
                    new_name="old_rating",
                ),
                migrations.RenameField(
                    model_name="ratingchange",
                    old_name="after",
                    new_name="new_rating",
                ),
                migrations.RenameField(
                    model_name="rating",
                    old_name="contests",
                    new_name="contest_count",
                ),
            ],
        ),
    ]
