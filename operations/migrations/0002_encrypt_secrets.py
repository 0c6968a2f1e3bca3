import hashlib
import zlib
from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet
from django.apps.registry import Apps
from django.conf import settings
from django.core.signing import b64_decode
from django.db import migrations

TEXT_FIELDS = {
    "remote.Site": ["encrypted_password", "encrypted_token"],
    "problems.LlmSettings": ["encrypted_api_key"],
}
# Session keys under which allauth stores an unconfirmed TOTP secret or OIDC tokens.
SECRET_SESSION_KEYS = (
    b'"mfa.totp.secret"',
    b'"socialaccount_sociallogin"',
    b'"account_login"',
    b'"id_token"',
)


def encrypt_text(plaintext: str) -> str:
    """A frozen copy of the format that this migration writes: `<key id>:<Fernet token>`."""
    if not plaintext:
        return ""
    digest = hashlib.sha256(settings.ENCRYPTION_KEY.encode()).digest()
    token = Fernet(urlsafe_b64encode(digest)).encrypt(plaintext.encode()).decode()
    return f"{hashlib.sha256(digest).hexdigest()[:12]}:{token}"


def encrypt_secrets(apps: Apps, schema_editor: object) -> None:
    for model_label, field_names in TEXT_FIELDS.items():
        for row in list(apps.get_model(model_label).objects.all()):
            for name in field_names:
                setattr(row, name, encrypt_text(getattr(row, name)))
            row.save(update_fields=field_names)
    for authenticator in list(apps.get_model("mfa.Authenticator").objects.all()):
        for key in authenticator.data.keys() & {"secret", "seed"}:
            authenticator.data[key] = encrypt_text(authenticator.data[key])
        authenticator.save(update_fields=["data"])


def read_session_payload(session_data: str) -> bytes:
    """Without checking the signature: during a restore, SECRET_KEY is not yet the backup's."""
    payload = session_data.partition(":")[0].encode()
    if payload.startswith(b"."):
        return zlib.decompress(b64_decode(payload[1:]))
    return b64_decode(payload)


def delete_sessions_with_secrets(apps: Apps, schema_editor: object) -> None:
    sessions = apps.get_model("sessions.Session").objects
    for pk, session_data in list(sessions.values_list("pk", "session_data")):
        payload = read_session_payload(session_data)
        if any(key in payload for key in SECRET_SESSION_KEYS):
            sessions.filter(pk=pk).delete()


class Migration(migrations.Migration):
    dependencies = [
        ("operations", "0001_initial"),
        ("mfa", "0003_authenticator_type_uniq"),
        ("problems", "0013_encrypted_api_key"),
        ("remote", "0002_encrypted_credentials"),
        ("sessions", "0001_initial"),
    ]

    operations = [
        migrations.RunPython(encrypt_secrets),
        migrations.RunPython(delete_sessions_with_secrets),
    ]
