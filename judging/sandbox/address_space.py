"""Distinguishes an allocation that the kernel rejected from one that a job left unused.

The check maps memory in the host process but touches no page, so a job that chooses the size cannot
make the host use memory.
"""

import mmap

from judging.sandbox.supervisor.limits import MAX_ADDRESS_SPACE_BYTES


def can_map(size_bytes: int) -> bool:
    """Return whether a job can map `size_bytes` at once. Jobs share our overcommit policy."""
    if size_bytes >= MAX_ADDRESS_SPACE_BYTES:
        return False
    try:
        mmap.mmap(-1, size_bytes, mmap.MAP_PRIVATE).close()
    except OSError:
        return False
    return True
