"""Store a hack's input and answer."""

import hashlib
import uuid
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from judging.engine.excerpts import make_excerpt

HackFieldUpdates = dict[str, Any]  # new values, by `Hack` field name


def store_file(content: bytes) -> str:
    return default_storage.save(f"hacks/{uuid.uuid4()}", ContentFile(content))


def store_input(content: bytes) -> HackFieldUpdates:
    digest = hashlib.sha256(content).hexdigest()
    return {
        "input": store_file(content),
        "input_digest": digest,
        "input_excerpt": make_excerpt(content),
    }
