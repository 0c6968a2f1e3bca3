"""Writes the marker files that `operations.selectors.storage` describes."""

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from operations.models import Installation
from operations.selectors.storage import (
    MARKER_DIRECTORY,
    build_marker_names,
    get_storage_error,
    has_only_foreign_files,
)

UNKNOWN_DATABASE_MARKER = "earlier"  # stands for a database that stored files but no marker


def write_storage_markers(*, force: bool) -> None:
    """Write this database's marker files to the storage.

    Without `force`, an existing installation does not claim a storage that lacks its marker.
    """
    existing_installation = Installation.objects.first()
    if existing_installation and not force and get_storage_error():
        return
    if not existing_installation and has_only_foreign_files():
        _write_marker(UNKNOWN_DATABASE_MARKER)
    installation = existing_installation or Installation()
    for name in build_marker_names(installation):
        _write_marker(name)
    if not existing_installation:
        installation.save()


def _write_marker(name: str) -> None:
    if not default_storage.exists(path := f"{MARKER_DIRECTORY}/{name}"):
        default_storage.save(path, ContentFile(b""))
