from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("problems", "0014_optional_full_score")]

    operations = [
        migrations.AlterField(
            model_name="problemversion", name="note", field=models.TextField(blank=True)
        ),
    ]
