"""Finds, from the host, the supervisor of a sandbox instance that a test started."""

import time
from pathlib import Path

from judging.sandbox import MB, Job, Limits

LIMITS = Limits(
    cpu_ms=5000, wall_ms=20_000, memory_bytes=64 * MB, file_bytes=MB, scratch_bytes=64 * MB
)


def get_pid_namespace(sandbox):
    """Return the PID namespace of the instance that the next job with LIMITS will use."""
    return sandbox.run(Job(("readlink", "/proc/self/ns/pid"), LIMITS)).stdout.decode().strip()


def find_supervisor_pid(namespace):
    """Return the host's PID for PID 1 of `namespace`, or None if it has exited."""
    for process in Path("/proc").glob("[0-9]*"):
        try:
            is_member = str((process / "ns/pid").readlink()) == namespace
            if is_member and f"NSpid:\t{process.name}\t1\n" in (process / "status").read_text():
                return int(process.name)
        except OSError:
            continue
    return None


def wait_until_supervisor_exits(namespace):
    deadline = time.monotonic() + 10
    while find_supervisor_pid(namespace):
        assert time.monotonic() < deadline
        time.sleep(0.02)
