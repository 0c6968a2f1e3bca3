from typing import Any

from django.apps.registry import Apps
from django.db import migrations

TABLES = "remote_site, problems_llmsettings, mfa_authenticator, django_session"


def erase_old_row_versions(apps: Apps, schema_editor: Any) -> None:
    """Free pages and the write-ahead log still hold the values from before encryption."""
    with schema_editor.connection.cursor() as cursor:
        if schema_editor.connection.vendor == "sqlite":
            cursor.execute("VACUUM")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        else:
            cursor.execute(f"VACUUM FULL {TABLES}")


class Migration(migrations.Migration):
    atomic = False  # VACUUM cannot run in a transaction

    dependencies = [("operations", "0002_encrypt_secrets")]

    operations = [migrations.RunPython(erase_old_row_versions, migrations.RunPython.noop)]
