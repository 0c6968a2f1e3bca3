"""Which database owns the storage, and which stored files are unused.

Each database writes an empty marker file to its storage. A machine that cannot see the marker has
the wrong storage. A storage with another database's marker is shared, so no file counts as unused.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import Any

from django.apps import apps
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import connection
from django.db.models import FileField
from django.utils import timezone
from django.utils.translation import gettext as _

from operations.exceptions import OperationError
from operations.models import Installation

from .schema import require_current_schema

MARKER_DIRECTORY = "sites"
GRACE_PERIOD = timedelta(days=1)  # a file is stored before the row that refers to it
# The site stores every file in a directory, under a name that starts with a UUID.
GENERATED_FILE_NAME = re.compile(r"[^/]+/(.*/)?[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}[^/]*")


def get_storage_error() -> str:
    marker = f"{MARKER_DIRECTORY}/{Installation.objects.first()}"
    try:
        if default_storage.exists(marker):
            return ""
    except Exception as error:  # each storage backend has its own exception types
        return _("The storage cannot be reached: %(error)s") % {"error": error}
    return _(
        "This is not the site's storage: the marker file %(marker)s is missing."
        " Set the same NOJ_S3_ variables on every machine."
    ) % {"marker": marker}


def get_referenced_file_names(models: Iterable[type[Any]]) -> set[str]:
    return {
        name
        for model in models
        for field in model._meta.local_concrete_fields
        if isinstance(field, FileField)
        for name in model._base_manager.filter(**{f"{field.name}__gt": ""})
        .order_by()
        .values_list(field.name, flat=True)
    }


def list_unused_files() -> list[str]:
    """Search only the directories that rows refer to, since a bucket may have other uses."""
    require_current_schema()  # a newer schema may have file fields that this version lacks
    _require_exclusive_storage()
    referenced_names = get_referenced_file_names(apps.get_models())
    directories = {name.partition("/")[0] for name in referenced_names if "/" in name}
    candidates = {
        name
        for directory in directories
        for name in _iter_generated_files(f"{directory}/")
        if name not in referenced_names and _is_past_grace_period(name)
    }
    # Query again, because rows may have been added during a long scan.
    return sorted(candidates - get_referenced_file_names(apps.get_models()))


def build_marker_names(installation: Installation) -> set[str]:
    """Return the names of the marker files that identify this database in the storage.

    A copied database has the same UUID, so a second marker identifies its location.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT system_identifier, oid FROM pg_control_system(), pg_database"
                " WHERE datname = current_database()"
            )
            location = cursor.fetchone()
    # A local storage directory is copied together with the database.
    elif isinstance(default_storage, FileSystemStorage):
        return {str(installation)}
    else:
        location = connection.settings_dict["NAME"]
    digest = hashlib.sha256(str(location).encode()).hexdigest()[:12]
    return {str(installation), f"{installation}-at-{digest}"}


def has_only_foreign_files() -> bool:
    """Return whether the storage has files and no marker, while this database refers to no file."""
    if get_referenced_file_names(apps.get_models()) or _get_marker_names(""):
        return False
    return any(_iter_generated_files(""))


def _require_exclusive_storage() -> None:
    if error := get_storage_error():
        raise OperationError(error)
    own_markers = build_marker_names(Installation.objects.get())
    if other_markers := sorted(_get_marker_names("") - own_markers):
        raise OperationError(
            "Another database has used this storage, so no file is deleted. If that database no"
            f" longer exists, delete from {MARKER_DIRECTORY}/ in the storage:"
            f" {', '.join(other_markers)}."
        )


def _get_marker_names(directory: str) -> set[str]:
    return set(_list_directory(directory + MARKER_DIRECTORY)[1])


def _iter_generated_files(directory: str) -> Iterator[str]:
    """Skip any directory that has markers: it is another site's storage, nested in this one."""
    subdirectories, file_names = _list_directory(directory)
    if not (MARKER_DIRECTORY in subdirectories and _get_marker_names(directory)):
        yield from filter(GENERATED_FILE_NAME.fullmatch, (directory + name for name in file_names))
        for name in subdirectories:
            yield from _iter_generated_files(f"{directory}{name}/")


def _list_directory(directory: str) -> tuple[list[str], list[str]]:
    try:
        return default_storage.listdir(directory)
    except (FileNotFoundError, PermissionError):  # such as a file system's lost+found
        return [], []


def _is_past_grace_period(name: str) -> bool:
    return default_storage.exists(name) and (
        default_storage.get_modified_time(name) < timezone.now() - GRACE_PERIOD
    )
