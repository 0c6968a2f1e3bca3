from contextlib import suppress

from django.conf import settings

from common.encryption import (
    DecryptionError,
    decrypt_text,
    encrypt_text,
    get_current_key_id,
    get_key_id,
)
from operations.selectors.secrets import StoredSecret, iter_stored_secrets


def reencrypt_secrets() -> None:
    """Re-encrypt with the current key each value that NOJ_OLD_ENCRYPTION_KEYS can decrypt."""
    if not settings.OLD_ENCRYPTION_KEYS:
        return
    for secret in iter_stored_secrets():
        if get_key_id(secret.text) != get_current_key_id():
            with suppress(DecryptionError):
                update_secret(secret, encrypt_text(decrypt_text(secret.text)))


def update_secret(secret: StoredSecret, text: str) -> None:
    """Store `text` with a conditional UPDATE, so that no concurrent change is overwritten."""
    field_name, json_key = secret.location.field_name, secret.location.json_key
    new_value = secret.field_value | {json_key: text} if json_key else text
    row = secret.model._base_manager.filter(pk=secret.pk, **{field_name: secret.field_value})
    row.update(**{field_name: new_value})
