"""Encrypts session data, where allauth keeps OIDC tokens and unconfirmed TOTP secrets."""

import json
from contextlib import suppress
from typing import Any

from django.core.signing import JSONSerializer

from common.encryption import DecryptionError, decrypt_text, encrypt_text

CIPHERTEXT_KEY = "ciphertext"
# Django's own entries stay readable, so that a change of key signs nobody out.
PLAINTEXT_KEYS = {"_auth_user_id", "_auth_user_backend", "_auth_user_hash", "_session_expiry"}


class EncryptingSerializer(JSONSerializer):
    def dumps(self, obj: Any) -> bytes:
        entries = {key: obj[key] for key in obj.keys() & PLAINTEXT_KEYS}
        if private_entries := {key: obj[key] for key in obj.keys() - PLAINTEXT_KEYS}:
            entries[CIPHERTEXT_KEY] = encrypt_text(json.dumps(private_entries))
        return super().dumps(entries)

    def loads(self, data: bytes) -> Any:
        entries = super().loads(data)
        if ciphertext := entries.pop(CIPHERTEXT_KEY, None):
            with suppress(DecryptionError):  # transient state: the user repeats that step
                entries |= json.loads(decrypt_text(ciphertext))
        return entries
