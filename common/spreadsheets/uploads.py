"""Stores an uploaded table between its preview and its import."""

import time
import uuid
from contextlib import suppress
from typing import IO

from django.core import signing
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from common.spreadsheets.readers import MAX_SPREADSHEET_MB

UPLOAD_DIRECTORY = "table-uploads"
MAX_AGE_S = 6 * 3600


def store_upload(file: IO[bytes], scope: str) -> str:
    """Return a token that is valid only with the same `scope`."""
    delete_expired_uploads()
    name = f"{UPLOAD_DIRECTORY}/{int(time.time())}-{uuid.uuid4()}"
    content = ContentFile(file.read(MAX_SPREADSHEET_MB * 2**20 + 1))
    return _get_signer(scope).sign(default_storage.save(name, content))


def read_upload(token: str, scope: str) -> bytes | None:
    """Return None if `token` is invalid or expired, or its upload was deleted."""
    try:
        with default_storage.open(_get_signer(scope).unsign(token, MAX_AGE_S)) as file:
            return bytes(file.read())
    except (signing.BadSignature, FileNotFoundError):
        return None


def delete_upload(token: str, scope: str) -> None:
    default_storage.delete(_get_signer(scope).unsign(token))


def delete_expired_uploads() -> None:
    with suppress(FileNotFoundError):  # nothing was ever uploaded
        for name in default_storage.listdir(UPLOAD_DIRECTORY)[1]:
            created_at = name.partition("-")[0]
            if created_at.isdecimal() and int(created_at) < time.time() - MAX_AGE_S:
                default_storage.delete(f"{UPLOAD_DIRECTORY}/{name}")


def _get_signer(scope: str) -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=f"{UPLOAD_DIRECTORY}:{scope}")
