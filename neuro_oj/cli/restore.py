import shutil
import sys
import tempfile
from pathlib import Path
from typing import IO, Annotated

import typer
from django.conf import settings

from common.environment import get_env_string
from neuro_oj.bootstrap import initialize_site
from neuro_oj.settings.keys import SECRET_KEY_PATH, replace_key_file
from operations.selectors.health import get_database_error
from operations.services.backups.archive import restore_backup

from .base import create_typer_app, exit_with_error
from .progress import show_progress
from .site import describe_database, exit_on_site_error, lock_data_directory, wait_until_ready

app = create_typer_app()


@app.command()
def restore(
    file: Annotated[
        Path, typer.Argument(help="A zip file from `noj backup`, or - for standard input.")
    ],
) -> None:
    """Restore a backup into an empty site, which may use another kind of database or storage."""
    lock_data_directory()
    with _open_backup(file) as source, exit_on_site_error():
        wait_until_ready(get_database_error)  # Compose starts the database at the same time
        with show_progress("Checking the backup") as report_progress:
            summary, secret_key = restore_backup(source, report_progress)
        _restore_secret_key(secret_key)
        initialize_site()
    print(f"Restored {summary} into {describe_database()}.")
    if names := summary.missing_files:
        print("These files were missing when the backup was made:", *names, sep="\n  ")


def _restore_secret_key(secret_key: str | None) -> None:
    """Restore the backup's `secret_key`, which signs its sessions, unless NOJ_SECRET_KEY is set.

    `secret_key` is None except in backups from earlier versions, which contain sessions.
    """
    if secret_key is None:
        print("The backup contains no sessions, so everyone must sign in again.")
    elif not get_env_string("NOJ_SECRET_KEY"):
        replace_key_file(SECRET_KEY_PATH, secret_key)
    elif secret_key != settings.SECRET_KEY:
        print("NOJ_SECRET_KEY differs from the backup's key, so everyone must sign in again.")


def _open_backup(path: Path) -> IO[bytes]:
    try:
        if str(path) != "-":
            return path.open("rb")
        copy = tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)  # noqa: SIM115 - returned
        shutil.copyfileobj(sys.stdin.buffer, copy)  # reading a zip needs a seekable file
    except OSError as error:
        exit_with_error(f"Cannot read {path}: {error.strerror}.")
    return copy
