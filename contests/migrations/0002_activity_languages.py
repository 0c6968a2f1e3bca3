from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("contests", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="activity",
            name="allowed_languages",
            field=models.JSONField(blank=True, default=list, verbose_name="allowed languages"),
        ),
        migrations.AddField(
            model_name="activity",
            name="default_language",
            field=models.CharField(
                blank=True, default="", max_length=20, verbose_name="default language"
            ),
        ),
    ]
