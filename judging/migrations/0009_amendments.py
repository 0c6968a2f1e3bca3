import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("judging", "0008_covering_indexes")]

    operations = [
        migrations.AlterField(
            model_name="rejudge",
            name="state",
            field=models.CharField(
                choices=[
                    ("starting", "Starting"),
                    ("open", "Open"),
                    ("applying", "Applying"),
                    ("applied", "Applied"),
                    ("cancelled", "Cancelled"),
                ],
                default="open",
                max_length=10,
                verbose_name="state",
            ),
        ),
        migrations.AddField(
            model_name="judgement",
            name="amendment",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="judging.judgement",
            ),
        ),
    ]
