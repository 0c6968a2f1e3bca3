from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("contests", "0006_draft_revisions_and_late_work"),
    ]

    operations = [
        migrations.AddField(
            model_name="madeaccount",
            name="undelivered_password",
            field=models.CharField(blank=True, default="", max_length=128),
        ),
    ]
