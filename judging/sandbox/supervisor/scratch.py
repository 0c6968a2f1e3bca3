"""The tmpfs mounts, which are the only file systems that a job can write to.

A job controls their contents and permissions, and must leave nothing for the next job. So cleanup
restores permissions, follows no symbolic link, and verifies its result with statvfs.
"""

from __future__ import annotations

import os

# The first is the working directory. They are held as descriptors because a job can make a path
# unusable, and because path lookup from the root is slow on some Docker storage drivers.
MOUNT_FDS = [
    os.open(path, os.O_RDONLY) for path in os.environ.pop("NOJ_SUPERVISOR_SCRATCH").split(":")
]
BYTES_PER_INODE = 16384  # an empty file uses no blocks but does use kernel memory


def is_limit_exceeded() -> bool:
    for usage in map(os.statvfs, MOUNT_FDS):
        inode_count = usage.f_files - usage.f_ffree
        if usage.f_bavail == 0 or inode_count * BYTES_PER_INODE > usage.f_blocks * usage.f_frsize:
            return True
    return False


def collect_file(name: str, destination_fd: int, max_bytes: int) -> None:
    """Copy the newest regular file in the working directory that has `name` in any letter case.

    Call it after the job's processes are reaped. sendfile keeps the data out of our memory.
    """
    os.chmod(MOUNT_FDS[0], 0o700)
    matches = [
        (entry.stat().st_mtime_ns, entry.name)
        for entry in os.scandir(".")
        if entry.name.lower() == name.lower() and entry.is_file(follow_symlinks=False)
    ]
    if matches:
        _, newest_name = max(matches)
        os.chmod(newest_name, 0o600)
        with open(newest_name, "rb", buffering=0) as file:
            os.sendfile(destination_fd, file.fileno(), 0, max_bytes)


def clear_mounts() -> bool:
    """Delete everything that a job left. If this returns False, the instance must not be reused."""
    try:
        return all(map(_clear_mount, reversed(MOUNT_FDS)))  # ends in the working directory
    except (OSError, RecursionError):
        return False


def _clear_mount(mount_fd: int) -> bool:
    os.chmod(mount_fd, 0o700)
    os.chdir(mount_fd)
    _clear_directory(".")
    os.utime(mount_fd)
    usage = os.statvfs(mount_fd)
    return usage.f_files - usage.f_ffree == 1 and usage.f_bfree == usage.f_blocks


def _clear_directory(directory: str) -> None:
    for entry in list(os.scandir(directory)):
        if entry.is_dir(follow_symlinks=False):
            os.chmod(entry.path, 0o700)
            _clear_directory(entry.path)
            os.rmdir(entry.path)
        else:
            os.unlink(entry.path)
