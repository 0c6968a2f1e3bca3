from typing import Annotated

import typer

from operations.selectors.storage import list_unused_files
from operations.services.cleanup import run_cleanup

from .base import create_typer_app
from .progress import show_progress
from .site import exit_on_site_error

app = create_typer_app()


@app.command("tidy")
def run_cleanup_command(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list the files.")] = False,
) -> None:
    """Delete unused stored files, and expired sessions and tokens. Workers do this daily."""
    with exit_on_site_error(), show_progress("Scanning the storage"):
        names = list_unused_files() if dry_run else run_cleanup()
    print(*names, f"Unused files {'found' if dry_run else 'deleted'}: {len(names)}.", sep="\n")
