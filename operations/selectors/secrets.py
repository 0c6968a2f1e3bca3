"""The inventory of encrypted values in the database, for migration, key rotation and checks."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.apps import apps as installed_apps
from django.apps.registry import Apps
from django.utils.translation import gettext as _

from common.encryption import DecryptionError, decrypt_text, get_current_key_id, get_key_id


class SecretLocation(NamedTuple):
    model_label: str
    field_name: str
    json_key: str = ""  # set if the field holds a JSON object


SECRET_LOCATIONS = (
    SecretLocation("remote.RemoteSite", "encrypted_password"),
    SecretLocation("remote.RemoteSite", "encrypted_token"),
    SecretLocation("problems.LlmSettings", "encrypted_api_key"),
    SecretLocation("mfa.Authenticator", "data", "secret"),
    SecretLocation("mfa.Authenticator", "data", "seed"),
)


class StoredSecret(NamedTuple):
    model: Any
    location: SecretLocation
    pk: int
    field_value: Any

    @property
    def text(self) -> str:
        json_key = self.location.json_key
        return str(self.field_value.get(json_key, "") if json_key else self.field_value)


def iter_stored_secrets(apps: Apps = installed_apps) -> Iterator[StoredSecret]:
    for location in SECRET_LOCATIONS:
        model = apps.get_model(location.model_label)
        for pk, field_value in list(model._base_manager.values_list("pk", location.field_name)):
            if (secret := StoredSecret(model, location, pk, field_value)).text:
                yield secret


def get_encryption_error() -> str:
    """Describe the stored secrets that this process cannot decrypt, or return ""."""
    counts: Counter[str] = Counter()
    for secret in iter_stored_secrets():
        try:
            decrypt_text(secret.text)
        except DecryptionError:
            counts[get_key_id(secret.text)] += 1
    if not counts:
        return ""
    message = _(
        "Stored secrets that cannot be decrypted: %(count)s. They need the encryption key with ID "
        "%(key_ids)s, and this server's key has ID %(current_id)s. They are kept unchanged. Set "
        "NOJ_ENCRYPTION_KEY or NOJ_OLD_ENCRYPTION_KEYS to the original key and restart. If it is "
        "lost, enter remote passwords and the LLM key again, and run `noj removetwofactor NAME`."
    )
    return message % {
        "count": counts.total(),
        "key_ids": ", ".join(sorted(counts)),
        "current_id": get_current_key_id(),
    }
