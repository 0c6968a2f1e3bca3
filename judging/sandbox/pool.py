"""A pool of running sandbox instances.

Design: starting a container takes up to hundreds of milliseconds, so idle instances are reused, and
the least recently used one is evicted.

Threat model: reuse must not leak data between jobs. An instance is lent to one caller at a time and
only for an equal `InstanceSpec`, and the caller's files are deleted on release. Every job can read
SHARED_DIR, so it must hold nothing secret.
"""

import os
import shutil
import stat
import threading
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from judging.sandbox.instance import SandboxInstance
from judging.sandbox.jobs import MB, ExecutionResult, Job, Limits, Runtime, SandboxError
from judging.sandbox.launcher import InstanceSpec, Launcher
from judging.sandbox.workspace import Workspace, make_directory

DEFAULT_RUNTIME = Runtime()
MAX_IDLE_INSTANCES = 2 * (os.cpu_count() or 1) + 4
PROBE_LIMITS = Limits(
    cpu_ms=5000, wall_ms=20_000, memory_bytes=256 * MB, file_bytes=MB, scratch_bytes=64 * MB
)


class Sandbox:
    """The instances of one launcher. It is thread-safe."""

    def __init__(self, launcher: Launcher) -> None:
        self.name = launcher.name
        self._launcher = launcher
        self._workspace = Workspace(launcher.directory_owner)
        self._lock = threading.Lock()
        self._idle_instances: list[SandboxInstance] = []  # least recently used first
        self._busy_instances: set[SandboxInstance] = set()
        self._is_closed = False
        try:
            if not self.run(Job(("true",), PROBE_LIMITS)).succeeded:
                raise SandboxError("A sandbox instance started, but `true` failed in it.")
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()

    def list_images(self) -> list[str]:
        return self._launcher.list_images()

    def share_file(self, file: Path, name: str) -> None:
        """Let every job read a copy of `file` at SHARED_DIR/`name`."""
        shutil.copyfile(file, self._make_shared_path(name)).chmod(0o644)

    def share_toolchain_file(self, file: Path, name: str) -> None:
        """Let every job read and execute `file` at SHARED_DIR/`name`, by a hard link if possible.

        A bind mount would fail, because bubblewrap's user cannot enter a private home directory.
        """
        path = self._make_shared_path(name)
        if not path.exists() and file.stat().st_mode & stat.S_IROTH:
            with suppress(OSError):  # such as EXDEV
                path.hardlink_to(file.resolve())
        if not path.exists():
            shutil.copyfile(file, path).chmod(0o755)

    @contextmanager
    def acquire_instance(
        self, limits: Limits, files: Mapping[str, bytes], runtime: Runtime = DEFAULT_RUNTIME
    ) -> Iterator[SandboxInstance]:
        """Reserve an instance that supports `limits`, with `files` in PROGRAM_DIR."""
        instance = self._reserve_instance(InstanceSpec.from_limits(limits, runtime))
        try:
            with instance.install_files(files):
                yield instance
        finally:
            self._release_instance(instance)

    def run(
        self, job: Job, files: Mapping[str, bytes] | None = None, runtime: Runtime = DEFAULT_RUNTIME
    ) -> ExecutionResult:
        with self.acquire_instance(job.limits, files or {}, runtime) as instance:
            return instance.run(job)

    def close(self) -> None:
        """Stop every instance. Jobs that are running in other threads raise SandboxError."""
        with self._lock:
            if self._is_closed:
                return
            self._is_closed = True
            idle_instances, self._idle_instances = self._idle_instances, []
            for instance in self._busy_instances:
                instance.interrupt()
        for instance in idle_instances:
            instance.destroy()
        self._workspace.remove()

    def _make_shared_path(self, name: str) -> Path:
        for directory in reversed(Path(name).parents):
            make_directory(self._workspace.shared_directory / directory)
        return self._workspace.shared_directory / name

    def _reserve_instance(self, spec: InstanceSpec) -> SandboxInstance:
        with self._lock:
            if self._is_closed:
                raise SandboxError("The sandbox is closed.")
            matches = (idle for idle in reversed(self._idle_instances) if idle.spec == spec)
            if instance := next(matches, None):
                self._idle_instances.remove(instance)
            else:
                instance = SandboxInstance(
                    self._launcher,
                    spec,
                    program_directory=make_directory(self._workspace.root / uuid.uuid4().hex),
                    shared_directory=self._workspace.shared_directory,
                )
            self._busy_instances.add(instance)
            return instance

    def _release_instance(self, instance: SandboxInstance) -> None:
        with self._lock:
            self._busy_instances.remove(instance)
            self._idle_instances.append(instance)
            if not self._is_closed and len(self._idle_instances) <= MAX_IDLE_INSTANCES:
                return
            evicted_instance = self._idle_instances.pop(0)
        evicted_instance.destroy()
