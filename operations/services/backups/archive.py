"""The backup archive: a zip file with a manifest, every table, and every referenced stored file.

Tables are dumped and loaded with the models of the backup's own migrations. So a newer neuro_oj can
back up an older site, and restore an older backup.

Sessions and SECRET_KEY are omitted. With them, a reader of the archive could use an admin's cookie
or forge a password reset link on the running site.
"""

import io
import shutil
import zlib
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import IO, Any, Literal
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from django.contrib.sessions.models import Session
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import DataError, IntegrityError, connection, transaction
from django.utils import timezone
from pydantic import BaseModel, ValidationError

from accounts.models import User
from operations.exceptions import OperationError
from operations.models import Installation
from operations.selectors.schema import (
    MigrationKey,
    get_applied_migrations,
    list_historical_models,
    require_known_migrations,
)
from operations.selectors.storage import get_referenced_file_names
from operations.services.schema import apply_migrations, lock_schema

from .sequences import advance_sequences, read_sequences
from .tables import dump_table, load_table, read_snapshot, truncate_tables

MANIFEST_NAME = "manifest.json"
FILES_PREFIX = "files/"

type ReportProgress = Callable[[str], None]  # receives a description of the current step


class Manifest(BaseModel):
    """The field names are the keys in existing backups."""

    format: Literal[1] = 1
    made_at: datetime
    secret_key: str | None = None  # only in backups of earlier versions, which contain sessions
    migrations: list[MigrationKey]
    rows: dict[str, int]  # the row count, by table
    files: list[str]
    missing: list[str]  # referenced files that the storage lacked
    sequences: dict[str, int] = {}  # the last primary key issued, by table


@dataclass(frozen=True)
class BackupSummary:
    row_count: int
    file_count: int
    missing_files: list[str]

    def __str__(self) -> str:
        return f"{self.row_count:,} rows and {self.file_count:,} files"


def write_backup(output: IO[bytes], report_progress: ReportProgress) -> BackupSummary:
    if not (migrations := get_applied_migrations()):
        raise OperationError(
            "Cannot back up: the database has no tables. Check NOJ_DATA_DIR and DATABASE_URL."
        )
    models = _list_backup_models(migrations)
    with ZipFile(output, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        # Stored files are immutable, but may be deleted. So most are copied before the snapshot,
        # and only the newest ones during it.
        copied_names = _write_files(archive, get_referenced_file_names(models), report_progress)
        with read_snapshot():
            referenced_names = get_referenced_file_names(models)
            copied_names |= _write_files(archive, referenced_names - copied_names, report_progress)
            row_counts = {}
            for model in models:
                report_progress(f"Saving table {model._meta.db_table}")
                row_counts[model._meta.db_table] = _write_table(archive, model)
        manifest = Manifest(
            made_at=timezone.now(),
            migrations=sorted(migrations),
            rows=row_counts,
            sequences=read_sequences(models),
            files=sorted(referenced_names & copied_names),
            missing=sorted(referenced_names - copied_names),
        )
        archive.writestr(MANIFEST_NAME, manifest.model_dump_json(indent=1, exclude_none=True))
    return _summarize_manifest(manifest)


def restore_backup(
    source: IO[bytes], report_progress: ReportProgress
) -> tuple[BackupSummary, str | None]:
    """Restore the backup `source`, and return its summary and its secret key, if any.

    The caller must then run `migrate`.
    """
    try:
        with ZipFile(source) as archive, lock_schema():
            manifest = Manifest.model_validate_json(archive.read(MANIFEST_NAME))
            require_known_migrations(manifest.migrations, source="The backup")
            _require_empty_database(manifest)
            if damaged_name := archive.testzip():
                raise BadZipFile(f"{damaged_name} is damaged")
            for number, name in enumerate(manifest.files, 1):
                report_progress(f"Restoring file {number:,} of {len(manifest.files):,}")
                _restore_file(archive, name)
            report_progress("Creating tables")
            apply_migrations(manifest.migrations)
            _restore_tables(archive, manifest, report_progress)
    except (BadZipFile, zlib.error, EOFError, KeyError, ValidationError) as error:
        message = f"Cannot restore: this is not a complete backup from `noj backup`: {error}"
        raise OperationError(message) from error
    return _summarize_manifest(manifest), manifest.secret_key


def _list_backup_models(migrations: Collection[MigrationKey]) -> list[type[Any]]:
    models = list_historical_models(migrations)
    return [model for model in models if model._meta.db_table != Installation._meta.db_table]


def _summarize_manifest(manifest: Manifest) -> BackupSummary:
    return BackupSummary(sum(manifest.rows.values()), len(manifest.files), manifest.missing)


def _write_files(archive: ZipFile, names: set[str], report_progress: ReportProgress) -> set[str]:
    """Copy the stored files `names` to `archive`, and return the names that exist in storage."""
    copied_names = set()
    for number, name in enumerate(sorted(names), 1):
        report_progress(f"Saving file {number:,} of {len(names):,}")
        with suppress(FileNotFoundError), default_storage.open(name) as file:
            # Stored uncompressed, since zip files and images are already compressed.
            with archive.open(ZipInfo(FILES_PREFIX + name), "w", force_zip64=True) as member:
                shutil.copyfileobj(file, member)
            copied_names.add(name)
    return copied_names


def _write_table(archive: ZipFile, model: type[Any]) -> int:
    """Return the row count."""
    lines = dump_table(model)
    if model._meta.db_table == Session._meta.db_table:
        lines = islice(lines, 1)  # only the column names
    with archive.open(_get_member_name(model), "w", force_zip64=True) as member:
        return sum(member.write(line) > 0 for line in lines) - 1


def _get_member_name(model: type[Any]) -> str:
    return f"tables/{model._meta.db_table}.jsonl"


def _require_empty_database(manifest: Manifest) -> None:
    """Raise `OperationError` if the database has users, or migrations that `manifest` lacks.

    An interrupted restore leaves tables but no users, and can be repeated.
    """
    has_user_table = User._meta.db_table in connection.introspection.table_names()
    has_users = has_user_table and User.objects.exists()
    if has_users or get_applied_migrations() - set(manifest.migrations):
        raise OperationError(
            f"Cannot restore: database {connection.settings_dict['NAME']} is not empty. Set"
            " NOJ_DATA_DIR or DATABASE_URL to an empty database, and run `noj restore` before"
            " `noj serve`."
        )


def _restore_file(archive: ZipFile, name: str) -> None:
    member_info = archive.getinfo(FILES_PREFIX + name)
    if default_storage.exists(name):
        if default_storage.size(name) == member_info.file_size:
            return
        default_storage.delete(name)
    with archive.open(member_info) as member:
        default_storage.save(name, File(member))


def _restore_tables(archive: ZipFile, manifest: Manifest, report_progress: ReportProgress) -> None:
    models, table_name = _list_backup_models(set(manifest.migrations)), ""
    try:
        with transaction.atomic():
            truncate_tables(models)  # data migrations have inserted rows
            for model in models:
                table_name = model._meta.db_table
                report_progress(f"Restoring table {table_name}")
                with io.BufferedReader(archive.open(_get_member_name(model))) as lines:  # type: ignore[type-var]
                    if load_table(model, lines) != manifest.rows[table_name]:
                        raise BadZipFile(f"the row count of {table_name} differs from the manifest")
            advance_sequences(models, manifest.sequences)
    except (DataError, IntegrityError) as error:
        message = f"Cannot restore table {table_name}, so nothing was restored: {error}"
        raise OperationError(message) from error
