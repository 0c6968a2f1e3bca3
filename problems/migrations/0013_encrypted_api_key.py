from django.db import migrations, models


class Migration(migrations.Migration):
    """operations.0002_encrypt_secrets encrypts the value."""

    dependencies = [("problems", "0012_languages_and_number_counter")]

    operations = [
        migrations.RenameField("llmsettings", "api_key", "encrypted_api_key"),
        migrations.AlterField(
            "llmsettings", "encrypted_api_key", models.TextField(blank=True, editable=False)
        ),
    ]
