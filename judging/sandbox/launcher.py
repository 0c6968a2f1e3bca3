"""The interface that the Docker and bubblewrap launchers implement, and their common code.

Design: a launcher provides namespaces, mounts and an unprivileged user. Everything that varies by
job is the supervisor's responsibility, so both launchers enforce the same limits.

Threat model: the worker's environment holds secrets, so the supervisor starts under `env -i`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, Self

from judging.sandbox.jobs import (
    MB,
    PROGRAM_DIR,
    SCRATCH_DIR,
    SHARED_DIR,
    WORKSPACE_DIR,
    Limits,
    Runtime,
)

NOBODY = 65534  # the UID and GID of every job
MAX_TASKS = 256  # processes and threads in one instance
CGROUP_MEMORY_STEP_BYTES = 1024 * MB  # coarse, so that most problems share one InstanceSpec
ENVIRONMENT = {
    "PATH": "/usr/bin:/bin:/usr/local/bin:/usr/local/go/bin",
    "HOME": SCRATCH_DIR,
    "LANG": "C.UTF-8",
    "PYTHONINTMAXSTRDIGITS": "0",  # by default, Python cannot print an integer of 4,301 digits
}


@dataclass(frozen=True)
class InstanceSpec:
    """The settings that are fixed at launch. Jobs with equal specs can reuse one instance."""

    runtime: Runtime
    # The mount point and size of each tmpfs. The first is the working directory.
    scratch_mounts: tuple[tuple[str, int], ...]
    # A second line of defense, if the launcher has a cgroup. The supervisor limits each job.
    cgroup_memory_bytes: int

    @classmethod
    def from_limits(cls, limits: Limits, runtime: Runtime) -> Self:
        # Python's multiprocessing keeps its semaphores in /dev/shm, even in a single process.
        sizes = {SCRATCH_DIR: limits.scratch_bytes, "/dev/shm": 4 * MB}
        if limits.workspace_bytes:
            sizes = {WORKSPACE_DIR: limits.workspace_bytes, **sizes, "/dev/shm": 64 * MB}
        peak_bytes = limits.memory_bytes + 3 * limits.file_bytes + sum(sizes.values()) + 256 * MB
        step_count = peak_bytes // CGROUP_MEMORY_STEP_BYTES + 1
        return cls(runtime, tuple(sizes.items()), step_count * CGROUP_MEMORY_STEP_BYTES)


class Container(Protocol):
    def is_running(self) -> bool: ...

    def stop(self) -> str:
        """Kill every process in the container, and return the supervisor's log."""


class Launcher(Protocol):
    name: str
    # The UID that must own the parent of the mounted directories, or None for the current user.
    directory_owner: int | None

    def launch(self, spec: InstanceSpec, mounts: Mapping[str, Path]) -> Container:
        """Start a supervisor. `mounts` maps each read-only mount point to a host directory."""

    def list_images(self) -> list[str]:
        """Return the available images, in the form that `choose_image` expects."""


def build_supervisor_command(
    spec: InstanceSpec, *prlimit_options: str, image_environment: Sequence[str] = ()
) -> list[str]:
    """Return the command that starts the supervisor, which Python imports as `sitecustomize`."""
    allowlist = "allowlist_with_sockets" if spec.runtime.allows_loopback else "allowlist"
    return [
        "/usr/bin/env",
        "-i",
        *(f"{name}={value}" for name, value in ENVIRONMENT.items()),
        *image_environment,
        f"PYTHONPATH={SHARED_DIR}/python",
        f"NOJ_SUPERVISOR_SCRATCH={':'.join(path for path, _ in spec.scratch_mounts)}",
        f"NOJ_SUPERVISOR_ALLOWLIST={allowlist}",
        f"NOJ_SUPERVISOR_SDK_MODULE={spec.runtime.sdk_module}",
        # A stack can grow only into the gap that the kernel reserved for it at exec.
        *("prlimit", f"--stack={4096 * MB}:", "--core=0", *prlimit_options),
        *("python3", "-s", f"{PROGRAM_DIR}/main.py"),
    ]
