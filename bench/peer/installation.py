"""Install DMOJ's judge in a cached virtual environment."""

import subprocess
from pathlib import Path

from bench.directories import READABLE_UMASK, get_cache_directory
from bench.errors import BenchError
from bench.report import print_progress

VERSION = "4.1.0"
SYSTEM_PYTHON = "/usr/bin/python3"  # the peer's user may be unable to read our interpreter


def install_dmoj() -> Path:
    """Return the path of the environment's Python."""
    directory = get_cache_directory(f"dmoj-{VERSION}")
    python, marker_file = directory / "bin/python", directory / "installed"
    if not (marker_file.exists() and python.exists()):
        print_progress(f"Installing DMOJ {VERSION} in {directory}.")
        _run_command(SYSTEM_PYTHON, "-m", "venv", "--clear", str(directory))
        _run_command(str(python), "-m", "pip", "install", f"dmoj=={VERSION}")
        marker_file.touch()
    return python


def _run_command(*command: str) -> None:
    process = subprocess.run(command, capture_output=True, text=True, umask=READABLE_UMASK)
    if process.returncode:
        raise BenchError(
            f"`{' '.join(command)}` failed. `make bench` installs what DMOJ's build needs.\n"
            + (process.stdout + process.stderr)[-3000:]
        )
