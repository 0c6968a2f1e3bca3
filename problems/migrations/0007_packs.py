import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("problems", "0006_editors_and_pictures")]

    operations = [
        migrations.CreateModel(
            name="Pack",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("file", models.FileField(upload_to="")),
                ("size", models.PositiveBigIntegerField()),
                ("digest", models.CharField(max_length=64)),
                (
                    "problem",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="packs",
                        to="problems.problem",
                    ),
                ),
            ],
        ),
        migrations.AddField("problemversion", "number", models.PositiveIntegerField(default=1)),
        migrations.AddField("problemversion", "note", models.CharField(blank=True, max_length=200)),
        migrations.AddField("problemversion", "outline", models.JSONField(default=dict)),
        migrations.AddField("problemversion", "facts", models.JSONField(default=dict)),
        migrations.AddField("problemversion", "file_rows", models.JSONField(default=dict)),
        migrations.AddField("problemversion", "plan_data", models.JSONField(null=True)),
    ]
