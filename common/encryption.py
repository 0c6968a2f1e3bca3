"""Authenticated encryption of stored secrets, with a key that is not in the database.

A ciphertext is `<key id>:<Fernet token>`. The key id is a digest that names the key in errors.
"""

import hashlib
from base64 import urlsafe_b64encode
from functools import cache
from typing import NamedTuple

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

KEY_ID_LENGTH = 12


class DecryptionError(Exception):
    """No configured key decrypts the value."""

    def __init__(self, key_id: str) -> None:
        message = _(
            "A stored secret cannot be decrypted: it needs the encryption key with ID "
            "%(key_id)s, and this server's key has ID %(current_id)s. An administrator must set "
            "NOJ_ENCRYPTION_KEY or NOJ_OLD_ENCRYPTION_KEYS to the original key, or replace the "
            "secret."
        )
        super().__init__(message % {"key_id": key_id, "current_id": get_current_key_id()})


class Cipher(NamedTuple):
    key_id: str
    fernet: Fernet


@cache
def _build_cipher(key: str) -> Cipher:
    """`key` is long and random, so a fast hash is enough to derive the 32 bytes."""
    digest = hashlib.sha256(key.encode()).digest()
    key_id = hashlib.sha256(digest).hexdigest()[:KEY_ID_LENGTH]
    return Cipher(key_id, Fernet(urlsafe_b64encode(digest)))


def get_current_key_id() -> str:
    return _build_cipher(settings.ENCRYPTION_KEY).key_id


def get_key_id(ciphertext: str) -> str:
    return ciphertext[:KEY_ID_LENGTH] if ciphertext[KEY_ID_LENGTH:].startswith(":") else "?"


def encrypt_text(plaintext: str) -> str:
    """Return the ciphertext of `plaintext`.

    An empty string stays empty, so that "no secret" can be read without the key.
    """
    if not plaintext:
        return ""
    key_id, fernet = _build_cipher(settings.ENCRYPTION_KEY)
    return f"{key_id}:{fernet.encrypt(plaintext.encode()).decode()}"


def decrypt_text(ciphertext: str) -> str:
    if not ciphertext:
        return ""
    fernets = dict(map(_build_cipher, (settings.ENCRYPTION_KEY, *settings.OLD_ENCRYPTION_KEYS)))
    key_id = get_key_id(ciphertext)
    try:
        return fernets[key_id].decrypt(ciphertext.partition(":")[2].encode()).decode()
    except (KeyError, InvalidToken):
        raise DecryptionError(key_id) from None


def build_plaintext_property(field_name: str) -> property:
    """A model property that reads and writes the ciphertext in `field_name`.

    Only reading the property decrypts, so a row loads and saves unchanged with the wrong key.
    """
    return property(
        lambda instance: decrypt_text(getattr(instance, field_name)),
        lambda instance, plaintext: setattr(instance, field_name, encrypt_text(plaintext)),
    )


class DecryptionErrorMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, DecryptionError):
            return None
        context = {"title": _("Encryption key missing"), "text": str(exception)}
        return render(request, "error.html", context, status=503)
