import os
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from common.encryption import get_current_key_id
from common.environment import get_env_string
from neuro_oj.settings.keys import ENCRYPTION_KEY_PATH
from operations.services.backups.archive import BackupSummary, ReportProgress, write_backup

from .base import create_typer_app, exit_with_error
from .progress import show_progress
from .site import describe_database, exit_on_site_error

app = create_typer_app()


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="The zip file to write, or - for standard output.")],
) -> None:
    """Back up the database and the stored files. Sessions and keys are not included."""
    if file.exists():
        exit_with_error(f"{file} already exists. Choose another name.")
    with exit_on_site_error(), show_progress("Backing up") as report_progress:
        if str(file) == "-":
            summary = write_backup(sys.stdout.buffer, report_progress)
        else:
            summary = _write_backup_file(file, report_progress)
    print(f"Saved {summary} from {describe_database()}.", file=sys.stderr)
    _print_key_reminder()
    if names := summary.missing_files:
        print("These files are missing from the storage:", *names, sep="\n  ", file=sys.stderr)
        raise typer.Exit(1)


def _write_backup_file(path: Path, report_progress: ReportProgress) -> BackupSummary:
    """Write `path` atomically, readable only by its owner."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".noj-backup-") as directory:
            temporary_path = Path(directory, path.name)
            temporary_path.touch(mode=0o600)
            with temporary_path.open("wb") as output:
                summary = write_backup(output, report_progress)
                output.flush()
                os.fsync(output.fileno())
            temporary_path.rename(path)
    except OSError as error:
        exit_with_error(f"Cannot write {path}: {error}")
    return summary


def _print_key_reminder() -> None:
    source = "NOJ_ENCRYPTION_KEY" if get_env_string("NOJ_ENCRYPTION_KEY") else ENCRYPTION_KEY_PATH
    print(
        f"The encryption key (ID {get_current_key_id()}) is not in the backup. Keep a copy of"
        f" {source} separately: remote passwords, the LLM key and two-factor secrets need it.",
        file=sys.stderr,
    )
