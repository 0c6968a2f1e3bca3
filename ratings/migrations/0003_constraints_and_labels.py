"""Update labels and help texts, and the names or columns of indexes and constraints."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "__first__"),
        ("contests", "0013_constraints_and_labels"),
        ("ratings", "0002_standard_names"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="ratingchange",
            name="rated_once",
        ),
        migrations.AddConstraint(
            model_name="ratingchange",
            constraint=models.UniqueConstraint(
                fields=("activity", "user"), name="unique_rating_change"
            ),
        ),
    ]
