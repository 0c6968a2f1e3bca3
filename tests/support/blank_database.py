"""A cached, migrated SQLite database, since migrating takes most of a server's first start."""

import fcntl
import hashlib
import shutil
from pathlib import Path

from django.conf import settings

from common.environment import ASSETS_DIR
from tests.support.cli import run_noj_checked


def copy_blank_database(environment):
    if "DATABASE_URL" in environment:
        return
    inputs = [*sorted(ASSETS_DIR.glob("*/migrations/*.py")), ASSETS_DIR / "requirements.txt"]
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, inputs))).hexdigest()
    directory = settings.SHARED_CACHE_DIR / "databases" / digest
    directory.mkdir(parents=True, exist_ok=True)
    with (directory / "lock").open("w") as lock_file:
        fcntl.flock(lock_file, fcntl.LOCK_EX)
        if not (done_marker := directory / "done").exists():
            run_noj_checked("migrate", NOJ_DATA_DIR=str(directory))
            done_marker.touch()
    shutil.copytree(directory / "database", Path(environment["NOJ_DATA_DIR"], "database"))
