from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("judging", "0010_link_amendments")]

    operations = [
        migrations.RemoveIndex(model_name="solve", name="judging_sol_problem_5d613d_idx"),
        migrations.AddField(
            model_name="solve", name="is_listed", field=models.BooleanField(db_default=True)
        ),
        migrations.AddIndex(
            model_name="solve",
            index=models.Index(
                fields=["problem", "is_listed", "time_ms", "submission", "id"],
                name="fastest_solves",
            ),
        ),
    ]
