"""The host directory that holds everything that a sandbox mounts into its instances.

Design: it is in the system's temporary directory, because the sandbox's user may be unable to read
our installation. Its process holds a flock on it, so an unlocked workspace is abandoned.

Threat model: the root has mode 0700, so other local users cannot read a job's program or connect to
a supervisor's socket. Instances mount its subdirectories read-only.
"""

import fcntl
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from judging.sandbox.seccomp import build_seccomp_filters

DIRECTORY_PREFIX = "noj-sandbox-"
SOURCE_DIR = Path(__file__).parent


class Workspace:
    def __init__(self, owner_uid: int | None) -> None:
        _remove_abandoned_workspaces()
        self.root = Path(tempfile.mkdtemp(prefix=DIRECTORY_PREFIX))
        self._lock_fd = os.open(self.root, os.O_RDONLY)
        fcntl.flock(self._lock_fd, fcntl.LOCK_EX)
        if owner_uid is not None:
            os.chown(self.root, owner_uid, owner_uid)
        self.shared_directory = make_directory(self.root / "shared")
        _install_supervisor(make_directory(self.shared_directory / "python"))
        _install_sdks(make_directory(self.shared_directory / "sdk"))

    def remove(self) -> None:
        shutil.rmtree(self.root, ignore_errors=True)
        os.close(self._lock_fd)


# These two functions set the mode explicitly, because the sandbox's user needs it under any umask.
def make_directory(path: Path) -> Path:
    path.mkdir(exist_ok=True)
    path.chmod(0o755)
    return path


def write_file(path: Path, content: bytes) -> None:
    path.write_bytes(content)
    path.chmod(0o755)


def _install_supervisor(python_path: Path) -> None:
    package_directory = make_directory(python_path / "supervisor")
    for source in (SOURCE_DIR / "supervisor").glob("*.py"):
        directory = python_path if source.name == "sitecustomize.py" else package_directory
        write_file(directory / source.name, source.read_bytes())
    for name, program in build_seccomp_filters().items():
        write_file(package_directory / f"{name}.bpf", program)


def _install_sdks(sdk_directory: Path) -> None:
    for source in (SOURCE_DIR.parent / "sdk").glob("*/*.py"):
        package_directory = make_directory(sdk_directory / source.parent.name)
        write_file(package_directory / source.name, source.read_bytes())


def _remove_abandoned_workspaces() -> None:
    """Remove the workspaces that no process has locked, which killed processes leave behind."""
    # `shared` is created after the lock is taken, so a new workspace is never mistaken for one.
    for shared_directory in Path(tempfile.gettempdir()).glob(f"{DIRECTORY_PREFIX}*/shared"):
        with suppress(OSError):
            lock_fd = os.open(shared_directory.parent, os.O_RDONLY | os.O_NOFOLLOW)
            try:
                fcntl.flock(lock_fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
                shutil.rmtree(shared_directory.parent)
            finally:
                os.close(lock_fd)
