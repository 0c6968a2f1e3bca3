"""Directories outside the repository that an unprivileged user can read."""

import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench.errors import BenchError

READABLE_UMASK = 0o022


@contextmanager
def create_readable_directory() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="noj-bench-") as name:
        Path(name).chmod(0o755)
        yield Path(name)


def get_cache_directory(name: str) -> Path:
    """Return a directory that persists across runs. Deleting it between runs is safe."""
    root = Path(tempfile.gettempdir()) / f"noj-bench-cache-{os.geteuid()}"
    root.mkdir(mode=0o755, exist_ok=True)
    # Another user could have created this path, and programs are executed from it.
    status = root.lstat()
    if status.st_uid != os.geteuid() or not stat.S_ISDIR(status.st_mode):
        raise BenchError(f"{root} is not a directory owned by this user. Remove it, or set TMPDIR.")
    (root / name).mkdir(exist_ok=True)
    for directory in root, root / name:
        directory.chmod(0o755)
    return root / name
