from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0004_workers"),
        ("problems", "0009_drop_the_zips_of_versions"),
    ]

    operations = [
        migrations.AddField(
            model_name="judgement",
            name="subtask_rows",
            field=models.JSONField(default=list),
        ),
        migrations.AlterField(
            model_name="judgement",
            name="verdict",
            field=models.CharField(
                blank=True,
                choices=[
                    ("AC", "Accepted"),
                    ("PAC", "Partly accepted"),
                    ("WA", "Wrong answer"),
                    ("PE", "Presentation error"),
                    ("TLE", "Time limit exceeded"),
                    ("MLE", "Memory limit exceeded"),
                    ("OLE", "Output limit exceeded"),
                    ("RE", "Runtime error"),
                    ("CE", "Compile error"),
                    ("IE", "Internal error"),
                ],
                max_length=3,
            ),
        ),
        migrations.AddIndex(
            model_name="judgement",
            index=models.Index(
                condition=models.Q(("claimable_at__isnull", False)),
                fields=["priority", "turn", "id"],
                name="queue",
            ),
        ),
        migrations.AddIndex(
            model_name="judgement",
            index=models.Index(condition=models.Q(("verdict", "IE")), fields=["id"], name="faults"),
        ),
    ]
