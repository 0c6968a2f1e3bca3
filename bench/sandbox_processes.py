"""Find one server's sandbox processes by the directory that they mount from."""

from contextlib import suppress
from pathlib import Path


def list_sandbox_pids(directory: Path) -> list[int]:
    pids = []
    for mountinfo_path in Path("/proc").glob("[0-9]*/mountinfo"):
        with suppress(OSError):
            mounts = mountinfo_path.read_text().splitlines()
            if any(directory.name in mount and " /program " in mount for mount in mounts):
                pids.append(int(mountinfo_path.parent.name))
    return pids


def list_supervisor_pids(directory: Path) -> list[int]:
    """Return the PID 1 of each sandbox instance. Killing it ends the instance."""
    pids = []
    for pid in list_sandbox_pids(directory):
        with suppress(OSError):
            if "\t1\nNSpgid" in Path(f"/proc/{pid}/status").read_text():
                pids.append(pid)
    return pids
