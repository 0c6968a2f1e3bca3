from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("contests", "0007_undelivered_passwords")]

    operations = [
        migrations.AddField(
            model_name="sharedattempt", name="is_copy", field=models.BooleanField(default=False)
        ),
    ]
