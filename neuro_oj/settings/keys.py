"""The secret key and the encryption key. Each comes from a variable, or else from a key file."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from common.environment import DATA_DIR, get_env_string

SECRET_KEY_PATH = DATA_DIR / "secret_key"
ENCRYPTION_KEY_PATH = DATA_DIR / "encryption_key"
MIN_ENCRYPTION_KEY_LENGTH = 32


def load_secret_key() -> str:
    return get_env_string("NOJ_SECRET_KEY") or _read_or_create_key_file(SECRET_KEY_PATH)


def load_encryption_key() -> str:
    """Return NOJ_ENCRYPTION_KEY, or else the key in the key file, which is created if missing.

    The key is independent of SECRET_KEY, because backups of earlier versions contain SECRET_KEY.
    """
    configured_key = get_env_string("NOJ_ENCRYPTION_KEY")
    key = configured_key or _read_or_create_key_file(ENCRYPTION_KEY_PATH)
    if len(key) < MIN_ENCRYPTION_KEY_LENGTH or len(key.replace(",", " ").split()) > 1:
        source = "NOJ_ENCRYPTION_KEY" if configured_key else ENCRYPTION_KEY_PATH
        raise SystemExit(
            f"{source} must be at least {MIN_ENCRYPTION_KEY_LENGTH} random characters,"
            " without spaces or commas."
        )
    return key


def replace_key_file(path: Path, key: str) -> None:
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as file:
        file.write(key)
    Path(file.name).replace(path)


def _read_or_create_key_file(path: Path) -> str:
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Linking is atomic, so processes that start at the same time all read the same key.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as file, suppress(FileExistsError):
            file.write(secrets.token_urlsafe(50))
            file.flush()
            os.fsync(file.fileno())
            path.hardlink_to(file.name)
    return path.read_text().strip()
