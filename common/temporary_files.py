"""Temporary files in `FILE_UPLOAD_TEMP_DIR`, since the system's directory may be in memory."""

import tempfile
from typing import IO

from django.conf import settings


def create_temporary_file() -> IO[bytes]:
    return tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)


def create_temporary_directory() -> "tempfile.TemporaryDirectory[str]":
    return tempfile.TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR)
