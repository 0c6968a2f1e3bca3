from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("judging", "0011_listed_solves")]

    operations = [
        migrations.AddField(
            model_name="judgement", name="compiled_at", field=models.DateTimeField(null=True)
        ),
    ]
