from django.db import migrations, models


class Migration(migrations.Migration):
    """operations.0002_encrypt_secrets encrypts the values."""

    dependencies = [("remote", "0001_initial")]

    operations = [
        migrations.RenameField("site", "password", "encrypted_password"),
        migrations.RenameField("site", "token", "encrypted_token"),
        migrations.AlterField("site", "encrypted_password", models.TextField(editable=False)),
    ]
